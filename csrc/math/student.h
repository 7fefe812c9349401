// Student's t distribution. Its two tails together hold I_x(a, 1/2), with a = df / 2 and
// x = 1 / (1 + t^2 / df).
#pragma once

#include "math/incomplete_beta.h"

namespace ext::math::inline EXT_TARGET {

// For a large df and a small t^2 / df, the effects of df through a and through x all but cancel.
constexpr double kNearlyNormalFrom = 200;
constexpr double kNearlyNormalReach = 0.6;

template <typename A>
struct LinePoint {
  A x;
  Extended<A> log_size;
};

// log(df / t^2), the logit of the beta distribution's x.
template <typename A>
EXT_INLINE Extended<A> student_logit(const A& df, const LinePoint<A>& at) {
  const Extended<A> logit = log_extended(df) - (at.log_size + at.log_size);
  return {logit.rounded(), two_sum(plain(logit.hi), logit.lo).lo};
}

// (df / 2) log(1 + t^2 / df) for t^2 < df, as t^2 / 2 less a term that falls with df.
template <typename A>
EXT_INLINE Extended<A> student_exponent(const A& df, const A& t) {
  const A square = t * t;
  const Extended<A> half_square = (t * Plain<A>(0.5)) * Extended<A>(t);
  return half_square - square / df * deviance_ratio(df, square) * half_square.hi;
}

// One tail. With w = log(1 + t^2 / df) and T = a - 1/4, I is an integral from w on of
// e^(-T s) s^(-1/2) (sinh(s / 2) / (s / 2))^(-1/2). The last factor is expanded, as in DiDonato and
// Morris, 1992, and the total mass gives the norm.
template <typename A>
EXT_OUTLINE Scaled<A> nearly_normal_tail(const A& df, const A& t) {
  using V = Plain<A>;
  constexpr int kTerms = 9;
  constexpr auto kSeries = [] {
    std::array<double, kTerms> sinh{1}, power{1};
    for (int n = 1; n < kTerms; ++n) {
      sinh[n] = sinh[n - 1] / (8 * n * (2 * n + 1));
      for (int k = 1; k <= n; ++k) {
        power[n] += (0.5 * k - n) * sinh[k] * power[n - k] / n;
      }
    }
    return power;
  }();

  const A square = t * t;
  const A ratio = square / df;
  const A damping = -(ratio * deviance_ratio(df, square)) + V(1);
  const A w = ratio * damping;
  const A z = sqrt((A(-0.25) / df + V(0.5)) * damping) * (t * copysign(V(1), plain(t)));
  const A step = A(2) / (df - V(0.5));
  A moment(1), remainder(0), w_power(1), norm(1), sum(0);
  EXT_KEEP_LOOP
  for (int k = 0; k < 2 * (kTerms - 1); ++k) {
    moment = moment * step * V(k + 0.5);
    remainder = (remainder * V(k + 0.5) + w_power) * step;
    w_power = w_power * w;
    if (k % 2 == 1) {
      norm = norm + moment * V(kSeries[k / 2 + 1]);
      sum = sum + remainder * V(kSeries[k / 2 + 1]);
    }
  }
  return corrected_normal_tail(student_exponent(df, t) - w * V(0.25), z,
                               z * sum / norm * V(0.5 * std::numbers::inv_sqrtpi));
}

struct StudentDistribution {
  template <typename A>
  using Parameters = std::array<A, 1>;
  template <typename A>
  using Point = LinePoint<A>;
  static constexpr double kHighest = Limits<double>::infinity();
  static constexpr double kLowest = -kHighest;

  template <typename V>
  static EXT_INLINE Point<V> locate(V t) {
    return {t, log_extended(abs(t))};
  }

  template <typename A, typename V, typename Motion>
  static EXT_INLINE Point<A> moved(const Point<V>& at, const Motion& motion) {
    return {motion.template coordinate<A>(at.x, V(1)),
            motion.template logarithm<A>(at.log_size, copysign(V(1), at.x))};
  }

  template <typename V>
  static EXT_INLINE auto holds(V t) {
    return !isnan(t);
  }

  template <typename V>
  static EXT_INLINE auto is_regular(const Parameters<V>& df) {
    return df[0] > V(0);
  }

  template <typename V>
  static EXT_INLINE V atom(const Parameters<V>&) {
    return nan<V>();
  }

  template <typename V>
  static EXT_INLINE V on_atom(V) {
    return nan<V>();
  }

  // An infinite df gives the normal distribution.
  template <typename V>
  static EXT_INLINE Parameters<V> bounded(const Parameters<V>& df) {
    return {clamp(df[0], V(0x1p-1000), V(0x1p900))};
  }

  template <typename V>
  static EXT_INLINE auto is_distorted(const Parameters<V>& df) {
    return df[0] < V(0x1p-1000);
  }

  // Out there, |t| is a multiple of the tail's mass to the power -1 / df.
  template <typename V>
  static EXT_INLINE V at_infinity(Orders<2> orders, const Parameters<V>& df, V t) {
    const V in_p = orders.in[1] == 1 ? abs(t) : t;
    return orders.in[0] == 0 ? in_p
                             : select(is_finite(df[0]), orders.in[0] == 1 ? -in_p : in_p, V(0));
  }

  template <typename A>
  static EXT_OUTLINE Tail<A> tail(const Parameters<A>& parameters, const Point<A>& at,
                                  double tolerance) {
    using V = Plain<A>;
    const A& df = parameters[0];
    const V t = plain(at.x);
    const auto nearly_normal =
        plain(df) >= V(kNearlyNormalFrom) && t * t < V(kNearlyNormalReach) * plain(df);
    const auto by_beta = [&] {
      const A a = select(nearly_normal, A(1), df * V(0.5));
      const UnitPoint<A> point = from_logit(student_logit(df, at));
      const Tail<A> both = beta_tail(a, A(0.5), point, beta_kernel(a, A(0.5), point), tolerance);
      const auto from_center = [&] { return Scaled<A>(-unscaled(both.mass) + V(1)); };
      return unless(!both.is_lower, from_center, both.mass).times(A(0.5));
    };
    return {branch(nearly_normal, [&] { return nearly_normal_tail(df, at.x); }, by_beta), t < V(0)};
  }

  template <typename A>
  static EXT_OUTLINE Scaled<A> density(const Parameters<A>& parameters, const Point<A>& at) {
    using V = Plain<A>;
    const A& df = parameters[0];
    const A a = df * V(0.5);
    const Extended<A> log_x = from_logit(student_logit(df, at)).log_x;
    const Extended<A> log_power = branch(
        plain(at.x) * plain(at.x) < plain(df), [&] { return -student_exponent(df, at.x); },
        [&] { return a * log_x; });
    const Extended<A> log_norm = branch(
        plain(a) < V(kLargeParameter),
        [&] { return log_rising(a, A(0.5)) - A(0.5) * log_extended(a); },
        [&] { return log_rising_excess(a, A(0.5)); });
    return {log_power + A(0.5) * log_x + log_norm, A(kOneOverSqrt2Pi)};
  }

  // -(df + 1) t / (df + t^2)
  template <typename V>
  static EXT_INLINE Scaled<V> log_slope(const Parameters<V>& df, const Point<V>& at) {
    const Extended<V> log_x = from_logit(student_logit(df[0], at)).log_x;
    return {at.log_size + log_x, copysign(V(1) + V(1) / df[0], -at.x)};
  }

  template <typename V>
  static EXT_INLINE Point<V> solve(const Parameters<V>& df, V p, V q) {
    const V tails = V(2) * at_most(p, q);
    const Extended<V> logit = beta_quantile_logit(V(0.5) * df[0], V(0.5), {tails, V(1) - tails});
    const Extended<V> log_size =
        select(abs(logit.hi) < V(kLogOfInfinity), V(0.5) * (log_extended(df[0]) - logit), -logit);
    return {copysign(unscaled(Scaled<V>{log_size, V(1)}), p - q), log_size};
  }
};

}  // namespace ext::math::inline EXT_TARGET
