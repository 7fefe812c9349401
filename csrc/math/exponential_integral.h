// The exponential integrals: a logarithm and a polynomial for a small x, and beyond, the leading
// term of the asymptotic series with a correction (DLMF 6.6, 6.12(i)).
#pragma once

#include "math/coefficients/exponential_integral.h"
#include "math/exp.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// Ei(x) = log(x / root) + (x - root) P(x), for 0 <= x <= 4. The two terms have one sign. From about
// half the root to twice the root, 0.2 to 0.75, x - root.hi is exact. Outside, forms that do not
// need it take over.
template <typename V>
EXT_INLINE V expi_series(V x) {
  const auto root = two_part_cast<element_t<V>>({0.3725074107813666, 1.3140183414386028e-17});
  constexpr double kLogRoot = -0.9874983466453419;
  constexpr double kInverseRoot = 2.6845103508207077;
  const V distance = (x - V(root.hi)) - V(root.lo);
  const V logarithm = branch(
      x < V(0.2), [&] { return with_log_limits(x, log_plus(x, V(-kLogRoot))); },
      [&] { return log1p_finite(distance * V(kInverseRoot)); });
  const V regular = fitted::ei_regular(x);
  return select(x < V(0.75), fma(distance, regular, logarithm),
                fma(x, regular, fma(V(-root.hi), regular, logarithm)));
}

}  // namespace detail

// E1(x): inf at zero, and NaN below. Up to 1 it is P(x) - log(x); past 1, the two would cancel as
// E1 decays. There it is e^-x / (x + 3/4), which is right within 5%, with a correction.
template <typename V>
EXT_INLINE V exp1(V x) {
  const auto large = [&] {
    return exp_parts(-x).times(V(1) / (x + V(0.75)), fitted::e1_correction(V(3) / (V(3) + x)));
  };
  return branch(x > V(1), large, [&] { return fitted::e1_regular(x) - log(x); });
}

// Ei(x), for any x: -E1(-x) below zero, the series below 4, and e^x / x with a correction beyond.
// The asymptotic series reaches double precision only at 40, so the correction takes three
// polynomials in 1 / x, which meet at 12 and 40.
template <typename V>
EXT_INLINE V expi(V x) {
  const auto large = [&] {
    const V t = V(1) / at_most(x, exp_limit<V>());
    const auto beyond = [&] {
      return branch(
          x < V(40), [&] { return fitted::ei_middle(t); }, [&] { return fitted::ei_far(t); });
    };
    return exp_parts(x).times(t, branch(x < V(12), [&] { return fitted::ei_near(t); }, beyond));
  };
  return branch(
      x < V(0), [&] { return -exp1(-x); },
      [&] { return branch(x < V(4), [&] { return detail::expi_series(x); }, large); });
}

// Ei'(x) = e^x / x. The cap avoids inf / inf.
template <typename V>
EXT_INLINE V expi_slope(V x) {
  const V divisor = at_most(x, exp_limit<V>());
  const auto [k, excess] = exp_parts(x);
  return ldexp((V(1) + excess) / divisor, k);
}

}  // namespace ext::math::inline EXT_TARGET
