// K_v(x) for v >= 0 and x >= 0. Where Debye's expansion does not reach, Temme's methods (J. Comput.
// Phys. 19, 1975) give it at the orders mu and mu + 1, with |mu| <= 1/2, and the recurrence of DLMF
// 10.29.1 raises the order. That is stable, since K grows with its order.
#pragma once

#include "math/bessel_debye.h"
#include "math/coefficients/reciprocal_gamma.h"

namespace ext::math::inline EXT_TARGET::detail {

// The terms of the series grow like e^x and their sum falls like e^-x, so here it cancels by e^4.
constexpr double kKSeriesTo = 2;

// K_mu, and K_(mu + 1) x / 2, which cannot overflow.
template <typename A>
struct KPair {
  A first;
  A second;
  Plain<A> drift;  // x (K_mu + K_mu'): the slope of e^x K_mu in log(x), over e^x
};

// Temme's form of the power series, which has no pole at mu = 0. For 0 < x <= kKSeriesTo.
template <typename A>
EXT_OUTLINE KPair<A> k_series(const A& mu, const A& x, const Extended<A>& log_half_x) {
  using V = Plain<A>;
  // Term k of the second sum is about k log(k) / k!^2 at x = 2. The 13th is the first under 2^-53
  // of that sum.
  constexpr int kTerms = 13;
  // For |sigma| < 1, the first term left out of sinh(sigma) / sigma is under 1 / 21!, which is
  // 2^-56 in the second derivative. From 1 on, the two exponentials cancel by less than a bit.
  constexpr int kSinhTerms = 9;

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
    for (int k = kSinhTerms; k >= 1; --k) {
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
  A first = f, second = p;
  const A quarter = x * x * V(0.25);
  EXT_KEEP_LOOP
  for (int k = 1; k <= kTerms; ++k) {
    const A weight = quarter / ((-square + V(k * k)) * V(k));
    f = (f * V(k) + p + q) * weight;
    p = p * (mu + V(k)) * weight;
    q = q * (-mu + V(k)) * weight;
    first = first + f;
    second = second + (p - f * V(k));
  }
  return {first, second, fma(plain(x) + plain(mu), plain(first), plain(second) * V(-2))};
}

// Miller's backward recurrence on u_k = U(mu + 1/2 + k, 2 mu + 1, 2 x) (DLMF 13.3.7), and the sum
// that normalises it. With w_k = (k + 1/2)^2 - mu^2,
//   u_k = (2 x + 2 k + 2) u_(k + 1) - w_(k + 1) u_(k + 2),   s_k = u_k + w_k s_(k + 1) / (k + 1).
template <typename A>
struct Miller {
  A current;  // u_0
  A next;     // u_1
  A sum;      // s_0
};

// Each lane has u_k = 1 at its own k = start <= top. From there they grow to 2^530 at most.
template <typename A>
EXT_INLINE Miller<A> miller(const A& square, const A& twice_x, Plain<A> start, int top) {
  using V = Plain<A>;
  A current(0), next(0), sum(0), weight(0);
  EXT_KEEP_LOOP
  for (int k = top; k >= 0; --k) {
    const A seed(select(start == V(k), V(1), V(0)));
    const A value = fma(twice_x + V(2 * k + 2), current, fma(-weight, next, seed));
    weight = -square + V((k + 0.5) * (k + 0.5));
    sum = fma(weight * V(1.0 / (k + 1)), sum, value);
    next = current, current = value;
  }
  return {current, next, sum};
}

// Where only mu^2 moves, each w_k has the slope -1, which halves the work of dual numbers.
template <typename V>
EXT_INLINE Miller<Dual<V>> miller(const Dual<V>& square, const V& twice_x, V start, int top) {
  V current(0), next(0), sum(0), current_slope(0), next_slope(0), sum_slope(0);
  EXT_KEEP_LOOP
  for (int k = top; k >= 0; --k) {
    const V seed = select(start == V(k), V(1), V(0));
    const V rate = twice_x + V(2 * k + 2);
    const V weight = V((k + 1.5) * (k + 1.5)) - square.value;
    const V value = fma(rate, current, fma(-weight, next, seed));
    const V slope = fma(rate, current_slope, fma(-weight, next_slope, next));
    const V share = (V((k + 0.5) * (k + 0.5)) - square.value) * V(1.0 / (k + 1));
    sum_slope = fma(share, sum_slope, fma(sum, V(-1.0 / (k + 1)), slope));
    sum = fma(share, sum, value);
    next = current, current = value;
    next_slope = current_slope, current_slope = slope;
  }
  return {{current, current_slope * square.slope},
          {next, next_slope * square.slope},
          {sum, sum_slope * square.slope}};
}

// The pair times e^x, for kKSeriesTo < x < kDebyeFrom, from K_mu as a multiple of u_0 (DLMF
// 10.39.6). X is A, or the plain lane if x does not move.
template <typename A, typename X>
EXT_OUTLINE KPair<A> k_recurrence(const A& mu, const X& x, Condition<A> active) {
  using V = Plain<A>;
  // For k >> x the error falls as exp(-2 sqrt(2 k x)) with the k at which it starts. That is 2^-53
  // at k x = 170. A larger x needs a few more steps: with 9, the error stays near 2^-55 or below.
  constexpr double kStepsTimesX = 170;
  constexpr double kExtraSteps = 9;
  const V start = select(active, floor(V(kStepsTimesX) / plain(x)) + V(kExtraSteps), V(0));
  int top = kStepsTimesX / kKSeriesTo + kExtraSteps;
  while (top > 4 && !any(start > V(top - 4))) {
    top -= 4;
  }
  const A square = mu * mu;
  const auto [current, next, sum] = miller(square, x + x, start, top);
  const A first = A(sqrt(X(std::numbers::pi) / (x + x))) * (current / sum);
  const A tail = (-square + V(0.25)) * (next / current);
  return {first, first * (mu + x + V(0.5) - tail) * V(0.5), plain(first) * (plain(tail) - V(0.5))};
}

// The pair by either method: beyond kKSeriesTo it carries the factor e^x.
template <typename A, typename X>
EXT_INLINE KPair<A> k_pair(const A& mu, const X& x, const Extended<A>& log_half_x,
                           Condition<A> active) {
  using V = Plain<A>;
  const auto near = plain(x) <= V(kKSeriesTo);
  KPair<A> pair{A(0), A(0), V(0)};
  if (any(active && !near)) {
    pair = k_recurrence(mu, x, active && !near);
  }
  if (any(active && near)) {
    const KPair<A> series = k_series(mu, A(x), log_half_x);
    pair = {select(near, series.first, pair.first), select(near, series.second, pair.second),
            select(near, series.drift, pair.drift)};
  }
  return pair;
}

// The exponent that turns a pair, raised by `steps` orders, into K or e^x K. Each order carries
// one more factor of x / 2.
template <typename A>
EXT_INLINE Extended<A> k_exponent(Plain<A> steps, const BesselArgument<A>& at, bool scaled) {
  const auto near = plain(at.x) <= Plain<A>(kKSeriesTo);
  const A shift = scaled ? select(near, at.x, A(0)) : select(near, A(0), -at.x);
  return A(-steps) * log_of_half(at) + shift;
}

template <typename A>
EXT_INLINE Scaled<A> k_by_temme(const A& v, const BesselArgument<A>& at, Condition<A> active,
                                bool scaled) {
  using V = Plain<A>;
  const V steps = select(active, round(plain(v)), V(0));
  const A mu = v - steps;
  const KPair<A> pair = k_pair(mu, at.x, log_of_half(at), active);
  const A quarter = at.x * at.x * V(0.25);
  A result = pair.first, previous = pair.first, current = pair.second;
  for (int j = 1; any(steps >= V(j)); ++j) {
    result = select(steps == V(j), current, result);
    const A next = fma(mu + V(j), current, quarter * previous);
    previous = current, current = next;
  }
  return {k_exponent(steps, at, scaled), result};
}

// The same with its gradient. Only mu moves. The derivative in x comes from D = x (K + K'), which
// is small beside x K for a large x, so it has a recurrence of its own. By DLMF 10.29.1
// and 10.29.2,
//   D_(v + 1) = v K_v - D_v - (v + 1) K_(v + 1) = D_(v - 1) + (2 v / x) (D_v - K_v).
template <typename V>
EXT_OUTLINE LogGradient<V> k_by_temme_gradient(const V& v, const BesselArgument<V>& at,
                                               Condition<V> active, BesselForm form, bool in_v) {
  using A = Dual<V>;
  const V steps = select(active, round(v), V(0));
  const V mu = v - steps;
  KPair<A> pair;
  if (in_v) {
    pair = k_pair(A(mu, V(1)), at.x, constant<A>(log_of_half(at)), active);
  } else {
    const KPair<V> still = k_pair(mu, at.x, log_of_half(at), active);
    pair = {A(still.first), A(still.second), still.drift};
  }

  struct Rung {
    V k, slope, drift;
  };
  Rung previous{pair.first.value, pair.first.slope, pair.drift};
  Rung current{
      pair.second.value, pair.second.slope,
      fma(at.x * V(0.5), fma(mu, previous.k, -previous.drift), -(mu + V(1)) * pair.second.value)};
  Rung result = previous;
  const V quarter = at.x * at.x * V(0.25);
  for (int j = 1; any(steps >= V(j)); ++j) {
    const auto arrived = steps == V(j);
    result = {select(arrived, current.k, result.k), select(arrived, current.slope, result.slope),
              select(arrived, current.drift, result.drift)};
    const V order = mu + V(j);
    const Rung next{fma(order, current.k, quarter * previous.k),
                    fma(order, current.slope, fma(quarter, previous.slope, current.k)),
                    fma(order, current.drift - current.k, quarter * previous.drift)};
    previous = current, current = next;
  }
  const bool scaled = form == BesselForm::Scaled;
  return {{k_exponent(steps, at, scaled), result.k},
          result.slope / result.k,
          result.drift / (result.k * at.x) - V(int{!scaled})};
}

// gamma(v) (2 / x)^v / 2, for v > 0 (DLMF 10.30.2). K_v(x) differs from it by x^(2 min(v, 1)) of
// itself.
template <typename A>
EXT_INLINE Scaled<A> k_leading_term(const A& v, const BesselArgument<A>& at) {
  return {-log_leading_term(v, at), A(0.5) / v};
}

// K_v(x), or e^x K_v(x). At x = 0 it needs v > 0.
template <typename A>
EXT_OUTLINE Scaled<A> bessel_kv(const A& v, const BesselArgument<A>& at, bool scaled) {
  using V = Plain<A>;
  const auto large = within_debye(plain(v), plain(at.x));
  const Scaled<A> usual = branch(
      large, [&] { return debye(v, at, -1, scaled); },
      [&] { return k_by_temme(v, at, !large, scaled); });
  return select_rare(plain(at.x) == V(0), [&] { return k_leading_term(v, at); }, usual);
}

// K_v(x) with its gradient, for x > 0. Without `in_v`, that derivative may hold anything.
template <typename V>
EXT_OUTLINE LogGradient<V> bessel_kv_gradient(const V& v, const BesselArgument<V>& at,
                                              Condition<V> active, BesselForm form, bool in_v) {
  const auto large = within_debye(v, at.x);
  const auto small = active && !large;
  return select_rare(
      active && large, [&] { return debye_gradient(v, at.x, -1, form); },
      any(small) ? k_by_temme_gradient(v, at, small, form, in_v) : LogGradient<V>());
}

}  // namespace ext::math::inline EXT_TARGET::detail
