// Pochhammer's symbol gamma(a + m) / gamma(a), in double. As a difference of lgamma its logarithm
// would cancel, so Stirling's series is subtracted term by term.
#pragma once

#include "math/deviance.h"
#include "numeric/partial.h"

namespace ext::math::inline EXT_TARGET {

// From here on, a parameter is large enough for Stirling's series and its derivatives.
constexpr double kLargeParameter = 10;

// stirling_error(a + m) - stirling_error(a), by a divided difference that keeps a small m's digits.
template <typename A>
EXT_INLINE A stirling_error_change(const A& a, const A& m) {
  using V = Plain<A>;
  // B(2k) / (2k (2k - 1))
  const double series[] = {1 / 12.0,   -1 / 360.0,      1 / 1260.0, -1 / 1680.0,
                           1 / 1188.0, -691 / 360360.0, 1 / 156.0,  -3617 / 122400.0};
  const A t = A(1) / a;
  const A u = A(1) / (a + m);
  const A t_squared = t * t;
  const A u_squared = u * u;
  A at_u(series[7]), difference(0);
  EXT_KEEP_LOOP
  for (int k = 6; k >= 0; --k) {
    difference = fma(difference, t_squared, at_u);
    at_u = at_u * u_squared + V(series[k]);
  }
  return -(m * u * t) * fma(t * (t + u), difference, at_u);
}

// log(gamma(a + m) / (gamma(a) a^m)), for a large a and m >= 0.
template <typename A>
EXT_OUTLINE Extended<A> log_rising_excess(const A& a, const A& m) {
  const Extended<A> growth = log_of_sum(A(1), m / a);
  return (m - Plain<A>(0.5)) * growth - deviance(a, Extended<A>(m), [&] { return growth; }) +
         stirling_error_change(a, m);
}

// lgamma(a + m) - lgamma(a), for a finite a > 0 and m >= 0.
template <typename A>
EXT_OUTLINE Extended<A> log_rising(const A& a, const A& m) {
  using V = Plain<A>;
  const auto small = plain(a) < V(kLargeParameter);
  const auto by_difference = [&] {
    const A sum = a + m;
    const auto raised = plain(sum) < V(1);
    return log_extended(a) -
           unless(
               raised, [&] { return log_extended(sum); }, Extended<A>(0)) +
           (lgamma1p(sum - select(raised, V(0), V(1))) - lgamma1p(a));
  };
  // The logarithm of the product of (a + k + m) / (a + k), over the steps that make a large.
  const auto steps = [&] {
    A excess(0), denominator(1);
    EXT_KEEP_LOOP
    for (int k = 0; k < kLargeParameter; ++k) {
      const A base = a + V(k);
      excess = fma(excess, base + m, m * denominator);
      denominator = denominator * base;
    }
    return log_of_sum(A(1), excess / denominator);
  };
  const auto by_stirling = [&] {
    const A raised = a + select(small, V(kLargeParameter), V(0));
    return m * log_extended(raised) + log_rising_excess(raised, m) -
           unless(small, steps, Extended<A>(0));
  };
  return branch(small && (plain(m) >= V(1) || plain(m) > plain(a) * V(0x1p60)), by_difference,
                by_stirling);
}

// a and a + m as the ends of an interval above zero, unless they lie apart. Among the poles,
// gamma(a + m) / gamma(a) = sin(pi a) gamma(1 - a) / (sin(pi (a + m)) gamma(1 - a - m)).
template <typename V>
struct Reflection {
  Condition<V> applies;
  Condition<V> same_side;
  V start;  // formed from the end nearer zero, so that the other's rounding stays out of it

  EXT_INLINE Reflection(V a, V m)
      : applies(at_most(a, a + m) <= V(0) && at_least(a, a + m) < V(0.5)),
        same_side((applies || (a > V(0) && a + m > V(0))) && is_finite(a) && is_finite(m)),
        start(select(applies, V(1) - at_least(a, a + m), at_most(a, a + m))) {}
};

// The distance of a + m from the nearest integer, even where the sum cannot hold it.
template <typename V>
EXT_INLINE V fraction_of_sum(V a, V m) {
  const auto [hi, lo] = two_sum(a - round(a), m - round(m));
  return (hi - round(hi)) + lo;
}

// -1 where that integer is odd, else 1.
template <typename V>
EXT_INLINE V parity_of_sum(V a, V m) {
  const V carry = round((a - round(a)) + (m - round(m)));
  return parity_sign(round(a)) * parity_sign(round(m)) * parity_sign(carry);
}

// sin(pi (a + m)) / pi, without rounding the sum.
template <typename V>
EXT_OUTLINE V sine_of_sum(V a, V m = V(0)) {
  return sinpi_over_pi(fraction_of_sum(a, m)) * parity_of_sum(a, m);
}

// log|sin(pi x) / pi| or its first or second derivative, at the distance r from an integer.
template <typename V>
EXT_INLINE V log_sine(int order, V r) {
  if (order == 0) {
    return log(abs(sinpi_over_pi(r)));
  }
  return order == 1 ? select(r == V(0), nan<V>(), pi_cot_pi(r)) : -pi_csc_pi_squared(r);
}

// lgamma or its first or second derivative, at a + m.
template <typename V>
EXT_OUTLINE V lgamma_at(int order, V a, V m = V(-0.0)) {
  const auto reflected = a + m < V(-0.5) && a + m > -infinity<V>();
  const V x = select(reflected, V(1) - (a + m), a + m);
  const V direct = order == 0 ? lgamma(x) : (order == 1 ? digamma(x) : trigamma(x));
  const auto by_reflection = [&] {
    return (order == 1 ? direct : -direct) - log_sine(order, fraction_of_sum(a, m));
  };
  return unless(reflected, by_reflection, direct);
}

// log|sin(pi (a + m)) / sin(pi a)|, which is 0 for a whole m even at a pole.
template <typename V>
EXT_OUTLINE V log_sine_ratio(V a, V m) {
  const V r = m - round(m);
  const V half_sine = V(std::numbers::pi) * sinpi_over_pi(V(0.5) * r);
  const V excess = fma(pi_cot_pi(a), sinpi_over_pi(r), V(-2) * half_sine * half_sine);
  const V difference = log_sine(0, fraction_of_sum(a, m)) - log_sine(0, a - round(a));
  return select(r == V(0), r, select(abs(excess) < V(0.5), log1p(excess), difference));
}

// Its first or second derivative in a. The sums of cotangents are written as products:
// cot(x) +- cot(y) = sin(y +- x) / (sin(x) sin(y)).
template <typename V>
EXT_INLINE V log_sine_ratio_in_a(int order, V a, V m) {
  const V r = a - round(a);
  const V at_start = sine_of_sum(r);
  const V at_end = sine_of_sum(r, m);
  const V slope = -sine_of_sum(m) / at_start / at_end;
  const V result = order == 1 ? slope : -slope * (sine_of_sum(r + r, m) / at_start / at_end);
  // Across a pole the slope changes sign, and only a zero tells the side.
  const V at_pole = order == 1 ? select(a == V(0), V(-1) / a, nan<V>())
                               : copysign(infinity<V>(), abs(at_end) - abs(at_start));
  return select(is_integer(m), V(0), select(at_start == V(0) || at_end == V(0), at_pole, result));
}

// log|gamma(a + m) / gamma(a)|
template <typename V>
EXT_OUTLINE Extended<V> log_poch(V a, V m) {
  const Reflection<V> reflection(a, m);
  const Extended<V> rising = log_rising(reflection.start, abs(m));
  const Extended<V> direct = select(m < V(0), -rising, rising);
  const Extended<V> usual =
      unless(reflection.applies, [&] { return direct - log_sine_ratio(a, m); }, direct);
  const auto apart = [&] {
    const V at_infinity = select(m == V(0), m, select(m > -infinity<V>(), m * a, nan<V>()));
    const V difference =
        select(a == infinity<V>(), at_infinity, lgamma_at(0, a, m) - lgamma_at(0, a));
    return Extended<V>(select(a == -infinity<V>() || m == -infinity<V>(), nan<V>(), difference));
  };
  return unless(!reflection.same_side, apart, usual);
}

// The first or second derivative of log_poch in a.
template <typename V>
EXT_OUTLINE V log_poch_in_a(int order, V a, V m) {
  const Reflection<V> reflection(a, m);
  const V start = select(reflection.same_side, reflection.start, a);
  const V step = select(reflection.same_side, abs(m), m);
  const auto by_dual = [&] {
    return with_dual_of_order<V>(order, [&]<typename A>(A) {
      return highest(log_rising(variable<A>(start, V(1), V(1)), A(step)).hi);
    });
  };
  // Unless the step is small beside its start, the plain difference loses little.
  const auto cancels = reflection.same_side && step < V(0x1p-6) * start;
  const V change = branch(cancels, by_dual,
                          [&] { return lgamma_at(order, start, step) - lgamma_at(order, start); });
  const V direct = select(reflection.same_side && m < V(0), -change, change);
  const auto reflected = [&] {
    return (order == 1 ? -direct : direct) - log_sine_ratio_in_a(order, a, m);
  };
  const V result = unless(reflection.applies && reflection.same_side, reflected, direct);
  // A dual number forms 1 / a^2 before m multiplies it.
  const auto lost = order == 2 ? cancels && beyond_second_order(start) : V(0) < V(0);
  return select(a == infinity<V>() && is_finite(m), V(0), select(lost, nan<V>(), result));
}

template <typename V>
EXT_INLINE V log_poch_partial(Orders<2> orders, V a, V m) {
  return orders.in[1] == 0 ? log_poch_in_a(orders.in[0], a, m) : lgamma_at(orders.total(), a, m);
}

}  // namespace ext::math::inline EXT_TARGET
