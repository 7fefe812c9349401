// The exponential integrals: a logarithm and a polynomial for a small x, and beyond, the leading
// term of the asymptotic series with a correction.
#pragma once

#include "math/coefficients/exponential_integral.h"
#include "math/exp.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

template <typename V>
EXT_INLINE V exp1(V x) {
  const auto tail = [&] {
    return exp_parts(-x).times(V(1) / (x + V(0.75)), fitted::e1_correction(V(3) / (V(3) + x)));
  };
  return branch(x > V(1), tail, [&] { return fitted::e1_regular(x) - log(x); });
}

// log(x / root) + (x - root) P(x), whose two terms have one sign.
template <typename V>
EXT_INLINE V expi_series(V x) {
  const auto root = two_part_cast<element_t<V>>({0.3725074107813666, 1.3140183414386028e-17});
  const V distance = (x - V(root.hi)) - V(root.lo);
  const V logarithm = branch(
      x < V(0.2), [&] { return with_log_limits(x, log_plus(x, V(0.9874983466453419))); },
      [&] { return log1p_finite(distance * V(2.6845103508207077)); });
  const V regular = fitted::ei_regular(x);
  return select(x < V(0.75), fma(distance, regular, logarithm),
                fma(x, regular, fma(V(-root.hi), regular, logarithm)));
}

template <typename V>
EXT_INLINE V expi(V x) {
  const auto tail = [&] {
    const V t = V(1) / at_most(x, exp_limit<V>());
    const auto beyond = [&] {
      return branch(
          x < V(40), [&] { return fitted::ei_middle(t); }, [&] { return fitted::ei_far(t); });
    };
    return exp_parts(x).times(t, branch(x < V(12), [&] { return fitted::ei_near(t); }, beyond));
  };
  return branch(
      x < V(0), [&] { return -exp1(-x); },
      [&] { return branch(x < V(4), [&] { return expi_series(x); }, tail); });
}

// e^x / x
template <typename V>
EXT_INLINE V expi_slope(V x) {
  const V divisor = at_most(x, exp_limit<V>());
  const auto [k, excess] = exp_parts(x);
  return ldexp((V(1) + excess) / divisor, k);
}

}  // namespace ext::math::inline EXT_TARGET
