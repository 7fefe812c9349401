// The modified Bessel functions of the first kind.
//
// Below 4, a polynomial in x^2. It magnifies the rounding of x^2 by about x / 2, which sets the
// split. Above, I(x) = sqrt(t) e^(x + L(t)) with t = 5 / (32 x). Since 5/32 is close to 1/(2 pi),
// L is small, and in the exponent it costs no rounding of its own.
#pragma once

#include "math/coefficients/bessel_i.h"
#include "math/exp.h"

namespace ext::math {

constexpr double kBesselISplit = 4;

template <typename V, typename Correction>
EXT_INLINE V bessel_i_large(V x, Correction log_correction) {
  x = at_most(x, exp_limit<V>());
  const V t = V(5.0 / 32) / x;
  return scaled_exp(sqrt(t), TwoPart<V>{x, log_correction(t)});
}

template <typename V>
EXT_INLINE V i0(V x) {
  const V square = x * x;
  return branch(
      abs(x) < V(kBesselISplit), [&] { return fma(square, i0_series_tail(square), V(1)); },
      [&] { return bessel_i_large(abs(x), [](V t) { return i0_log_correction(t); }); });
}

}  // namespace ext::math
