// The Bessel functions of orders 0 and 1, and the spherical j0.
//   x < 2    series in x^2, with a logarithm for Y (DLMF 10.2(ii), 10.8)
//   beyond   J + iY = M e^(i theta) (DLMF 10.18)
// The modulus and the phase, less their leading terms, vary slowly enough for one polynomial each.
#pragma once

#include "math/coefficients/bessel_jy.h"
#include "math/half_turns.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

constexpr double kTwoOverPi = 2 * std::numbers::inv_pi;

namespace detail {

// The series alternate. Up to here, no term of J's is larger than the first.
constexpr double kBesselJYSeriesBelow = 2;

// M sin(theta + pi ahead), for x >= 2: Y at 0, and J at 1/2. M is near 2.5 / (pi sqrt(x)), since
// 2.5 is near sqrt(2 pi), and theta is near x - (2 kOrder + 1) pi / 4.
template <int kOrder, typename V>
EXT_INLINE V bessel_wave(V x, double ahead) {
  const V q = V(4) / (V(4) + x);
  const auto [hi, lo] = half_turns(x);
  const V amplitude = sqrt(V(400) / x) * V(0.125);  // 400 keeps the quotient normal
  // What the quotient and the root lost, (1 - amplitude^2 x / 2.5^2) / 2, joins the correction.
  const V lost = fma(-amplitude * at_most(x, V(Limits<V>::max())), amplitude, V(6.25)) * V(0.08);
  const V modulus =
      (kOrder == 0 ? fitted::modulus0_correction(q) : fitted::modulus1_correction(q)) + lost;
  const V phase = kOrder == 0 ? fitted::phase0_correction(q) : fitted::phase1_correction(q);
  return sine_wave(amplitude, modulus, {hi, lo + phase}, ahead - 0.25 - 0.5 * kOrder);
}

// J0(x) or 2 J1(x) / x, for |x| <= 2.
template <int kOrder, typename V>
EXT_INLINE V bessel_j_series(V x) {
  const V square = x * x;
  return fma(square, kOrder == 0 ? fitted::j0_remainder(square) : fitted::j1_remainder(square),
             V(1));
}

}  // namespace detail

// J0, which is even, or J1, which is odd, for any x.
template <int kOrder, typename V>
EXT_INLINE V bessel_j(V x) {
  return branch(
      abs(x) < V(detail::kBesselJYSeriesBelow),
      [&] { return detail::bessel_j_series<kOrder>(x) * (kOrder == 0 ? V(1) : x * V(0.5)); },
      [&] {
        return detail::bessel_wave<kOrder>(abs(x), 0.5) * (kOrder == 0 ? V(1) : copysign(V(1), x));
      });
}

// Y0 or Y1: -inf at zero, and NaN below. The series is 2 / pi log(x) J(x) plus a regular part, and
// for Y1 the pole -2 / (pi x).
template <int kOrder, typename V>
EXT_INLINE V bessel_y(V x) {
  const auto series = [&] {
    const V log_term = log(x) * detail::bessel_j_series<kOrder>(x);
    if constexpr (kOrder == 0) {
      return fma(log_term, V(kTwoOverPi), fitted::y0_regular(x * x));
    } else {
      const V regular = x * fma(log_term, V(kTwoOverPi / 2), fitted::y1_regular(x * x));
      return select(x == V(0), -infinity<V>(), regular - V(kTwoOverPi) / x);
    }
  };
  return branch(x < V(detail::kBesselJYSeriesBelow), series,
                [&] { return detail::bessel_wave<kOrder>(x, 0); });
}

// J1' = J0 - J1 / x, which is even (DLMF 10.6).
template <typename V>
EXT_INLINE V bessel_j1_slope(V x) {
  x = at_least(abs(x), V(kNegligible));  // avoids 0 / 0
  return bessel_j<0>(x) - bessel_j<1>(x) / x;
}

// Y1' = Y0 - Y1 / x
template <typename V>
EXT_INLINE V bessel_y1_slope(V x) {
  return select(x == V(0), infinity<V>(), bessel_y<0>(x) - bessel_y<1>(x) / x);
}

// j0(x) = sin(x) / x = sinc(x / pi), for any x. Below 1.5, x / pi is within the 1/2 that sinc's
// polynomial reaches.
template <typename V>
EXT_INLINE V spherical_bessel_j0(V x) {
  const V a = abs(x);
  const V square = x * x * V(std::numbers::inv_pi * std::numbers::inv_pi);
  return branch(
      a < V(1.5), [&] { return fma(square, fitted::sinc_remainder(square), V(1)); },
      [&] { return sine_wave(V(4), V(std::numbers::pi / 4 - 1), half_turns(a), 0) / a; });
}

// j0'(x) = (cos(x) - j0(x)) / x, which cancels near zero. There it is the series of sinc' at
// x / pi, which stays in its range since 3 < pi.
template <typename V>
EXT_INLINE V spherical_bessel_j0_slope(V x) {
  const V a = abs(x);
  const V scaled = x * V(std::numbers::inv_pi * std::numbers::inv_pi);
  return branch(
      a < V(3 * detail::kSincSlopeSeriesBelow),
      [&] { return scaled * fitted::sinc_slope_series(scaled * x); },
      [&] {
        const auto angle = half_turns(a);
        const V pi(std::numbers::pi);
        return (sine_wave(pi, V(0), angle, 0.5) - sine_wave(pi, V(0), angle, 0) / a) / x;
      });
}

}  // namespace ext::math::inline EXT_TARGET
