// The Bessel functions of orders 0 and 1. Below 2 they are series in x^2. From there on,
// J + iY = M e^(i theta), whose modulus and phase vary slowly enough for one polynomial each.
#pragma once

#include "math/coefficients/bessel_jy.h"
#include "math/half_turns.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

constexpr double kBesselJYSplit = 2;
constexpr double kTwoOverPi = 2 * std::numbers::inv_pi;

// Y is the sine of the phase, and J is a quarter turn ahead.
template <int kOrder, typename V>
EXT_INLINE V bessel_wave(V x, double ahead) {
  const V q = V(4) / (V(4) + x);
  const auto [hi, lo] = half_turns(x);
  const V amplitude = sqrt(V(400) / x) * V(0.125);  // 400 keeps the quotient normal
  // What the quotient and the root lost joins the correction.
  const V lost = fma(-amplitude * at_most(x, V(Limits<V>::max())), amplitude, V(6.25)) * V(0.08);
  const V modulus =
      (kOrder == 0 ? fitted::modulus0_correction(q) : fitted::modulus1_correction(q)) + lost;
  const V phase = kOrder == 0 ? fitted::phase0_correction(q) : fitted::phase1_correction(q);
  return wave(amplitude, modulus, {hi, lo + phase}, ahead - 0.25 - 0.5 * kOrder);
}

// J0(x) and 2 J1(x) / x
template <int kOrder, typename V>
EXT_INLINE V bessel_j_series(V x) {
  const V square = x * x;
  return fma(square, kOrder == 0 ? fitted::j0_remainder(square) : fitted::j1_remainder(square),
             V(1));
}

template <int kOrder, typename V>
EXT_INLINE V bessel_j(V x) {
  return branch(
      abs(x) < V(kBesselJYSplit),
      [&] { return bessel_j_series<kOrder>(x) * (kOrder == 0 ? V(1) : x * V(0.5)); },
      [&] { return bessel_wave<kOrder>(abs(x), 0.5) * (kOrder == 0 ? V(1) : copysign(V(1), x)); });
}

template <int kOrder, typename V>
EXT_INLINE V bessel_y(V x) {
  const auto series = [&] {
    const V log_term = log(x) * bessel_j_series<kOrder>(x);
    if constexpr (kOrder == 0) {
      return fma(log_term, V(kTwoOverPi), fitted::y0_regular(x * x));
    } else {
      const V regular = x * fma(log_term, V(kTwoOverPi / 2), fitted::y1_regular(x * x));
      return select(x == V(0), -infinity<V>(), regular - V(kTwoOverPi) / x);
    }
  };
  return branch(x < V(kBesselJYSplit), series, [&] { return bessel_wave<kOrder>(x, 0); });
}

// J0 - J1 / x
template <typename V>
EXT_INLINE V bessel_j1_slope(V x) {
  x = at_least(abs(x), V(0x1p-60));
  return bessel_j<0>(x) - bessel_j<1>(x) / x;
}

// Y0 - Y1 / x
template <typename V>
EXT_INLINE V bessel_y1_slope(V x) {
  return select(x == V(0), infinity<V>(), bessel_y<0>(x) - bessel_y<1>(x) / x);
}

// sin(x) / x = sinc(x / pi)
template <typename V>
EXT_INLINE V spherical_bessel_j0(V x) {
  const V a = abs(x);
  const V square = x * x * V(std::numbers::inv_pi * std::numbers::inv_pi);
  return branch(
      a < V(1.5), [&] { return fma(square, fitted::sinc_remainder(square), V(1)); },
      [&] { return wave(V(4), V(std::numbers::pi / 4 - 1), half_turns(a), 0) / a; });
}

template <typename V>
EXT_INLINE V spherical_bessel_j0_slope(V x) {
  const V a = abs(x);
  const V scaled = x * V(std::numbers::inv_pi * std::numbers::inv_pi);
  return branch(
      a < V(2.25), [&] { return scaled * fitted::sinc_slope_series(scaled * x); },
      [&] {
        const auto angle = half_turns(a);
        const V pi(std::numbers::pi);
        return (wave(pi, V(0), angle, 0.5) - wave(pi, V(0), angle, 0) / a) / x;
      });
}

}  // namespace ext::math::inline EXT_TARGET
