// K_v(x) for v >= 0. Where Debye's expansion does not reach, Temme's methods of 1975 give it at the
// orders mu and mu + 1, with |mu| <= 1/2, and the recurrence raises the order.
#pragma once

#include "math/bessel_debye.h"
#include "math/coefficients/reciprocal_gamma.h"

namespace ext::math::inline EXT_TARGET {

// Beyond it, the series would cancel by more than e^4.
constexpr double kKSeriesTo = 2;

// K_mu, and K_(mu + 1) x / 2, which cannot overflow.
template <typename A>
struct KPair {
  A first;
  A second;
};

template <typename A>
EXT_OUTLINE KPair<A> k_series(const A& mu, const A& x, const Extended<A>& log_half_x) {
  using V = Plain<A>;
  const A square = mu * mu;
  const A even = fitted::reciprocal_gamma_even(square);
  const A odd = fitted::reciprocal_gamma_odd(square);
  const A logarithm = -log_half_x.rounded();
  const A sigma = mu * logarithm;
  const A growth = unscaled(Scaled<A>{-(mu * log_half_x), A(1)});
  const A decay = A(1) / growth;
  const auto sinh_ratio_series = [&] {
    const A sigma_squared = sigma * sigma;
    A sum(1);
    EXT_KEEP_LOOP
    for (int k = 9; k >= 1; --k) {
      sum = sum * sigma_squared * V(1.0 / (2 * k * (2 * k + 1))) + V(1);
    }
    return sum;
  };
  const A sinh_ratio = branch(abs(plain(sigma)) < V(1), sinh_ratio_series,
                              [&] { return (growth - decay) / (sigma + sigma); });

  const A above = fma(-mu, odd, even);  // 1 / gamma(1 + mu)
  const A below = fma(mu, odd, even);
  const A norm = A(1) / (above * below);
  A f = fma(odd * V(0.5), growth + decay, even * logarithm * sinh_ratio) * norm;
  A p = growth * below * norm * V(0.5);
  A q = decay * above * norm * V(0.5);
  KPair<A> sums{f, p};
  const A quarter = x * x * V(0.25);
  EXT_KEEP_LOOP
  for (int k = 1; k <= 13; ++k) {
    const A weight = quarter / ((-square + V(k * k)) * V(k));
    f = (f * V(k) + p + q) * weight;
    p = p * (mu + V(k)) * weight;
    q = q * (-mu + V(k)) * weight;
    sums = {sums.first + f, sums.second + (p - f * V(k))};
  }
  return sums;
}

// The pair times e^x, by Miller's backward recurrence on U(mu + 1/2 + k, 2 mu + 1, 2 x). Its error
// falls as exp(-2 sqrt(2 k x)) with the k at which it starts.
template <typename A>
EXT_OUTLINE KPair<A> k_recurrence(const A& mu, const A& x, Condition<A> active) {
  using V = Plain<A>;
  const V start = select(active, floor(V(170) / plain(x)) + V(9), V(0));
  int k = 100;
  while (k > 4 && !any(start > V(k - 4))) {
    k -= 4;
  }
  const A square = mu * mu;
  const A twice_x = x + x;
  A current(0), next(0), sum(0), weight(0);
  EXT_KEEP_LOOP
  for (; k >= 0; --k) {
    const A seed(select(start == V(k), V(0x1p-300), V(0)));
    const A value = fma(twice_x + V(2 * k + 2), current, fma(-weight, next, seed));
    weight = -square + V((k + 0.5) * (k + 0.5));
    sum = fma(weight * V(1.0 / (k + 1)), sum, value);
    next = current, current = value;
  }
  const A first = sqrt(A(std::numbers::pi) / twice_x) * (current / sum);
  return {first, first * (x + mu + V(0.5) - weight * (next / current)) * V(0.5)};
}

template <typename A>
EXT_INLINE Scaled<A> k_by_temme(const A& v, const BesselArgument<A>& at, Condition<A> active,
                                bool scaled) {
  using V = Plain<A>;
  const V steps = select(active, round(plain(v)), V(0));
  const A mu = v - steps;
  const Extended<A> log_half_x = at.log_x - Extended<A>{A(std::numbers::ln2), ln2_lo<V>()};
  const auto near = plain(at.x) <= V(kKSeriesTo);
  KPair<A> pair{A(0), A(0)};
  if (any(active && !near)) {
    pair = k_recurrence(mu, at.x, active && !near);
  }
  if (any(active && near)) {
    const KPair<A> series = k_series(mu, at.x, log_half_x);
    pair = {select(near, series.first, pair.first), select(near, series.second, pair.second)};
  }

  // Each order carries one more factor of x / 2.
  const A quarter = at.x * at.x * V(0.25);
  A result = pair.first;
  for (int j = 1; any(steps >= V(j)); ++j) {
    result = select(steps == V(j), pair.second, result);
    pair = {pair.second, fma(mu + V(j), pair.second, quarter * pair.first)};
  }
  const A shift = scaled ? select(near, at.x, A(0)) : select(near, A(0), -at.x);
  return {A(-steps) * log_half_x + shift, result};
}

template <typename A>
EXT_INLINE auto within_debye(const A& v, const A& x) {
  return !(fma(plain(v), plain(v), plain(x) * plain(x)) < Plain<A>(kDebyeFrom * kDebyeFrom));
}

// gamma(v) (2 / x)^v / 2, for v > 0. K_v(x) differs from it by x^(2 min(v, 1)) of itself.
template <typename A>
EXT_OUTLINE Scaled<A> k_leading_term(const A& v, const BesselArgument<A>& at) {
  return {v * (-at.log_x + A(std::numbers::ln2)) + lgamma1p(v), A(0.5) / v};
}

// K_v(x), or e^x K_v(x). At x = 0 it needs v > 0.
template <typename A>
EXT_OUTLINE Scaled<A> bessel_kv(const A& v, const BesselArgument<A>& at, bool scaled) {
  using V = Plain<A>;
  const auto large = within_debye(v, at.x);
  const Scaled<A> usual = branch(
      large, [&] { return debye(v, at, -1, scaled); },
      [&] { return k_by_temme(v, at, !large, scaled); });
  return unless(plain(at.x) == V(0), [&] { return k_leading_term(v, at); }, usual);
}

}  // namespace ext::math::inline EXT_TARGET
