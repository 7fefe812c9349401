// I_v(x) for any real v, and x >= 0: Debye's expansion or the power series, and for v < 0 the
// reflection I_-v = I_v + (2 / pi) sin(pi v) K_v (DLMF 10.27.2).
#pragma once

#include "math/bessel_kv.h"
#include "numeric/iteration.h"

namespace ext::math::inline EXT_TARGET::detail {

// (x / 2)^v / gamma(1 + v) times the sum of (x^2 / 4)^k / (k! (v + 1)_k) (DLMF 10.25.2), for v >=
// 0. The terms are positive, so it serves all the way to Debye's expansion.
//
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
  const Extended<A> exponent = log_leading_term(v, at);
  if (form == BesselForm::Log) {
    return {exponent + log1p(excess), A(1)};
  }
  return {exponent, (excess + V(1)) * (form == BesselForm::Scaled ? exp(-at.x) : A(1))};
}

// The same with its gradient. The logarithm of term k has the slope v + 2 k in log(x), and
// log(x / 2) - digamma(v + k + 1) in v (DLMF 10.38.1), so the derivatives are weighted sums of the
// same terms. Where a derivative is small, as that in x is when scaled, so are the weights of the
// largest terms, and the sum cancels little.
template <typename V>
EXT_OUTLINE LogGradient<V> i_series_gradient(const V& v, const BesselArgument<V>& at,
                                             Condition<V> active, BesselForm form, bool in_v) {
  const V quarter = at.x * at.x * V(0.25);
  const V shift = form == BesselForm::Scaled ? at.x : V(0);
  V term = select(active, V(1), V(0));
  const Extended<V> leading = in_v ? log_of_half(at) - digamma(v + V(1)) : Extended<V>(0);
  V excess(0), in_order = leading.hi, by_order = leading.hi, by_power = -shift;
  // A lane that has converged goes on with terms of zero. All do, since they fall like 1 / k!^2.
  for (int k = 1; any(term > V(0)); k += 2) {
    const V lower = v + V(k), upper = v + V(k + 1);
    const V reciprocal = V(1) / (lower * upper * V(k * (k + 1)));
    const V share = term * quarter * reciprocal;
    const V odd = share * (upper * V(k + 1));
    const V even = share * quarter;
    const V both = odd + even;
    excess = excess + both;
    by_power = fma(both, V(2 * k) - shift, fma(even, V(2), by_power));
    const V fall = reciprocal * V(-k * (k + 1));
    by_order = fma(odd, fma(upper, fall, in_order), by_order);
    in_order = fma(lower + upper, fall, in_order);
    by_order = fma(even, in_order, by_order);
    term = select(even > excess * V(kFullPrecision), even, V(0));
  }

  const V sum = excess + V(1);
  LogGradient<V> result;
  result.in_x = (by_power / sum + v) / at.x;
  result.in_v = by_order / sum + leading.lo;
  if (form != BesselForm::Log) {
    result.value = {log_leading_term(v, at) - shift, sum};
  }
  return result;
}

// I_v(x) in any form, for v >= 0. Of the logarithm, this is the argument.
template <typename A>
EXT_OUTLINE Scaled<A> bessel_iv(const A& v, const BesselArgument<A>& at, BesselForm form) {
  const auto large = within_debye(plain(v), plain(at.x));
  return branch(
      large, [&] { return debye(v, at, 1, form == BesselForm::Scaled); },
      [&] { return i_series(v, at, !large, form); });
}

// The same with its gradient, for x > 0. Without `in_v`, that derivative may hold anything.
template <typename V>
EXT_OUTLINE LogGradient<V> bessel_iv_gradient(const V& v, const BesselArgument<V>& at,
                                              Condition<V> active, BesselForm form, bool in_v) {
  const auto large = within_debye(v, at.x);
  const auto small = active && !large;
  return select_rare(
      active && large, [&] { return debye_gradient(v, at.x, 1, form); },
      any(small) ? i_series_gradient(v, at, small, form, in_v) : LogGradient<V>());
}

// The two terms of a reflection. They stay apart, since at a whole v the second is zero while its
// derivative may dwarf the first.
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
EXT_OUTLINE_ON_CPU A reflection_weight(const A& v) {
  const auto whole = round(plain(v));
  return sinpi_over_pi(v - whole) * (parity_sign(whole) * Plain<A>(2));
}

// What I_-v has more than I_v.
template <typename A>
EXT_INLINE Scaled<A> reflection_term(const A& v, const BesselArgument<A>& at, BesselForm form) {
  const Scaled<A> term = bessel_kv(v, at, false).times(reflection_weight(v));
  return form == BesselForm::Scaled ? term.times_exp(Extended<A>(-at.x)) : term;
}

// The derivatives of I_-v(x) in -v and in x, in any form, from I_v with its value and gradient.
template <typename V>
EXT_OUTLINE std::array<V, 2> reflected_gradient(const LogGradient<V>& i, const V& v,
                                                const BesselArgument<V>& at, Condition<V> active,
                                                BesselForm form, bool in_v) {
  LogGradient<V> k = bessel_kv_gradient(v, at, active, BesselForm::Whole, in_v);
  if (form == BesselForm::Scaled) {
    k = {k.value.times_exp(Extended<V>(-at.x)), k.in_v, k.in_x - V(1)};
  }
  const auto [weight, weight_slope] = reflection_weight(Dual<V>(v, V(1)));
  const auto combined = [&](V of_i, V of_k) { return i.value.times(of_i) + k.value.times(of_k); };
  Scaled<V> divisor(1);
  if (form == BesselForm::Log) {
    divisor = combined(V(1), weight);
    divisor.factor = select(divisor.factor < V(0), nan<V>(), divisor.factor);
  }
  return {-unscaled(combined(i.in_v, fma(weight, k.in_v, weight_slope)) / divisor),
          unscaled(combined(i.in_x, weight * k.in_x) / divisor)};
}

}  // namespace ext::math::inline EXT_TARGET::detail
