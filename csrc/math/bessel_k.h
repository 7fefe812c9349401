// The modified Bessel functions of the second kind, of orders 0 and 1: inf at zero, and NaN below.
//   x < 1    log(x) times I, plus a series in x^2 (DLMF 10.31)
//   beyond   K = e^-x (1 + C) 1.25 / sqrt(x) (DLMF 10.40(i))
// Since 1.25 is close to sqrt(pi / 2), the correction C is small.
#pragma once

#include "math/bessel_i.h"
#include "math/coefficients/bessel_k.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// Past 1 the logarithm changes sign, and the terms of K0 would cancel as K decays and I grows.
constexpr double kBesselKSeriesBelow = 1;

// K(x), for x <= 1.
template <int kOrder, typename V>
EXT_INLINE V bessel_k_series(V x) {
  const V square = x * x;
  const V logarithm = log(x);
  if constexpr (kOrder == 0) {
    const V regular =
        fma(-logarithm * square, fitted::i0_remainder(square), fitted::k0_regular(square));
    return select(x == V(0), infinity<V>(), regular - logarithm);
  } else {
    const V half_i1 = fma(square * V(0.5), fitted::i1_remainder(square), V(0.5));
    const V product = fma(square, fma(logarithm, half_i1, fitted::k1_regular(square)), V(1));
    return select(x == V(0), infinity<V>(), product / x);
  }
}

// e^x K(x), for x >= 1. The 100 keeps the quotient normal.
template <int kOrder, typename V>
EXT_INLINE Corrected<V> bessel_k_large(V x) {
  const V q = V(3) / (V(3) + x);
  return {sqrt(V(100) / x) * V(0.125),
          kOrder == 0 ? fitted::k0_correction(q) : fitted::k1_correction(q)};
}

}  // namespace detail

// K0(x) or K1(x).
template <int kOrder, typename V>
EXT_INLINE V bessel_k(V x) {
  return branch(
      x < V(detail::kBesselKSeriesBelow), [&] { return detail::bessel_k_series<kOrder>(x); },
      [&] { return detail::bessel_k_large<kOrder>(x).times(exp_parts(-x)); });
}

// e^x K0(x) or e^x K1(x).
template <int kOrder, typename V>
EXT_INLINE V scaled_bessel_k(V x) {
  const auto series = [&] {
    const V k = detail::bessel_k_series<kOrder>(x);
    return select(k == infinity<V>(), k, exp_parts(x).times(k));
  };
  return branch(x < V(detail::kBesselKSeriesBelow), series,
                [&] { return detail::bessel_k_large<kOrder>(x).value(); });
}

// K1' = -K0 - K1 / x (DLMF 10.29)
template <typename V>
EXT_INLINE V bessel_k1_slope(V x) {
  return -bessel_k<0>(x) - bessel_k<1>(x) / abs(x);
}

// (e^x K0)' = e^x (K0 - K1), which cancels for large x and has a fit of its own there.
template <typename V>
EXT_INLINE V scaled_bessel_k0_slope(V x) {
  const auto series = [&] {
    const V k1 = detail::bessel_k_series<1>(x);
    return select(x == V(0), -k1, (detail::bessel_k_series<0>(x) - k1) * exp(x));
  };
  return branch(x < V(detail::kBesselKSeriesBelow), series,
                [&] { return fitted::k0e_slope_ratio(V(3) / (V(3) + x)) * V(1.25) / sqrt(x) / x; });
}

// (e^x K1)' = e^x (K1 - K0 - K1 / x)
template <typename V>
EXT_INLINE V scaled_bessel_k1_slope(V x) {
  const V quotient = scaled_bessel_k<1>(x) / abs(x);
  return select(quotient == infinity<V>(), -quotient, -scaled_bessel_k0_slope(x) - quotient);
}

}  // namespace ext::math::inline EXT_TARGET
