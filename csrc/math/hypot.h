// The length of a vector in the plane.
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

}  // namespace detail

// sqrt(x^2 + y^2), for any x and y, within 0.86 ULP. As in C, an infinity outweighs a NaN.
template <typename V>
EXT_INLINE V hypot(V x, V y) {
  // Each keeps the NaN of its first argument.
  const V a = at_least(abs(x), abs(y));
  const V b = at_most(abs(y), abs(x));
  // Squares are safe between these limits, and the factors take any other number there.
  const auto small = a < by_precision<V>(0x1p-50, 0x1p-400);
  const auto large = !(a < by_precision<V>(0x1p50, 0x1p400));
  if (!any(small || large)) {
    return detail::hypot_of_ordered(a, b);
  }
  const V up = by_precision<V>(0x1p100, 0x1p700);
  const V down = by_precision<V>(0x1p-100, 0x1p-700);
  const V scale = select(small, up, select(large, down, V(1)));
  const V root = detail::hypot_of_ordered(a * scale, b * scale);
  return select(abs(x) == infinity<V>() || abs(y) == infinity<V>(), infinity<V>(),
                root * select(small, down, select(large, up, V(1))));
}

}  // namespace ext::math::inline EXT_TARGET
