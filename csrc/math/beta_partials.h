// The derivatives of the beta function. Those of log(B) give them, except beside a zero or a pole
// of B, where the poles of the digamma functions would cancel.
#pragma once

#include "math/beta_function.h"

namespace ext::math::inline EXT_TARGET {

// A first or second derivative of log(B) = lgamma(b) - log_poch(a, b).
template <typename V>
EXT_INLINE V log_beta_partial(Orders<2> orders, V a, V b) {
  if (orders.first() != orders.second()) {
    return -lgamma_at(2, a, b);
  }
  const bool in_a = orders.first() == 0;
  return -log_poch_in_a(orders.total(), in_a ? a : b, in_a ? b : a);
}

namespace detail {

// x less the nearest pole of the gamma function.
template <typename V>
EXT_INLINE V pole_offset(V x) {
  return x - at_most(round(x), V(0));
}

// Beside a zero, with s = a + b and c = 1 - s: B = G sin(pi s) / pi, for the smooth
// G = gamma(a) gamma(b) gamma(c).
template <typename V>
EXT_OUTLINE Scaled<V> beta_partial_beside_zero(Orders<2> orders, V a, V b) {
  const V low = at_most(a, b);
  const V high = at_least(a, b);
  const V c = V(1) - (a + b);
  // The slopes of log(G). That in `low` is reflected, with 1 - low = c + high.
  const V in_low = log_poch_in_a(1, c, high) - pi_cot_pi(low);
  const V gap = fma(V(2), high, low) - V(1);  // high - c
  const V in_high =
      select(abs(gap) < V(0.5) * c, log_poch_in_a(1, c, gap), lgamma_at(1, high) - lgamma_at(1, c));
  const auto slope = [&](int i) { return select((i == 0 ? a : b) == low, in_low, in_high); };
  const V first = slope(orders.first());
  const V sine = sine_of_sum(a, b);
  const V cosine =
      sine_of_sum(V(0.5), fraction_of_sum(a, b)) * parity_of_sum(a, b) * V(std::numbers::pi);
  V factor = fma(first, sine, cosine);
  if (orders.total() == 2) {
    const V second = slope(orders.second());
    const V own = orders.in[0] == 1 ? V(0) : lgamma_at(2, orders.in[0] == 2 ? a : b);
    const V bend = own + lgamma_at(2, c) - V(std::numbers::pi * std::numbers::pi);
    factor = fma(fma(first, second, bend), sine, (first + second) * cosine);
  }
  return beta(high, c).times(select(is_integer(low), nan<V>(), factor / sine_of_sum(low)));
}

// (digamma(x + m) - digamma(x) - m trigamma(x + m)) / m^2, for x > 0. For a small m it is the mean
// of (trigamma(x + t m) - trigamma(x + m)) / m over t in [0, 1], by Simpson's rule. At
// m / x = 2^-11, the rule's error of (m / x)^3 / 24 = 5e-12 meets what the plain form may lose.
template <typename V>
EXT_OUTLINE V digamma_second_difference(V x, V m) {
  const auto by_simpson = [&] {
    return fma(V(4), log_poch_in_a(2, x, m * V(0.5)), V(-5) * log_poch_in_a(2, x, m)) / (V(6) * m);
  };
  return branch(abs(m) < V(0x1p-11) * x, by_simpson,
                [&] { return (log_poch_in_a(1, x, m) / m - lgamma_at(2, x, m)) / m; });
}

// Beside the poles a = x - n and b = y - k, B = (1 / x + 1 / y) H for a smooth H, and the mixed
// derivative is free of the leading terms. With h = log(H), it is H times
//   (h_ab / y - h_a / y^2) + (h_ab / x - h_b / x^2) + (1 / x + 1 / y) h_a h_b.
template <typename V>
EXT_OUTLINE Scaled<V> beta_mixed_partial_beside_pole(V a, V b, const Scaled<V>& value) {
  const V x = pole_offset(a);
  const V y = pole_offset(b);
  const V depth = (x - a) + (y - b);  // n + k
  const auto deep = depth > V(0);
  V sum(0), slopes(1);
  EXT_KEEP_LOOP
  for (int i = 0; i < 2; ++i) {
    const V own = i == 0 ? x : y;
    const V other = i == 0 ? y : x;
    // Less its pole, digamma(x - n) is digamma(1 + x) + digamma(1 + n - x) - digamma(1 - x).
    V slope = log_poch_in_a(1, V(1) + own, other) / other;
    V bend = digamma_second_difference(V(1) + own, other);
    if (any(deep)) {
      const V near = V(1) - own;
      const V shift = log_poch_in_a(1, V(1) - (i == 0 ? a : b), i == 0 ? y - b : x - a) / other;
      const V more_slope = log_poch_in_a(1, near + depth, -other) - log_poch_in_a(1, near, -other);
      const V more_bend =
          digamma_second_difference(near + depth, -other) - digamma_second_difference(near, -other);
      slope = select(deep, slope + more_slope / other + shift, slope);
      bend = select(deep, bend + more_bend + shift / other, bend);
    }
    sum = sum + bend;
    slopes = slopes * slope;
  }
  const auto by_reflection = [&] {
    const V sines = sinc(x + y) / (sinc(x) * sinc(y) * (V(1) - (a + b)));
    return Scaled<V>{-log_beta(V(1) - a, V(1) - b), sines};
  };
  const Scaled<V> smooth =
      select_rare(at_least(a, b) <= V(0.5), by_reflection, value.times(x / (x + y) * y));
  return smooth.times(fma(x + y, slopes, sum));
}

}  // namespace detail

// A first or second derivative of B, from its value `given`. With h = log(B), they are B h_i and
// B (h_i h_j + h_ij).
template <typename V>
EXT_OUTLINE V beta_partial(Orders<2> orders, V given_a, V given_b, const Scaled<V>& given) {
  const bool mixed = orders.first() != orders.second();
  // A derivative in one argument has a limit as the other tends to zero, and is at that limit from
  // 2^-70 of the first one's distance from a pole. Below, the slope of log(B) could underflow.
  const auto raised = [&](int i, V x, V other) {
    const V distance = at_most(abs(detail::pole_offset(mixed ? V(1) + other : other)), V(1));
    const V least = fma(distance, V(0x1p-70), V(Limits<V>::denorm_min()));
    return orders.in[i] == orders.total() ? x : copysign(at_least(abs(x), least), x);
  };
  const V a = raised(0, given_a, given_b);
  const V b = raised(1, given_b, given_a);

  const Scaled<V> value =
      select_rare(!(a == given_a && b == given_b), [&] { return beta(a, b); }, given);
  V factor = log_beta_partial(orders, a, b);
  if (orders.total() == 2) {
    const auto slope = [&](int i) { return log_beta_partial({{i == 0, i == 1}}, a, b); };
    factor = fma(slope(orders.first()), slope(orders.second()), factor);
  }
  Scaled<V> result = value.times(factor);

  // Outside these neighbourhoods, the terms of `factor` cancel by kNear^-3 at most.
  constexpr double kNear = 1.0 / 16;
  const auto distance = [&](int i) { return abs(detail::pole_offset(i == 0 ? a : b)); };
  const V reach = at_most(at_most(distance(orders.first()), distance(orders.second())), V(0.5));
  if (any(at_most(a, b) < V(0))) {
    const auto beside_zero =
        at_most(a, b) < V(0) && a + b < V(0.5) && abs(fraction_of_sum(a, b)) < V(kNear) * reach;
    result = select_rare(
        beside_zero, [&] { return detail::beta_partial_beside_zero(orders, a, b); }, result);
  }
  if (mixed) {
    const auto beside_pole = reach < V(kNear) && is_finite(a) && is_finite(b) &&
                             (at_least(a, b) <= V(0.5) || at_most(a, b) >= V(-0.5));
    result = select_rare(
        beside_pole, [&] { return detail::beta_mixed_partial_beside_pole(a, b, value); }, result);
  }
  const V usual = unscaled(result);
  const V huge = at_least(a, b);
  const auto far_out = [&] {
    // B = gamma(other) huge^-other, and each derivative in `huge` lowers the power by one.
    const V other = at_most(a, b);
    const V in_huge = select(a > b, V(orders.in[0]), V(orders.in[1]));
    const auto grows = huge == infinity<V>() && in_huge > V(0) && other < -in_huge;
    const V limit = select(grows, unscaled(value) * V(mixed ? -1 : 1), usual);
    // Short of infinity, the slope -other / huge of log(B) may underflow.
    const auto faint = in_huge == V(1) && huge < infinity<V>() && abs(other) < V(kNear);
    return select(faint, unscaled(value.times(-other)) / huge, limit);
  };
  // Below 2^900, a slope of 2^-70 / huge is still normal.
  const V partial = select_rare(huge > V(0x1p900), far_out, usual);
  const auto beyond = beyond_second_order(given_a) || beyond_second_order(given_b);
  return orders.total() == 2 ? select(beyond, nan<V>(), partial) : partial;
}

}  // namespace ext::math::inline EXT_TARGET
