// Powers of integers, which wrap around as their products do.
#pragma once

#include "math/namespace.h"
#include "simd/each_element.h"

namespace ext::math::inline EXT_TARGET {

// In unsigned arithmetic, where overflow is defined.
template <typename V>
EXT_INLINE V wrapping_product(V a, V b) {
  using T = element_t<V>;
  using Unsigned = std::make_unsigned_t<decltype(T() * T())>;
  return each_element([](T x, T y) { return T(Unsigned(x) * Unsigned(y)); }, a, b);
}

// x^n by squaring.
template <typename V>
EXT_INLINE V wrapping_power(V x, uint64_t n) {
  const V one(element_t<V>(1));
  V power = n & 1 ? x : one;
  while ((n >>= 1) != 0) {
    x = wrapping_product(x, x);
    power = wrapping_product(power, n & 1 ? x : one);
  }
  return power;
}

// The same for an n of either sign. A negative power is truncated, to 0 unless x is 1 or -1. So is
// that of 0, as in ATen.
template <std::integral T>
EXT_INLINE T truncated_power(T x, T n) {
  if constexpr (std::is_signed_v<T>) {
    if (n < 0) {
      return x == 1 || x == -1 ? wrapping_power(x, n & 1) : T(0);
    }
  }
  return wrapping_power(x, n);
}

}  // namespace ext::math::inline EXT_TARGET
