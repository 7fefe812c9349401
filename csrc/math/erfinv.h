// The inverses of erf and ndtr. Divided by z, erfinv(z) is smooth in w = -log(1 - z^2) (Giles,
// 2011). Divided by sqrt(w) as well, it is nearly constant, and smooth in w^(-1/4) out to the
// smallest subnormal.
#pragma once

#include "math/erf.h"

namespace ext::math {

// The result is near sqrt(spread * w) in the tails.
template <typename V, typename Central>
EXT_INLINE V quantile(V z, V one_minus_z_squared, double spread, Central central) {
  const V w = -log(one_minus_z_squared);
  const auto far = [&] {
    const V t = V(1) / sqrt(sqrt(at_most(w, V(750))));
    const V correction =
        unless(t < V(0.4055), [&] { return quantile_far_tail(t); }, quantile_tail(t));
    const V leading = sqrt(w * V(spread));
    return select(w == infinity<V>(), w, Corrected<V>{leading, correction}.value());
  };
  return z * unless(w > V(6), far, central(w));
}

template <typename V>
EXT_INLINE V erfinv(V x) {
  return quantile(x, fma(-x, x, V(1)), 1, [](V w) { return erfinv_central(w); });
}

template <typename V>
EXT_INLINE V ndtri(V p) {
  const V four_p = V(4) * p;
  return quantile(fma(V(2), p, V(-1)), fma(-four_p, p, four_p), 2,
                  [](V w) { return ndtri_central(w); });
}

// e^(y^2) would magnify the error of y = erfinv(x). It equals erfcx(|y|) / (1 - |x|), which does
// not.
template <typename V>
EXT_INLINE V erfinv_slope(V x) {
  const V y = at_most(abs(erfinv(x)), V(100));
  return erfcx_parts(y).value() * V(1 / kTwoOverSqrtPi) / (V(1) - abs(x));
}

template <typename V>
EXT_INLINE V ndtri_slope(V p) {
  const V y = at_most(abs(ndtri(p)), V(100));
  return mills_parts(y, V(1 / kOneOverSqrt2Pi)).value() / abs(at_most(p, V(1) - p));
}

}  // namespace ext::math
