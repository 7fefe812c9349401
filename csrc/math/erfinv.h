// The inverses of erf and ndtr. Divided by z, erfinv(z) is smooth in w = -log(1 - z^2) (Giles,
// 2011). Divided by sqrt(w) as well, it is nearly constant, and smooth in w^(-1/4) out to the
// smallest subnormal.
#pragma once

#include "math/erf.h"

namespace ext::math {

template <typename V, typename Central, typename Tail>
EXT_INLINE V quantile(V z, V one_minus_z_squared, Central central, Tail tail) {
  const V w = -log(one_minus_z_squared);
  const auto far = [&] { return sqrt(w) * tail(V(1) / sqrt(sqrt(at_most(w, V(750))))); };
  return z * unless(w > V(6), far, central(w));
}

template <typename V>
EXT_INLINE V erfinv(V x) {
  return quantile(
      x, fma(-x, x, V(1)), [](V w) { return erfinv_central(w); },
      [](V y) { return erfinv_tail(at_least(y, V(0.405))); });
}

template <typename V>
EXT_INLINE V ndtri(V p) {
  const V four_p = V(4) * p;
  return quantile(
      fma(V(2), p, V(-1)), fma(-four_p, p, four_p), [](V w) { return ndtri_central(w); },
      [](V y) { return unless(y < V(0.4055), [&] { return ndtri_far_tail(y); }, ndtri_tail(y)); });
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
