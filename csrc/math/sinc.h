// Trigonometric functions of pi x, whose argument reduction is exact.
#pragma once

#include <numbers>

#include "math/coefficients/sinc.h"

namespace ext::math::inline EXT_TARGET {

// sin(pi r) / pi, for |r| <= 1/2.
template <typename V>
EXT_INLINE V sinpi_over_pi(V r) {
  const V square = r * r;
  return fma(r * square, fitted::sinc_remainder(square), r);
}

// The r in [-1/2, 1/2] with sin(pi r) = sin(pi x).
template <typename V>
EXT_INLINE V fold_for_sine(V x) {
  const V n = round(x);
  return (x - n) * parity_sign(n);
}

namespace detail {

// |x|, capped at a number that is an even integer, as all larger ones are. That gives the limits at
// infinity too.
template <typename V>
EXT_INLINE V bounded_size(V x) {
  return at_most(abs(x), V(1 / kNegligible));
}

// The two terms of the slope cancel near zero, so a series serves there. It ends at a point where
// they add instead.
constexpr double kSincSlopeSeriesBelow = 0.75;

}  // namespace detail

// sin(pi x) / (pi x), for any x.
template <typename V>
EXT_INLINE V sinc(V x) {
  x = at_least(detail::bounded_size(x), V(kNegligible));  // avoids 0 / 0
  return sinpi_over_pi(fold_for_sine(x)) / x + V(0);      // the sum makes a zero positive
}

// sinc'(x) = (cos(pi x) - sinc(x)) / x, for any x.
template <typename V>
EXT_INLINE V sinc_slope(V x) {
  return branch(
      abs(x) < V(detail::kSincSlopeSeriesBelow),
      [&] { return x * fitted::sinc_slope_series(x * x); },
      [&] {
        const V size = detail::bounded_size(x);
        const V n = round(size);
        const V cosine = V(std::numbers::pi) * sinpi_over_pi(V(0.5) - abs(size - n));
        return (cosine - sinpi_over_pi(size - n) / size) * parity_sign(n) / x;
      });
}

// pi cot(pi x), for a finite x. With r the distance from an integer, the pole 1 / r and the roots
// at |r| = 1/2 are factored out of the fit.
template <typename V>
EXT_INLINE V pi_cot_pi(V x) {
  const V r = x - round(x);
  return fma(-r, r, V(0.25)) * fitted::cotangent_series(r * r) / r;
}

// (pi / sin(pi x))^2, for a finite x: the pole 1 / r^2, and a fit for the rest.
template <typename V>
EXT_INLINE V pi_csc_pi_squared(V x) {
  const V r = x - round(x);
  return V(1) / r / r + fitted::cosecant_remainder(r * r);
}

}  // namespace ext::math::inline EXT_TARGET
