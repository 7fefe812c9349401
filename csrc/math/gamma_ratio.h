// Pochhammer's symbol gamma(a + m) / gamma(a), in double. As a difference of lgamma its logarithm
// would cancel, so Stirling's series is subtracted term by term.
#pragma once

#include "math/deviance.h"
#include "numeric/partial.h"

namespace ext::math::inline EXT_TARGET {

// From here on, eight terms of Stirling's series (DLMF 5.11.1) serve for its derivatives too: the
// ninth is under 6e-18 in the value and in the first two.
constexpr double kLargeParameter = 10;

namespace detail {

// stirling_error(a + m) - stirling_error(a), by a divided difference that keeps a small m's digits.
// For a large a and m >= 0.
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

}  // namespace detail

// lgamma(a + m) - lgamma(a), for a finite a > 0 and m >= 0.
template <typename A>
EXT_OUTLINE Extended<A> log_rising(const A& a, const A& m) {
  using V = Plain<A>;
  const auto small = plain(a) < V(kLargeParameter);
  const auto by_difference = [&] {
    const A sum = a + m;
    const auto raised = plain(sum) < V(1);
    return log_extended(a) -
           select_rare(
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
    return m * log_extended(raised) + detail::log_rising_excess(raised, m) -
           select_rare(small, steps, Extended<A>(0));
  };
  // The difference would lose a small m's digits, unless a is smaller by far. There the logarithm
  // of m / a dominates it, and the product of the steps could overflow.
  return branch(small && (plain(m) >= V(1) || plain(m) > plain(a) * V(1 / kNegligible)),
                by_difference, by_stirling);
}

// digamma(a + m + 1) - digamma(a + 1) - log(1 + m / z), with z = a + kLargeParameter, for a >= 0
// and m >= 0. It is the steps m / ((a + k) (a + m + k)) up to z, and then a divided difference of
// log(z) - digamma(z) (DLMF 5.11.2). Each is positive and has the factor m, so nothing cancels.
template <typename V>
EXT_INLINE V digamma_change_remainder(V a, V m) {
  // Each factor is in units of its size at k = 1, so that their product stays in range.
  const V own = V(1) / (a + V(1));
  const V other = V(1) / (a + m + V(1));
  const V linear = own + other;
  const V quadratic = own * other;
  V numerator(1), denominator(1);
  EXT_KEEP_LOOP
  for (int k = 1; k + 1 < kLargeParameter; ++k) {
    const V factor = fma(fma(quadratic, V(k), linear), V(k), V(1));
    numerator = fma(numerator, factor, denominator);
    denominator = denominator * factor;
  }

  // B(2k) / 2k
  const double series[] = {1 / 12.0,  -1 / 120.0,     1 / 252.0, -1 / 240.0,
                           1 / 132.0, -691 / 32760.0, 1 / 12.0,  -3617 / 8160.0};
  const V t = V(1) / (a + V(kLargeParameter));
  const V u = V(1) / (a + m + V(kLargeParameter));
  V at_u(series[7]), difference(series[7]);
  for (int k = 6; k >= 0; --k) {
    at_u = fma(at_u, u * u, V(series[k]));
    difference = fma(difference, t * t, at_u);
  }
  return fma(m * other * own, numerator / denominator, m * u * t * fma(t + u, difference, V(0.5)));
}

// digamma(a + m) - digamma(a), for a finite a > 0 and m >= 0.
template <typename V>
EXT_OUTLINE V digamma_change(V a, V m) {
  // The first step is m / (a (a + m)). A subnormal share would lose digits that it has.
  const V share = m / (a + m);
  const auto faint = share < V(Limits<V>::min());
  const V step = select(faint, m, share) / select(faint && m > V(0), a * a, a);
  return step + (log1p_finite(m / (a + V(kLargeParameter))) + digamma_change_remainder(a, m));
}

// The first derivatives of log_rising are closed forms. Where m is negligible beside a huge a, that
// in a is m / a, which may underflow unless the slope of a comes first.
template <typename V, int N>
  requires std::same_as<V, Plain<V>>
EXT_OUTLINE Extended<Dual<V, N>> log_rising(const Dual<V, N>& a, const Dual<V, N>& m) {
  const Extended<V> value = log_rising(a.value, m.value);
  const auto faint = at_least(m.value, V(1)) < a.value * V(kNegligible);
  const V in_a = digamma_change(a.value, m.value);
  const V in_m = shared_digamma(a.value + m.value);
  Dual<V, N> moving(value.hi);
  for (int k = 0; k < N; ++k) {
    // For subnormal arguments a derivative overflows, which must not reach the other directions.
    const V by_a = select(faint, a[k] / a.value * m.value, a[k] * in_a);
    moving[k] = select(a[k] == V(0), V(0), by_a) + select(m[k] == V(0), V(0), m[k] * in_m);
  }
  return {moving, value.lo};
}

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

namespace detail {

// log|sin(pi x) / pi| or its first or second derivative, at the distance r from an integer.
template <typename V>
EXT_OUTLINE V log_sine(int order, V r) {
  if (order == 0) {
    return log(abs(sinpi_over_pi(r)));
  }
  return order == 1 ? select(r == V(0), nan<V>(), pi_cot_pi(r)) : -pi_csc_pi_squared(r);
}

}  // namespace detail

// lgamma or its first or second derivative, at a + m. From -1/2 down it is reflected here, so that
// the rounding of the sum does not move it against the poles.
template <typename V>
EXT_OUTLINE V lgamma_at(int order, V a, V m = V(-0.0)) {
  const auto reflected = a + m < V(-0.5) && a + m > -infinity<V>();
  const V x = select(reflected, V(1) - (a + m), a + m);
  const V direct = order == 0 ? lgamma(x) : (order == 1 ? shared_digamma(x) : trigamma(x));
  const auto by_reflection = [&] {
    return (order == 1 ? direct : -direct) - detail::log_sine(order, fraction_of_sum(a, m));
  };
  return select_rare(reflected, by_reflection, direct);
}

// log|sin(pi (a + m)) / sin(pi a)|, which is 0 for a whole m even at a pole. The ratio is
// 1 + cot(pi a) sin(pi m) - 2 sin(pi m / 2)^2. Within 1/2 of 1, a difference of logarithms would
// cancel.
template <typename V>
EXT_OUTLINE V log_sine_ratio(V a, V m) {
  const V r = m - round(m);
  const V half_sine = V(std::numbers::pi) * sinpi_over_pi(V(0.5) * r);
  const V excess = fma(pi_cot_pi(a), sinpi_over_pi(r), V(-2) * half_sine * half_sine);
  const V difference =
      detail::log_sine(0, fraction_of_sum(a, m)) - detail::log_sine(0, a - round(a));
  return select(r == V(0), r, select(abs(excess) < V(0.5), log1p(excess), difference));
}

namespace detail {

// The first or second derivative of log_sine_ratio in a. The sums of cotangents are written as
// products: cot(x) +- cot(y) = sin(y +- x) / (sin(x) sin(y)).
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

}  // namespace detail

// log|gamma(a + m) / gamma(a)|, for any a and m. Ends on either side of zero lie far enough apart
// for a plain difference.
template <typename V>
EXT_OUTLINE Extended<V> log_poch(V a, V m) {
  const detail::Reflection<V> reflection(a, m);
  const Extended<V> rising = log_rising(reflection.start, abs(m));
  const Extended<V> direct = select(m < V(0), -rising, rising);
  const Extended<V> usual =
      select_rare(reflection.applies, [&] { return direct - log_sine_ratio(a, m); }, direct);
  const auto apart = [&] {
    const V at_infinity = select(m == V(0), m, select(m > -infinity<V>(), m * a, nan<V>()));
    const V difference =
        select(a == infinity<V>(), at_infinity, lgamma_at(0, a, m) - lgamma_at(0, a));
    return Extended<V>(select(a == -infinity<V>() || m == -infinity<V>(), nan<V>(), difference));
  };
  return select_rare(!reflection.same_side, apart, usual);
}

// The first or second derivative of log_poch in a: a difference of digamma or of trigamma.
template <typename V>
EXT_OUTLINE V log_poch_in_a(int order, V a, V m) {
  const detail::Reflection<V> reflection(a, m);
  const V start = select(reflection.same_side, reflection.start, a);
  const V step = select(reflection.same_side, abs(m), m);
  const auto by_series = [&] {
    using A = Dual<Dual<V>>;
    return order == 1 ? digamma_change(start, step)
                      : highest(log_rising(variable<A>(start, V(1), V(1)), A(step)).hi);
  };
  // From a step of 2^-6 of its start, a plain difference of trigamma loses at most 6 bits.
  const auto cancels = reflection.same_side && step < V(0x1p-6) * start;
  const V change = branch(order == 1 ? reflection.same_side : cancels, by_series,
                          [&] { return lgamma_at(order, start, step) - lgamma_at(order, start); });
  const V direct = select(reflection.same_side && m < V(0), -change, change);
  const auto reflected = [&] {
    return (order == 1 ? -direct : direct) - detail::log_sine_ratio_in_a(order, a, m);
  };
  const V result = select_rare(reflection.applies && reflection.same_side, reflected, direct);
  // A dual number forms 1 / a^2 before m multiplies it.
  const auto lost = order == 2 ? cancels && beyond_second_order(start) : V(0) < V(0);
  return select(a == infinity<V>() && is_finite(m), V(0), select(lost, nan<V>(), result));
}

// A first or second derivative of log_poch. Once one is in m, only lgamma(a + m) remains.
template <typename V>
EXT_INLINE V log_poch_partial(Orders<2> orders, V a, V m) {
  return orders.in[1] == 0 ? log_poch_in_a(orders.in[0], a, m) : lgamma_at(orders.total(), a, m);
}

}  // namespace ext::math::inline EXT_TARGET
