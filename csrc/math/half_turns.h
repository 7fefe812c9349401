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

// Calls add(term) with terms in [-1, 1] whose sum is x / pi modulo 2, for any finite x, digit by
// digit of 1 / pi: Payne and Hanek, SIGNUM Newsletter 18 (1983), 19-24. Those under `negligible`
// may be left out. So may the first digits, whose products are even integers.
template <typename V, typename Add>
EXT_INLINE void for_half_turn_terms(V x, V negligible, Add add) {
  const V unit(Precision<V>::unit_roundoff), base(1 / Precision<V>::unit_roundoff);
  bool unfinished = true;
  fitted::for_inverse_pi_digits(element_t<V>(), [&](element_t<V> digit) {
    if (!unfinished) {
      return;
    }
    const auto matters = abs(x) > negligible;
    unfinished = any(matters);
    x = select(matters, x, V(0)) * unit;
    if (any(matters && abs(x) < base)) {
      const auto [hi, lo] = two_product(x, V(digit));
      add(modulo_two(hi));
      add(modulo_two(lo));
    }
  });
}

// Their sum, to an absolute error of a few u^2.
template <typename V>
EXT_INLINE TwoPart<V> huge_half_turns(V x) {
  TwoPart<V> sum{V(0), V(0)};
  for_half_turn_terms(x, V(0), [&](V term) {
    const auto [hi, lo] = two_sum(sum.hi, term);
    sum = {modulo_two(hi), sum.lo + lo};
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
