// The complex exponential, e^(x + iy) = e^x cos(y) + i e^x sin(y), and that less 1.
#pragma once

#include "math/complex_factors.h"
#include "numeric/expansion.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// Below it in size, e^x times any nonzero cosine is a normal number, and e^-x is lost beside e^x.
template <typename V>
EXT_INLINE V moderate_exponent_limit() {
  return by_precision<V>(64, 640);
}

// e^x unit within that limit. The power of two goes on first, so that each part is rounded once.
template <typename V>
EXT_INLINE Complex<V> moderate_exp(TwoPart<V> x, Complex<V> unit) {
  const auto [k, excess] = exp_parts(x);
  const auto [re, im] = unit * pow2(k);
  return {fma(re, excess, re), copysign(fma(im, excess, im), im)};
}

// 2^shift e^x unit for any x, where unit is e^(i angle) and shift is 0 or -1. A subnormal sine may
// bring a huge e^x back into range, so it is lifted first, and the power of two goes on last.
template <typename V>
EXT_OUTLINE Complex<V> extreme_exp(TwoPart<V> x, V angle, Complex<V> unit, int shift = 0) {
  constexpr int kLift = 2 * Precision<V>::digits + 8;
  const V center(kLift * std::numbers::ln2), reach = exp_limit<V>() - V(1);
  const V kept = clamp(x.hi, center - reach, center + reach);
  const auto [k, excess] = exp_parts<V>({kept, select(kept == x.hi, x.lo, V(0))});
  const ExpParts<V> lowered{k + V(shift - kLift), excess};
  const auto scaled = [&](V part) { return copysign(lowered.times(part * pow2(V(kLift))), part); };

  Complex<V> z(scaled(unit.re), scaled(unit.im));
  z.re = select(x.hi == infinity<V>() && isnan(z.re), x.hi, z.re);
  return with_polar_limits(select(x.hi == -infinity<V>(), V(0), V(1)), angle, z);
}

// y less the nearest multiple of 2 pi. Its half turns have a word more, for what cancels in them.
template <typename V>
EXT_INLINE Expansion<V, 3> principal_angle(V y) {
  constexpr double kPi[] = {0x1.921fb54442d18p+1, 0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109};
  const auto reduces = abs(y) > V(kPi[0]);
  Expansion<V, 4> turns;
  for_half_turn_terms(select(reduces, y, V(0)), V(0x1p-212), [&](V term) { turns.add(term); });
  turns.words[0] = modulo_two(turns.words[0]);
  turns = turns.normalized().normalized();

  Expansion<V, 3> angle(select(reduces, V(0), y));
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; i + j < 3; ++j) {
      angle.add_product(turns.words[i], V(kPi[j]), i + j);
    }
  }
  return angle;
}

// Re(e^z - 1) in three words, since it may be as small as u^2 of its terms. The series is summed at
// z / 2^n, which is under 2^-6 in size, and each of n doublings takes w to 2 w + w^2.
template <typename V>
EXT_OUTLINE V cancelling_expm1(Complex<V> z) {
  static_assert(!is_single<V>);
  using Long = Expansion<V, 3>;
  constexpr int kTerms = 18;  // the next is under u^3 of the first, and the factorials are exact
  const Long angle = principal_angle(z.im);
  V doublings = decompose(at_least(abs(z.re) + abs(angle.words[0]), V(0x1p-7))).exponent + V(7);
  const V x = z.re * pow2(-doublings);
  const Long y = angle.scaled(pow2(-doublings));

  Long re, im;
  EXT_KEEP_LOOP
  for (int n = kTerms; n >= 0; --n) {
    Long next_re = n > 0 ? Long::inverse_of(factorial(n)) : Long(), next_im;
    next_re.add_product(re, x);
    next_re.add_product(im, y.scaled(V(-1)));
    next_im.add_product(re, y);
    next_im.add_product(im, x);
    re = next_re, im = next_im;
  }
  for (; any(doublings > V(0)); doublings = doublings - V(1)) {
    Long next_re = re.scaled(V(2)), next_im = im;
    next_re.add_product(re, re);
    next_re.add_product(im, im.scaled(V(-1)));
    next_im.add_product(re, im);
    re = select(doublings > V(0), next_re.normalized(), re);
    im = select(doublings > V(0), next_im.normalized().scaled(V(2)), im);
  }
  return re.normalized().rounded();
}

}  // namespace detail

// e^x unit for any x, where unit is e^(i angle).
template <typename V>
EXT_INLINE Complex<V> exp_times_unit(TwoPart<V> x, V angle, Complex<V> unit) {
  return select_rare(
      !(abs(x.hi) < detail::moderate_exponent_limit<V>()),
      [&] { return detail::extreme_exp(x, angle, unit); }, detail::moderate_exp(x, unit));
}

// e^z, for any z. The test comes first, so that the usual path keeps nothing for the other.
template <typename V>
EXT_INLINE Complex<V> exp(Complex<V> z) {
  if (any(!(abs(z.re) < detail::moderate_exponent_limit<V>()))) [[unlikely]] {
    return exp_times_unit<V>({z.re, V(0)}, z.im, cis(z.im));
  }
  return detail::moderate_exp<V>({z.re, V(0)}, cis(z.im));
}

// e^z - 1, for any z, on lanes of double. Its real part, (e^x - 1) cos(y) - (1 - cos(y)), vanishes
// along a curve. Two parts serve until it is under a 256th of its terms.
template <typename V>
EXT_INLINE Complex<V> expm1(Complex<V> z) {
  const ExtendedExp<V> growth = extended_exp(z.re);
  const ExtendedCis<V> turn = extended_cis(z.im);
  const auto& [cos, sin] = turn.unit;
  const V power = pow2(growth.k);
  const V usual = collapse(growth.less_one() * cos - turn.versine);
  const V im = collapse(growth.significand() * Extended<V>(power * sin.hi, power * sin.lo));

  const auto extreme = !(abs(z.re) < detail::moderate_exponent_limit<V>());
  const auto cancels = abs(usual) * V(256) < turn.versine.hi && !extreme;
  const V re = select_rare(
      cancels, [&] { return detail::cancelling_expm1(select(cancels, z, Complex<V>(0))); }, usual);
  const V on_axis = copysign(re, select(z.im == V(0), z.re, V(-1)));  // for the sign of a zero
  return select_rare(
      extreme,
      [&] {
        const Complex<V> unit(collapse(cos), copysign(collapse(sin), sin.hi));
        return detail::extreme_exp<V>({z.re, V(0)}, z.im, unit) - V(1);
      },
      Complex<V>(select(z.re == V(0), on_axis, re), copysign(im, sin.hi)));
}

}  // namespace ext::math::inline EXT_TARGET
