// I_v(x) / I_(v - 1)(x) for any real v, and x >= 0. Below v = 0, a quotient of the two functions
// would lose digits in its derivatives in proportion to the order.
#pragma once

#include "math/bessel_iv.h"
#include "math/bessel_ratio_near_half.h"

namespace ext::math::inline EXT_TARGET {

constexpr int kGaussLevels = 24;
// For x < 1, that many levels converge down to this order.
constexpr double kGaussFrom = -14;
// From this order on they give K_s / K_(s + 1), wherever K outweighs I.
constexpr double kKRatioFrom = 40;

// I_v / I_(v - 1) = x / (2 v + x I_(v + 1) / I_v) for v > 0, with Perron's continued fraction for
// the inner ratio (Gautschi and Slavik, 1978). It converges quickly for all v and x. Past x = v + 1
// it is written in 1 / x, so that its derivative does not cancel.
template <typename A>
EXT_OUTLINE A perron_ratio(const A& v, const A& x, Condition<A> active) {
  using V = Plain<A>;
  const V bound = plain(v) + V(1);
  const auto large = plain(x) > bound;
  const A scale = select(large, x, A(bound));
  const A unit = A(1) / scale;
  const A y = select(large, A(1), x * unit);  // x in that unit
  // The slope of `unit` may underflow where that of v / x does not.
  const A twice_v = (std::same_as<A, V> ? v * unit : v / scale) * V(2);
  const auto level = [&](int k) {
    return Level<A>{-((twice_v + unit * V(2 * k + 1)) * y), twice_v + unit * V(k + 2) + (y + y)};
  };
  const A inner =
      y / continued_fraction(twice_v + unit * V(2) + y, level(1), active, kFullPrecision, level);
  return y / fma(y, inner, twice_v);
}

// Gauss's fraction x / (2 v + x^2 / (2 (v + 1) + ...)), from its last level up. In it a small x has
// only odd powers. If it stops short of the order zero, it tends to -K_s / K_(s + 1), with s = -v.
template <typename A>
EXT_OUTLINE A gauss_ratio(const A& v, const A& x, Plain<A> levels) {
  using V = Plain<A>;
  const A square = x * x;
  A tail(0);
  EXT_KEEP_LOOP
  for (int k = kGaussLevels; k >= 1; --k) {
    tail = select(V(k) <= levels, square / ((v + V(k)) * V(2) + tail), A(0));
  }
  return x / (v + v + tail);
}

// Whether the fraction keeps its digits on the way down to a negative v, for x < 1. At a distance d
// from a whole order, it costs the second derivative about x^(2 - 2 v) / d^4 roundings.
template <typename V>
EXT_INLINE auto passes_zero(V v, V log_x) {
  const auto in_reach = v < V(0) && v > V(kGaussFrom);
  const auto log_loss = [&] {
    const V distance = abs(v - at_most(round(v), V(-1)));
    return (V(2) - v - v) * log_x - V(4) * log(distance);
  };
  return unless(in_reach, log_loss, infinity<V>()) < V(8);
}

// The ratio at the order -s. With I and K at the order s + 1, its denominator is D = I - w K. The
// Wronskian splits it into the ratio of the functions that lead D, and a rest that is seldom large:
//   I_s / I + w / (x I D), or -K_s / K + 1 / (x K D).
template <typename A>
EXT_OUTLINE BesselTerms<A> reflected_ratio(const A& s, const BesselArgument<A>& at,
                                           Condition<A> active) {
  using V = Plain<A>;
  const A order = s + V(1);
  const A weight = reflection_weight(s);
  const Scaled<A> i = bessel_iv(order, at, BesselForm::Whole);
  const Scaled<A> k = bessel_kv(order, at, false);
  const Scaled<A> reflected = k.times(weight);
  const auto k_leads = abs(unscaled(plain(reflected) / plain(i))) > V(1);
  const Scaled<A> major = select(k_leads, reflected, i);
  Scaled<A> share = select(k_leads, i, reflected) / major;
  // At a whole order the share is zero. Past e^400, its slope could only turn an overflow into NaN.
  const auto huge = plain(weight) == V(0) && plain(share.exponent.hi) > V(400);
  share.exponent = select(huge, Extended<A>(400), share.exponent);
  const A factor = select(k_leads, -weight, weight) / (-unscaled(share) + V(1));

  const auto of_i = [&] {
    return Scaled<A>{-at.log_x, order + order} +
           Scaled<A>(perron_ratio(order + V(1), at.x, active && !k_leads));
  };
  const auto of_k = [&] {
    return branch(
        plain(s) >= V(kKRatioFrom) || (plain(s) >= V(-kGaussFrom) && plain(at.x) < V(1)),
        [&] { return Scaled<A>(gauss_ratio(-s, at.x, plain(s) - V(1))); },
        [&] { return (bessel_kv(order - V(1), at, false) / k).times(A(-1)); });
  };
  return {branch(k_leads, of_k, of_i), Scaled<A>{-at.log_x, factor} / (major * major)};
}

template <typename A>
EXT_INLINE BesselTerms<A> bessel_ratio(const A& v, const BesselArgument<A>& at) {
  using V = Plain<A>;
  const auto positive = plain(v) > V(0);
  // Perron's fraction is the quicker, but cancels in the second derivative at a small x.
  const auto suits_gauss = (positive && V(int{std::same_as<A, Dual<Dual<V>>>}) > V(0)) ||
                           passes_zero(plain(v), plain(at.log_x.hi));
  const auto by_gauss = suits_gauss && plain(at.x) < V(1);
  const auto by_perron = positive && !by_gauss;
  const auto reflected = !positive && !by_gauss;

  A direct = unless(by_perron, [&] { return perron_ratio(v, at.x, by_perron); }, A(0));
  direct = unless(by_gauss, [&] { return gauss_ratio(v, at.x, V(kGaussLevels)); }, direct);
  if constexpr (!std::same_as<A, V>) {
    const auto near_half =
        abs(plain(v) - V(0.5)) < V(kNearHalfReach) && plain(at.x) > V(kNearHalfFrom);
    direct = unless(near_half, [&] { return ratio_near_half(v, at.x); }, direct);
  }
  BesselTerms<A> terms{Scaled<A>(direct), Scaled<A>(0)};
  if (any(reflected)) {
    const BesselTerms<A> split = reflected_ratio(select(reflected, -v, A(0)), at, reflected);
    terms = {select(reflected, split.first, terms.first),
             select(reflected, split.second, terms.second)};
  }
  return terms;
}

}  // namespace ext::math::inline EXT_TARGET
