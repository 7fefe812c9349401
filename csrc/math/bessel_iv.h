// I_v(x) for any real v.
#pragma once

#include "math/bessel_kv.h"
#include "numeric/iteration.h"

namespace ext::math::inline EXT_TARGET {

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

  // NaN for a negative sum. Beside I = 1, a small second term keeps its digits only in log1p.
  EXT_INLINE A logarithm() const {
    using V = Plain<A>;
    const Scaled<A> sum = first + second;
    const A usual = log_of(sum).rounded() * select(plain(sum.factor) < V(0), nan<V>(), V(1));
    if constexpr (std::same_as<A, V>) {
      const V share = unscaled(second / first);
      return select(abs(share) < V(0.5), (log_of(first) + log1p(share)).rounded(), usual);
    } else {
      return usual;
    }
  }
};

// (2 / pi) sin(pi v)
template <typename A>
EXT_INLINE A reflection_weight(const A& v) {
  const auto whole = round(plain(v));
  return sinpi_over_pi(v - whole) * (parity_sign(whole) * Plain<A>(2));
}

// For v >= 0.
template <typename A>
EXT_OUTLINE Scaled<A> bessel_iv(const A& v, const BesselArgument<A>& at, BesselForm form) {
  const auto large = within_debye(v, at.x);
  return branch(
      large, [&] { return debye(v, at, 1, form == BesselForm::Scaled); },
      [&] { return i_series(v, at, !large, form); });
}

// What I_-v has more than I_v.
template <typename A>
EXT_INLINE Scaled<A> reflection_term(const A& v, const BesselArgument<A>& at, BesselForm form) {
  const Scaled<A> term = bessel_kv(v, at, false).times(reflection_weight(v));
  return form == BesselForm::Scaled ? term.times_exp(Extended<A>(-at.x)) : term;
}

}  // namespace ext::math::inline EXT_TARGET
