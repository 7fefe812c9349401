// The inverses of erf and ndtr. Divided by z, erfinv(z) is smooth in w = -log(1 - z^2) (Giles,
// 2011). Divided by sqrt(w) as well, it is nearly constant, and smooth in w^(-1/4) out to the
// smallest subnormal.
#pragma once

#include "math/erf.h"

namespace ext::math::inline EXT_TARGET {

// The fits reach this w, which is past that of the least double.
constexpr double kQuantileReach = 750;

// The result is near sqrt(spread * w) in the tails.
template <typename V, typename Central>
EXT_INLINE V quantile(V z, V w, double spread, Central central) {
  const auto far = [&] {
    const V t = V(1) / sqrt(sqrt(at_most(w, V(kQuantileReach))));
    const V correction =
        unless(t < V(0.4055), [&] { return fitted::erfinv_far_tail(t); }, fitted::erfinv_tail(t));
    const V leading = sqrt(w * V(spread));
    return select(w == infinity<V>(), w, Corrected<V>{leading, correction}.value());
  };
  return z * unless(w > V(6), far, central(w));
}

template <typename V>
EXT_INLINE V erfinv(V x) {
  return quantile(x, -log(fma(-x, x, V(1))), 1, [](V w) { return fitted::erfinv_central(w); });
}

template <typename V>
EXT_INLINE V ndtri(V p) {
  const V four_p = V(4) * p;
  return quantile(fma(V(2), p, V(-1)), -log(fma(-four_p, p, four_p)), 2,
                  [](V w) { return fitted::ndtri_central(w); });
}

template <typename V>
EXT_INLINE V erfcinv(V q) {
  return quantile(V(1) - q, -log(V(2) * fma(V(-0.5) * q, q, q)), 1,
                  [](V w) { return fitted::erfinv_central(w); });
}

// The x with log_ndtr(x) = y.
template <typename V>
EXT_INLINE V ndtri_exp(V y) {
  const V bounded = at_least(y, V(-40));
  // z = 2 e^y - 1, exactly zero at no y, and 1 - z^2 = 4 e^y (1 - e^y).
  const auto [k, r] = reduce_by_ln2<V>({bounded, V(0)});
  const auto [linear, rest] = expm1_parts<V>({k + V(1), r});
  const V w = (bounded - y) - log(V(-4) * exp(bounded) * expm1(bounded));
  const V usual = quantile(linear + rest, w, 2, [](V w) { return fitted::ndtri_central(w); });

  // Beyond the fits, two of Newton's steps on x^2 / 2 - log(mills(x)) = -y.
  const auto far = [&] {
    V x = sqrt(fma(V(-0.5), log_plus(-y, V(2.5310242469692907)), -y)) * V(std::numbers::sqrt2);
    for (int step = 0; step < 2; ++step) {
      const V mills = mills_parts(x, V(1)).value();
      x = fma(log(mills) - fma(V(0.5) * x, x, y), mills * V(1 / kOneOverSqrt2Pi), x);
    }
    return select(y == -infinity<V>(), y, -x);
  };
  return select(y > V(0), nan<V>(), unless(y < V(-kQuantileReach), far, usual));
}

// e^(y^2) would magnify the error of y = erfinv(x). It equals erfcx(|y|) / (1 - |x|), which does
// not.
template <typename V>
EXT_INLINE V erfinv_slope(V x) {
  const V y = at_most(abs(erfinv(x)), V(100));
  return erfcx_parts(y).value() * V(1 / kTwoOverSqrtPi) / (V(1) - abs(x));
}

template <typename V>
EXT_INLINE V erfcinv_slope(V q) {
  const V y = at_most(abs(erfcinv(q)), V(100));
  return erfcx_parts(y).value() * V(-1 / kTwoOverSqrtPi) / abs(at_most(q, V(2) - q));
}

// ndtr(x) over the density, which above zero is the odds e^y / (1 - e^y) times Mills's ratio.
template <typename V>
EXT_INLINE V ndtri_exp_slope(V y) {
  const V x = ndtri_exp(y);
  const V mills = mills_parts(abs(at_most(x, V(100))), V(1 / kOneOverSqrt2Pi)).value();
  return select(x > V(0), mills * exp(y) / abs(expm1(y)), mills);
}

template <typename V>
EXT_INLINE V ndtri_slope(V p) {
  const V y = at_most(abs(ndtri(p)), V(100));
  return mills_parts(y, V(1 / kOneOverSqrt2Pi)).value() / abs(at_most(p, V(1) - p));
}

}  // namespace ext::math::inline EXT_TARGET
