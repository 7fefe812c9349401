// Angles in half turns, x / pi, where a whole number of them comes off exactly.
#pragma once

#include "math/coefficients/half_turns.h"
#include "math/sinc.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// x less the nearest even integer, exactly.
template <typename V>
EXT_INLINE V modulo_two(V x) {
  return fma(round(x * V(0.5)), V(-2), x);
}

// hi + lo + least, where each part gathers the rounding errors of the one before.
template <typename V>
struct ThreePart {
  V hi;
  V lo;
  V least;
};

// x / pi modulo 2 for any finite x, digit by digit of 1 / pi: Payne and Hanek, SIGNUM Newsletter 18
// (1983), 19-24. The third part matters only where the first two cancel against a zero of the wave.
template <typename V>
EXT_INLINE ThreePart<V> huge_half_turns(V x) {
  ThreePart<V> sum{V(0), V(0), V(0)};
  const auto add = [&](V term) {
    const auto high = two_sum(sum.hi, modulo_two(term));
    const auto low = two_sum(sum.lo, high.lo);
    sum = {modulo_two(high.hi), low.hi, sum.least + low.lo};
  };
  fitted::for_inverse_pi_digits(element_t<V>(), [&](element_t<V> digit) {
    x = x * V(Precision<V>::unit_roundoff);
    const auto [hi, lo] = two_product(x, V(digit));
    add(hi);
    add(lo);
  });
  return sum;
}

}  // namespace detail

// x / pi modulo 2, for x >= 0. An infinite x gives some finite angle.
template <typename V>
EXT_INLINE TwoPart<V> half_turns(V x) {
  const auto usual =
      two_product(x, two_part_cast<element_t<V>>({std::numbers::inv_pi, -1.9678676675182486e-17}));
  // That product errs by about x u^2 / 3, which up to here is u / 100 of a half turn.
  const auto huge = x > V(1 / (32 * Precision<V>::unit_roundoff));
  if (!any(huge)) {
    return usual;
  }
  const auto exact = detail::huge_half_turns(at_most(x, V(Limits<V>::max())));
  return {select(huge, exact.hi, usual.hi), select(huge, exact.lo, usual.lo)};
}

// amplitude (1 + correction) sin(pi (angle + shift)) / pi, where shift is a multiple of 1/4.
template <typename V>
EXT_INLINE V sine_wave(V amplitude, V correction, TwoPart<V> angle, double shift) {
  const V n = round(angle.hi + (angle.lo + V(shift)));
  const V r = ((angle.hi - n) + V(shift)) + angle.lo;
  const V square = r * r;
  const V bend = square * fitted::sinc_remainder(square);
  const V signed_amplitude = amplitude * parity_sign(n);
  return fma(signed_amplitude, r,
             signed_amplitude * r * (fma(correction, bend, correction) + bend));
}

}  // namespace ext::math::inline EXT_TARGET
