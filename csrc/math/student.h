// Student's t distribution. Its two tails together hold I_x(a, 1/2), with a = df / 2 and
// x = 1 / (1 + t^2 / df).
#pragma once

#include "math/incomplete_beta.h"

namespace ext::math::inline EXT_TARGET {

// A point t, with a log|t| that holds where t overflows or underflows.
template <typename A>
struct LinePoint {
  A x;
  Extended<A> log_size;
};

namespace detail {

// For a small t^2 / df, the effects of df through a and through x cancel by a factor of df. From
// 200 on, that would cost a derivative more than 8 bits, and an expansion takes over. Up to t^2 /
// df = 0.6, its variable is under 0.47 in a series of radius 2 pi, so 9 even terms leave 5e-21.
constexpr double kNearlyNormalFrom = 200;
constexpr double kNearlyNormalReach = 0.6;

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

template <typename V>
EXT_INLINE auto is_nearly_normal(V df, V t) {
  return df >= V(kNearlyNormalFrom) && t * t < V(kNearlyNormalReach) * df;
}

// The mass beyond t. `both_tails(a)` is the Tail of the beta distribution.
template <typename A, typename BothTails>
EXT_INLINE Tail<A> student_tail(const A& df, const A& t, BothTails both_tails) {
  using V = Plain<A>;
  const auto nearly_normal = is_nearly_normal(plain(df), plain(t));
  const auto by_beta = [&] {
    const Tail<A> both = both_tails(select(nearly_normal, A(1), df * V(0.5)));
    const auto from_center = [&] { return Scaled<A>(-unscaled(both.mass) + V(1)); };
    return select_rare(!both.is_lower, from_center, both.mass).times(A(0.5));
  };
  return {
      branch(nearly_normal, [&] { return nearly_normal_tail(df, t); }, by_beta), plain(t) < V(0)};
}

// x^(a + 1/2) gamma(a + 1/2) / (gamma(a) sqrt(2 pi a)), for a finite df > 0. By Stirling's formula,
// the ratio of gamma(z + 1/2) to gamma(z) sqrt(z) is a deviance and two of its errors.
template <typename A>
EXT_OUTLINE Scaled<A> student_density(const A& df, const A& t, const Extended<A>& log_x) {
  using V = Plain<A>;
  const A a = df * V(0.5);
  const Extended<A> log_power = branch(
      plain(t) * plain(t) < plain(df), [&] { return -student_exponent(df, t); },
      [&] { return a * log_x; });
  // Four steps make a small a fit for Stirling's series. Their product goes into the factor, with
  // (a + 1) (a + 2) = a (a + 3) + 2, and likewise from a + 1/2.
  static_assert(kStirlingFrom <= 4);
  const auto small = plain(a) < V(kStirlingFrom);
  const A z = a + select(small, V(4), V(0));
  const auto steps = [&] {
    const A below = (a + V(0.5)) * (a + V(3.5));
    return sqrt(a * z) * (a + V(3)) * (a * (a + V(3)) + V(2)) / (below * (below + V(2)));
  };
  const A log_norm =
      stirling_error(z + V(0.5)) - stirling_error(z) - deviance_ratio(z, A(0.5)) / z * V(0.25);
  return {log_power + A(0.5) * log_x + log_norm,
          select_rare(small, steps, A(1)) * V(kOneOverSqrt2Pi)};
}

}  // namespace detail

// With df degrees of freedom, as distribution.h takes it.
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

  // At 2^900 the distribution is the normal one to the last bit, and at 2^-1000 it is 1/2 at every
  // finite t. Between them, df and its reciprocal have room for a factor.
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
  static EXT_OUTLINE Tail<A> tail(const Parameters<A>& df, const Point<A>& at, double tolerance) {
    return detail::student_tail(df[0], at.x, [&](const A& a) {
      const UnitPoint<A> point = from_logit(detail::student_logit(df[0], at));
      return beta_tail(a, A(0.5), point, beta_kernel(a, A(0.5), point), tolerance);
    });
  }

  template <typename A>
  static EXT_INLINE Scaled<A> density(const Parameters<A>& df, const Point<A>& at) {
    return detail::student_density(df[0], at.x, from_logit(detail::student_logit(df[0], at)).log_x);
  }

  // The beta distribution's kernel is |t| times the density. x moves with df, which adds gap / df
  // to the slope of its exponent.
  template <typename V>
  static EXT_INLINE TailAndDensity<Dual<V>> tail_and_density(const Parameters<Dual<V>>& parameters,
                                                             const Point<V>& at, unsigned wanted,
                                                             double tolerance) {
    using A = Dual<V>;
    const A& df = parameters[0];
    UnitPoint<A> point;
    Scaled<V> density(0);
    if (wanted >> 1 || any(!detail::is_nearly_normal(df.value, at.x))) {
      point = from_logit(detail::student_logit(df, moved<A>(at, Fixed())));
      density = detail::student_density(df.value, at.x, plain(point.log_x));
    }
    const auto both_tails = [&](const A& a) {
      const auto a_is_less = a.value <= V(0.5);
      const A less = select(a_is_less, a, A(0.5));
      const Extended<V> exponent =
          density.exponent + at.log_size + log_extended(density.factor / less.value);
      const V gap = beta_gap(a, A(0.5), point).value;
      const V in_a = beta_kernel_slope(a.value, V(0.5), point.x.value, point.y.value,
                                       point.log_x.hi.value, gap, a_is_less);
      const V slope = fma(a.slope, in_a, gap * (df.slope / df.value));
      const Scaled<A> kernel{{{exponent.hi, slope}, exponent.lo}, less};
      // The slope of the fraction cancels against the kernel's by a factor of up to df.
      const double finer = at_least(tolerance / detail::kNearlyNormalFrom, kFullPrecision);
      return beta_tail(a, A(0.5), point, kernel, finer);
    };
    return {detail::student_tail(df, A(at.x), both_tails), density};
  }

  // -(df + 1) t / (df + t^2)
  template <typename V>
  static EXT_OUTLINE_ON_CPU Scaled<V> log_slope(const Parameters<V>& df, const Point<V>& at) {
    const Extended<V> log_x = from_logit(detail::student_logit(df[0], at)).log_x;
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
