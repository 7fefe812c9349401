// The length and the direction of a vector in the plane.
#pragma once

#include "math/namespace.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// sqrt(a^2 + b^2) for a >= b >= 0, where a^2 and its rounding error are normal. The sum is rounded
// as if once, which moves its root by 0.36 ULP at most. So a representable root is exact.
template <typename V>
EXT_INLINE V hypot_of_ordered(V a, V b) {
  const auto square = two_product(a, a);
  const V sum = fma(b, b, square.hi);
  return sqrt(sum + (fma(b, b, square.hi - sum) + square.lo));
}

// The power of two that takes a number to where that holds of its square, with room for a sum.
template <typename V>
struct SafeSquare {
  decltype(V(0) < V(0)) small, large;

  EXT_INLINE explicit SafeSquare(V a)
      : small(a < by_precision<V>(0x1p-50, 0x1p-400)),
        large(!(a < by_precision<V>(0x1p50, 0x1p400))) {}

  static EXT_INLINE V up() { return by_precision<V>(0x1p100, 0x1p700); }
  static EXT_INLINE V down() { return by_precision<V>(0x1p-100, 0x1p-700); }

  EXT_INLINE V scale() const { return select(small, up(), select(large, down(), V(1))); }
  EXT_INLINE V inverse_scale() const { return select(small, down(), select(large, up(), V(1))); }
};

}  // namespace detail

// sqrt(x^2 + y^2), for any x and y, within 0.86 ULP. As in C, an infinity outweighs a NaN.
template <typename V>
EXT_INLINE V hypot(V x, V y) {
  // Each keeps the NaN of its first argument.
  const V a = at_least(abs(x), abs(y));
  const V b = at_most(abs(y), abs(x));
  const detail::SafeSquare<V> safe(a);
  if (!any(safe.small || safe.large)) {
    return detail::hypot_of_ordered(a, b);
  }
  const V root = detail::hypot_of_ordered(a * safe.scale(), b * safe.scale());
  return select(abs(x) == infinity<V>() || abs(y) == infinity<V>(), infinity<V>(),
                root * safe.inverse_scale());
}

template <typename V>
struct Direction {
  V x;
  V y;
};

// (x, y) / hypot(x, y), within 3 ULP. It is NaN at the origin, and where both are infinite.
template <typename V>
EXT_INLINE Direction<V> direction(V x, V y) {
  const V scale = detail::SafeSquare<V>(at_least(abs(x), abs(y))).scale();
  x = x * scale, y = y * scale;
  const V inverse = V(1) / sqrt(fma(x, x, y * y));
  const auto along = [&](V a, V b) {
    return select(abs(a) == infinity<V>() && abs(b) < infinity<V>(), copysign(V(1), a),
                  a * inverse);
  };
  return {along(x, y), along(y, x)};
}

}  // namespace ext::math::inline EXT_TARGET
