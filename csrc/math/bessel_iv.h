// I_v(x) for any real v, and the ratio I_v(x) / I_(v - 1)(x).
#pragma once

#include "math/bessel_kv.h"
#include "math/iteration.h"

namespace ext::math {

// Whether a function is wanted as it is, without its factor e^x or e^-x, or for its logarithm.
enum class BesselForm { Whole, Scaled, Log };

// The exponent holds nothing of x but its power, so that the derivatives of x^0 and x^1 are exact.
// A logarithm close to zero needs the opposite.
template <typename A>
EXT_INLINE Scaled<A> i_series(const A& v, const BesselArgument<A>& at, Condition<A> active,
                              BesselForm form) {
  using V = Plain<A>;
  const A quarter = at.x * at.x * V(0.25);
  A term(1);
  const A excess = converge(A(0), active, kFullPrecision, [&](int round) {
    const int k = 2 * round + 1;  // two terms to a division
    const A second = (v + V(k + 1)) * V(k + 1);
    const A share = term * quarter / ((v + V(k)) * V(k) * second);
    term = share * quarter;
    return share * (second + quarter);
  });
  const Extended<A> exponent = v * (at.log_x - A(std::numbers::ln2)) - lgamma1p(v);
  if (form == BesselForm::Log) {
    return {exponent + log1p(excess), A(1)};
  }
  return {exponent, (excess + V(1)) * (form == BesselForm::Scaled ? exp(-at.x) : A(1))};
}

// I_-v = I_v + (2 / pi) sin(pi v) K_v. The terms stay apart, since at a whole v the second is zero
// while its derivative may dwarf the first.
template <typename A>
struct BesselTerms {
  Scaled<A> first;
  Scaled<A> second;

  EXT_INLINE Scaled<A> sum() const { return first + second; }
};

// (2 / pi) sin(pi v)
template <typename A>
EXT_INLINE A reflection_weight(const A& v) {
  const auto whole = round(plain(v));
  return sinpi_over_pi(v - whole) * (parity_sign(whole) * Plain<A>(2));
}

// I_v + weight K_v for v >= 0, where only the lanes in `reflected` have the second term.
template <typename A>
EXT_OUTLINE BesselTerms<A> bessel_iv(const A& v, const BesselArgument<A>& at, const A& weight,
                                     Condition<A> reflected, BesselForm form) {
  const bool scaled = form == BesselForm::Scaled;
  const auto large = within_debye(v, at.x);
  const auto second = [&] {
    const Scaled<A> k = bessel_kv(v, at, false).times(weight);
    return scaled ? k.times_exp(Extended<A>(-at.x)) : k;
  };
  return {branch(
              large, [&] { return debye(v, at, 1, scaled); },
              [&] { return i_series(v, at, !large, form); }),
          unless(reflected, second, Scaled<A>(0))};
}

// I_v / I_(v - 1) = x / (2 v + x I_(v + 1) / I_v) for v >= 0, with Perron's continued fraction for
// the inner ratio (Gautschi and Slavik, 1978). It converges quickly for all v and x. Past x = v + 1
// it is written in 1 / x, so that its derivative does not cancel.
template <typename A>
EXT_OUTLINE A perron_ratio(const A& v, const A& x, Condition<A> active) {
  using V = Plain<A>;
  const V bound = plain(v) + V(1);
  const auto large = plain(x) > bound;
  const A unit = A(1) / select(large, x, A(bound));
  const A y = select(large, A(1), x * unit);  // x in that unit
  const A twice_v = v * unit * V(2);
  const auto level = [&](int k) {
    return Level<A>{-((twice_v + unit * V(2 * k + 1)) * y), twice_v + unit * V(k + 2) + (y + y)};
  };
  const A inner =
      y / continued_fraction(twice_v + unit * V(2) + y, level(1), active, kFullPrecision, level);
  const auto underflows = plain(v) == V(0) && plain(x) < V(0x1p-500);
  return select(underflows, A(1), y) / select(underflows, inner, fma(y, inner, twice_v));
}

}  // namespace ext::math
