// Quotients of gamma functions, in double: Pochhammer's symbol and the beta function. As
// differences of lgamma their logarithms would cancel, so Stirling's series is subtracted term by
// term.
#pragma once

#include "math/deviance.h"
#include "math/partial.h"

namespace ext::math {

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

// The same for either sign of m, where a + m > 0.
template <typename A>
EXT_INLINE Extended<A> log_gamma_change(const A& a, Plain<A> m) {
  const auto falls = m < Plain<A>(0);
  const Extended<A> change = log_rising(select(falls, a + m, a), A(abs(m)));
  return select(falls, -change, change);
}

// Below zero, gamma(a + m) / gamma(a) = sin(pi a) gamma(1 - a) / (sin(pi (a + m)) gamma(1 - a -
// m)).
template <typename V>
struct Reflection {
  Condition<V> applies;
  Condition<V> same_side;
  V a;
  V m;

  EXT_INLINE Reflection(V given_a, V given_m)
      : applies(given_a <= V(0) && given_a + given_m <= V(0)),
        same_side((applies || (given_a > V(0) && given_a + given_m > V(0))) &&
                  abs(given_a) < infinity<V>() && abs(given_m) < infinity<V>()),
        a(select(applies, V(1) - given_a, given_a)),
        m(select(applies, -given_m, given_m)) {}
};

// The distance of a + m from the nearest integer, even where the sum cannot hold it.
template <typename V>
EXT_INLINE V fraction_of_sum(V a, V m) {
  const auto [hi, lo] = two_sum(a - round(a), m - round(m));
  return (hi - round(hi)) + lo;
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
EXT_INLINE V log_sine_ratio(V a, V m) {
  const V r = m - round(m);
  const V half_sine = V(std::numbers::pi) * sinpi_over_pi(V(0.5) * r);
  const V excess = fma(pi_cot_pi(a), sinpi_over_pi(r), V(-2) * half_sine * half_sine);
  const V difference = log_sine(0, fraction_of_sum(a, m)) - log_sine(0, a - round(a));
  return select(r == V(0), r, select(abs(excess) < V(0.5), log1p(excess), difference));
}

// log|gamma(a + m) / gamma(a)|
template <typename V>
EXT_OUTLINE Extended<V> log_poch(V a, V m) {
  const Reflection<V> reflection(a, m);
  const Extended<V> direct = log_gamma_change(reflection.a, reflection.m);
  const Extended<V> usual =
      unless(reflection.applies, [&] { return -direct - log_sine_ratio(a, m); }, direct);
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
  // Unless m is small beside a, the plain difference loses little.
  const auto cancels = reflection.same_side &&
                       (abs(m) < V(0x1p-6) * abs(a) || (reflection.applies && is_integer(m)));
  const auto by_dual = [&] {
    const V direct = with_dual_of_order<V>(order, [&]<typename A>(A) {
      return highest(log_gamma_change(variable<A>(reflection.a, V(1), V(1)), reflection.m).hi);
    });
    const auto reflected = [&] {
      const V sines = log_sine(order, a - round(a)) - log_sine(order, fraction_of_sum(a, m));
      return select(is_integer(m), V(0), sines) + (order == 1 ? direct : -direct);
    };
    return unless(reflection.applies, reflected, direct);
  };
  const V result =
      branch(cancels, by_dual, [&] { return lgamma_at(order, a, m) - lgamma_at(order, a); });
  return select(a == infinity<V>() && abs(m) < infinity<V>(), V(0), result);
}

template <typename V>
EXT_INLINE V log_poch_partial(Orders<2> orders, V a, V m) {
  return orders.in[1] == 0 ? log_poch_in_a(orders.in[0], a, m) : lgamma_at(orders.total(), a, m);
}

// log|B(a, b)|
template <typename V>
EXT_OUTLINE Extended<V> log_beta(V a, V b) {
  const auto a_is_less = abs(a) < abs(b);
  const V less = select(a_is_less, a, b);
  const V more = select(a_is_less, b, a);
  const auto by_stirling = [&] {
    const Extended<V> growth = log_of_sum(V(1), less / more);
    const Extended<V> log_more = log_extended(more);
    const V errors = stirling_error(less) + stirling_error(more) - stirling_error(less + more);
    return (less - V(0.5)) * (log_extended(less) - log_more - growth) - more * growth +
           fma(V(-0.5), log_more.hi, errors + V(kHalfLog2Pi));
  };
  const Extended<V> usual = branch(less >= V(kLargeParameter) && more > V(0), by_stirling,
                                   [&] { return -log_poch(more, less) + lgamma(less); });
  return select(more == infinity<V>() && less > V(0), Extended<V>(-infinity<V>()), usual);
}

template <typename V>
EXT_INLINE Scaled<V> beta(V a, V b) {
  const Extended<V> logarithm = log_beta(a, b);
  const auto with_signs = [&] {
    const auto sign = [](V x) { return select(x < V(0), parity_sign(floor(x)), V(1)); };
    const auto [sum, error] = two_sum(a, b);
    const V sum_sign =
        sign(sum) * select(sum < V(0) && is_integer(sum), parity_sign(floor(error)), V(1));
    // The function changes sign across a pole, and only a zero tells the side.
    const V at_zero = copysign(V(1), select(a == V(0), a, b));
    const V at_pole = select(a == V(0) || b == V(0), at_zero, nan<V>());
    return select(logarithm.hi == infinity<V>(), at_pole, sign(a) * sign(b) * sum_sign);
  };
  return {logarithm, unless(a <= V(0) || b <= V(0), with_signs, V(1))};
}

template <typename V>
EXT_INLINE V log_beta_partial(Orders<2> orders, V a, V b) {
  if (orders.first() != orders.second()) {
    return -lgamma_at(2, a, b);
  }
  const bool in_a = orders.first() == 0;
  return -log_poch_in_a(orders.total(), in_a ? a : b, in_a ? b : a);
}

template <typename V>
EXT_INLINE V beta_partial(Orders<2> orders, V a, V b) {
  V factor = log_beta_partial(orders, a, b);
  if (orders.total() == 2) {
    const auto slope = [&](int i) { return log_beta_partial({{i == 0, i == 1}}, a, b); };
    factor = fma(slope(orders.first()), slope(orders.second()), factor);
  }
  return value_of(beta(a, b).times(factor));
}

}  // namespace ext::math
