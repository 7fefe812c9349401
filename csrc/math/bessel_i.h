// The modified Bessel functions of the first kind.
//
// Below 4, a polynomial in x^2. It magnifies the rounding of x^2 by about x / 2, which sets the
// split. Above, I(x) = e^x sqrt(t) (1 + C(t)) with t = 5 / (32 x). Since 5/32 is close to
// 1 / (2 pi), C is small, and so is its rounding error.
#pragma once

#include "math/coefficients/bessel_i.h"
#include "math/exp.h"

namespace ext::math {

constexpr double kBesselISplit = 4;

template <typename V, typename Correction>
EXT_INLINE V bessel_i_large(V x, Correction correction) {
  x = at_most(x, exp_limit<V>());
  const V t = V(5.0 / 32) / x;
  const V c = correction(t);
  const auto [k, excess] = exp_parts(x);
  const V root = sqrt(t);
  return ldexp(fma(root, fma(c, excess, c) + excess, root), k);
}

template <typename V>
EXT_INLINE V i0(V x) {
  const V square = x * x;
  return branch(
      abs(x) < V(kBesselISplit), [&] { return fma(square, i0_series_tail(square), V(1)); },
      [&] { return bessel_i_large(abs(x), [](V t) { return i0_correction(t); }); });
}

}  // namespace ext::math
