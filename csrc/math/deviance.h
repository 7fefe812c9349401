// The exponent of a Poisson or binomial term, without the cancellation near its peak. The method is
// from Loader, "Fast and Accurate Computation of Binomial Probabilities", 2000.
#pragma once

#include "math/scaled.h"

namespace ext::math::inline EXT_TARGET {

// (d - log(1 + d)) / d^2 with d = gap / a, for -1/2 <= d <= 1. There s = d / (2 + d) is within
// 1/3, the range of the fit, and log(1 + d) = 2 atanh(s).
template <typename A>
EXT_OUTLINE A deviance_ratio(const A& a, const A& gap) {
  using V = Plain<A>;
  const A s = gap * V(0.5) / (a + gap * V(0.5));
  const A u = -s + V(1);
  return u * V(0.5) * (-(s * u * fitted::atanh_remainder(s * s)) + V(1));
}

// gap - a log(1 + gap / a), for a > 0 and gap >= -a. `logarithm()` is that logarithm, and is asked
// for beyond the range of deviance_ratio, where the terms cancel by less than a factor of 4.
template <typename A, typename Logarithm>
EXT_INLINE Extended<A> deviance(const A& a, const Extended<A>& gap, Logarithm logarithm) {
  const A distance = gap.rounded();
  return branch(
      plain(distance) < plain(a) && plain(distance) > plain(a) * Plain<A>(-0.5),
      [&] { return distance * Extended<A>(distance / a * deviance_ratio(a, distance)); },
      [&] { return gap - a * logarithm(); });
}

}  // namespace ext::math::inline EXT_TARGET
