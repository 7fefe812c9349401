// The whole vocabulary of math/: the primitives, and the words built from them for any lane type.
#pragma once

#include "simd/scalar.h"

namespace ext::simd {

// Adding it rounds a number below 2^(digits - 2) to an integer, held in the low bits of the sum.
template <typename V>
EXT_INLINE V rounding_bias(int offset = 0) {
  return by_precision<V>(0x1.8p23 + offset, 0x1.8p52 + offset);
}

// The integer nearest to a * b.
template <typename V>
EXT_INLINE V round_product(V a, V b) {
  return fma(a, b, rounding_bias<V>()) - rounding_bias<V>();
}

// 2^k, for an integer k in the range of normal exponents.
template <typename V>
EXT_INLINE V pow2(V k) {
  return shift_into_exponent(k + rounding_bias<V>(Limits<V>::max_exponent - 1));
}

// x * 2^k, for an integer k within twice the range of normal exponents.
template <typename V>
EXT_INLINE V ldexp(V x, V k) {
  const V half = round_product(k, V(0.5));
  return x * pow2(half) * pow2(k - half);
}

// select(mask, if_true(), if_false()), without evaluating a side that no lane needs.
template <typename Mask, typename IfTrue, typename IfFalse>
EXT_INLINE auto branch(Mask mask, IfTrue if_true, IfFalse if_false) {
  using V = decltype(if_true());
  const V first = any(mask) ? if_true() : V(0);
  return any(!mask) ? select(mask, first, if_false()) : first;
}

}  // namespace ext::simd
