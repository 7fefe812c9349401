// I_v(x) / I_(v - 1)(x) for any real v, and x >= 0. Below v = 0, a quotient of the two functions
// would lose digits in its derivatives in proportion to the order.
#pragma once

#include "math/bessel_iv.h"
#include "math/bessel_ratio_near_half.h"

namespace ext::math::inline EXT_TARGET::detail {

// For x < 1, n levels past the order zero leave an error of (2^n n!)^-2, which is 2^-64 for n = 10.
// So these levels converge down to this order.
constexpr int kGaussLevels = 24;
constexpr double kGaussFrom = 10 - kGaussLevels;
// From this order on they give K_s / K_(s + 1) to 2^-62, wherever K outweighs I: for x < 0.69 s.
constexpr double kKRatioFrom = 40;

// I_v / I_(v - 1) = x / (2 v + x I_(v + 1) / I_v) for v > 0, with Perron's continued fraction for
// the inner ratio (Gautschi and Slavik, Math. Comp. 32, 1978). That is x / F, where
//   F = 2 v + 2 + x + a_1 / (b_1 + a_2 / (b_2 + ...)),
//   a_k = -(2 v + 2 k + 1) x,   b_k = 2 v + k + 2 + 2 x.
// It converges quickly for all v and x. Past x = v + 1 it is written in 1 / x, so that its
// derivatives do not cancel.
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

// Its derivatives in v and in x, where x^2 does not overflow. The equation that the ratio r obeys,
// r' = 1 - r^2 - (2 v - 1) r / x, would cancel by x^2 / v. So both come from the fraction: each
// change between its convergents is a product, whose logarithm has a sum for its slope. In x, the
// slope is that of F / x in log(x), in which a_k falls as 1 / x and b_k has a constant term of 2.
template <typename V>
EXT_OUTLINE std::array<V, 2> perron_gradient(const V& v, const V& x, Condition<V> active) {
  const V twice_v = v + v, twice_x = x + x;
  V ratio = V(1) / (twice_v + V(3) + twice_x);  // of successive convergents' denominators
  V change = select(active, -(twice_v + V(3)) * x * ratio, V(0));
  // The slopes of the logarithms of those two.
  V ratio_in_v = ratio * V(-2), ratio_in_x = (twice_v + V(3)) * ratio;
  V change_in_v = V(2) / (twice_v + V(3)) + ratio_in_v, change_in_x = -twice_x * ratio;
  // The leading terms join the sums last, so that they are rounded once.
  const V leading = twice_v + V(2) + x + change;
  const V leading_in_v = fma(change, change_in_v, V(2));
  const V leading_in_x = fma(change, change_in_x, -twice_v - V(2));
  V sum(0), in_v(0), in_x(0);

  // The slope in x is about v + 1/2 in size or more, and change k adds at most about k times itself
  // to it.
  const V least = (v + V(0.5)) * V(kFullPrecision);
  for (int k = 2; k <= kMaxRounds && any(abs(change) > V(0)); ++k) {
    const V rising = twice_v + V(2 * k + 1), order = twice_v + V(k + 2);
    const V carried = rising * x * ratio;
    const V carried_in_v = V(2) / rising + ratio_in_v, carried_in_x = ratio_in_x - V(1);
    ratio = V(1) / (order + twice_x - carried);
    ratio_in_v = fma(carried, carried_in_v, V(-2)) * ratio;
    ratio_in_x = fma(carried, carried_in_x, order) * ratio;
    change = change * carried * ratio;
    change_in_v = change_in_v + (carried_in_v + ratio_in_v);
    change_in_x = change_in_x + (carried_in_x + ratio_in_x);
    sum = sum + change;
    in_v = fma(change, change_in_v, in_v);
    in_x = fma(change, change_in_x, in_x);
    change = select(abs(change) * V(k) > least, change, V(0));
  }

  const V inner = select(change == V(0), x / (leading + sum), nan<V>());
  const V divisor = fma(x, inner, twice_v);
  const V per_square = V(1) / (divisor * divisor);
  return {x * fma(inner * inner, leading_in_v + in_v, V(-2)) * per_square,
          fma(inner * inner, leading_in_x + in_x, twice_v) * per_square};
}

// Gauss's fraction x / (2 v + x^2 / (2 (v + 1) + ...)) (DLMF 10.33.1), from its last level up. In
// it a small x has only odd powers. If it stops short of the order zero, it tends to -K_s / K_(s +
// 1), with s = -v.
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
// from a whole order, it costs the second derivative about x^(2 - 2 v) / d^4 roundings. Up
// to e^8 of them are allowed, which is under a hundredth of that derivative's bound.
template <typename V>
EXT_OUTLINE_ON_CPU Condition<V> passes_zero(const V& v, const V& log_x) {
  const auto in_reach = v < V(0) && v > V(kGaussFrom);
  const auto log_loss = [&] {
    const V distance = abs(v - at_most(round(v), V(-1)));
    return (V(2) - v - v) * log_x - V(4) * log(distance);
  };
  return select_rare(in_reach, log_loss, infinity<V>()) < V(8);
}

// The ratio at the order -s. With I and K at the order s + 1, its denominator is D = I - w K. The
// Wronskian (DLMF 10.28.2) splits it into the ratio of the functions that lead D, and a rest that
// is seldom large:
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

// The ratio by whichever method suits each lane. Only a reflected one has a second term.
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

  A direct = select_rare(by_perron, [&] { return perron_ratio(v, at.x, by_perron); }, A(0));
  direct = select_rare(by_gauss, [&] { return gauss_ratio(v, at.x, V(kGaussLevels)); }, direct);
  if constexpr (!std::same_as<A, V>) {
    const auto near_half = is_near_half(plain(v), plain(at.x));
    direct = select_rare(near_half, [&] { return ratio_near_half(v, at.x); }, direct);
  }
  BesselTerms<A> terms{Scaled<A>(direct), Scaled<A>(0)};
  if (any(reflected)) {
    const BesselTerms<A> split = reflected_ratio(select(reflected, -v, A(0)), at, reflected);
    terms = {select(reflected, split.first, terms.first),
             select(reflected, split.second, terms.second)};
  }
  return terms;
}

}  // namespace ext::math::inline EXT_TARGET::detail
