// The logarithms to the bases 2 and 10.
#pragma once

#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// log(x) times a constant, both in two parts.
template <typename V>
EXT_INLINE V scaled_log(V x, TwoPart<double> scale) {
  const auto [hi, lo] = two_part_cast<element_t<V>>(scale);
  const auto product = multiply(log_two_part(x, V(0)), {V(hi), V(lo)});
  return with_log_limits(x, product.hi + product.lo);
}

}  // namespace detail

template <typename V>
EXT_INLINE V log2(V x) {
  return detail::scaled_log(x, {std::numbers::log2e, 2.0355273740931033e-17});
}

template <typename V>
EXT_INLINE V log10(V x) {
  return detail::scaled_log(x, {std::numbers::log10e, 1.098319650216765e-17});
}

}  // namespace ext::math::inline EXT_TARGET
