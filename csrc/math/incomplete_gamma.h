// The gamma distribution: the regularized incomplete gamma functions P(a, x) and Q = 1 - P. The
// regions follow Gil, Segura and Temme, SIAM Journal on Scientific Computing 34 (2012).
#pragma once

#include "math/coefficients/incomplete_gamma.h"
#include "math/gamma_ratio.h"
#include "math/quantile.h"

namespace ext::math::inline EXT_TARGET {

// A point x >= 0. Its logarithm holds where x underflows.
template <typename A>
struct HalfLinePoint {
  A x;
  Extended<A> log_x;
};

namespace detail {

// Temme's expansion serves from this a on, where the first of its terms to be left out, about
// 7e-4 / a^8, is under 2e-17. Its polynomials reach from 0.6 a to 1.5 a. Outside, the terms of the
// series fall at least as 0.6^n, however large a is.
constexpr double kUniformFrom = 50;

// log(x^a e^-x / gamma(a + 1)), for a > 0 and x >= 0. For a large a the terms would cancel, and
// Stirling's formula turns them into a deviance.
template <typename A>
EXT_OUTLINE Extended<A> log_poisson(const A& a, const HalfLinePoint<A>& at) {
  using V = Plain<A>;
  const auto by_stirling = [&] {
    const Extended<A> log_a = log_extended(a);
    return -deviance(a, Extended<A>(at.x) - a, [&] { return at.log_x - log_a; }) -
           (stirling_error(a) + log_a.hi * V(0.5) + V(kHalfLog2Pi));
  };
  return branch(
      plain(a) < V(kLargeParameter), [&] { return a * at.log_x - at.x - lgamma1p(a); },
      by_stirling);
}

// Its derivative in a, log(x) - digamma(a + 1). Three steps lead to digamma(z) with z = a + 4,
// whose log(z) would cancel against log(x), so the quotient goes into one logarithm while it is in
// range.
template <typename V>
EXT_INLINE V log_poisson_slope(V a, const HalfLinePoint<V>& at) {
  static_assert(kStirlingFrom <= 4);
  const V z = a + V(4);
  const V t = V(1) / z;
  const V ratio = at.x / z;
  const auto apart = ratio < V(Limits<V>::min()) || ratio == infinity<V>();
  const V logarithm = log(select(apart, z, ratio));
  const V steps = V(1) / (a + V(3)) + V(1) / (a + V(2)) + V(1) / (a + V(1));
  return select(apart, at.log_x.hi - logarithm, logarithm) +
         fma(t, fma(-t, fitted::digamma_remainder(t * t), V(0.5)), steps);
}

// P over the Poisson term: 1 + x / (a + 1) + x^2 / ((a + 1) (a + 2)) + ... (DLMF 8.7.1), for
// x < a + 2. Several terms share a division. x may be a plain lane.
template <typename A, typename X>
EXT_OUTLINE A lower_series(const A& a, const X& x, Condition<A> active, double tolerance) {
  using V = Plain<A>;
  // A slope makes the end of a round dearer, and six terms to a round were measured to be quickest.
  constexpr int kTerms = std::same_as<A, X> ? 4 : 6;
  const V unit = V(1) / (plain(a) + V(1));  // keeps the product of a round's factors in range
  const X y = x * unit;
  return with_unit_slope<X>(a * unit, [&](A factor) {
    A term(1);
    return converge(A(1), active, tolerance, [&](int) {
      factor = factor + unit;
      A numerator(y), denominator = factor;
      X x_power = y;
      for (int i = 1; i < kTerms; ++i) {
        factor = factor + unit;
        x_power = x_power * y;
        numerator = fma(numerator, factor, x_power);
        denominator = denominator * factor;
      }
      const A share = term / denominator;
      term = share * x_power;
      return share * numerator;
    });
  });
}

// Q over a times the Poisson term, for x >= a: Legendre's fraction
// 1 / (x + 1 - a - 1 (1 - a) / (x + 3 - a - ...)) (the even part of DLMF 8.9.2). It is summed as
// continued_fraction does, but two levels to a round.
template <typename A, typename X>
EXT_OUTLINE A upper_fraction(const A& a, const X& x, Condition<A> active, double tolerance) {
  using V = Plain<A>;
  const A gap = x - a;
  A ratio = reciprocal(gap + V(1));  // of successive denominators
  A change = ratio;
  return converge(change, active, tolerance, [&](int round) {
    const double n = 2 * round + 1;
    const A first = V(n) * (V(n) - a) * ratio;
    const A second = V(n + 1) * (V(n + 1) - a);
    const A middle = gap + V(2 * n + 1) - first;
    const A last = gap + V(2 * n + 3);
    const A inverse = reciprocal(last * middle - second);
    const A weight = change * first * inverse;
    ratio = middle * inverse;
    change = weight * second / middle;
    return weight * last;
  });
}

// For a small a and x, where P is close to 1: Q = 1 - u - u a sum (-x)^n / (n! (a + n)), with
// u = x^a / gamma(a + 1) (DLMF 8.7.3).
template <typename A>
EXT_OUTLINE A upper_series(const A& a, const A& x, const A& log_x, Condition<A> active,
                           double tolerance) {
  using V = Plain<A>;
  const A u_minus_one = expm1(a * log_x - lgamma1p(a));
  A x_power(1);
  const A sum = converge(A(0), active, tolerance, [&](int round) {
    x_power = x_power * x * V(-1.0 / (round + 1));
    return x_power / (a + V(round + 1));
  });
  return -fma((u_minus_one + V(1)) * a, sum, u_minus_one);
}

// Temme's uniform expansion (DLMF 8.12), of Q for sign = 1 and of P for sign = -1. With
// eta^2 / 2 = x / a - 1 - log(x / a), it is erfc(eta sqrt(a / 2)) / 2 and a series in 1 / a.
template <typename A, typename V>
EXT_OUTLINE Scaled<A> uniform_expansion(const A& a, const A& x, V sign) {
  const A gap = x - a;
  const A ratio = deviance_ratio(a, gap);
  const A eta = gap / a * sqrt(ratio + ratio);
  const A root = sqrt(a);
  const A t = A(1) / a;
  A sum = fma(fma(fma(fitted::temme_7(eta), t, fitted::temme_6(eta)), t, fitted::temme_5(eta)), t,
              fitted::temme_4(eta));
  sum = fma(
      fma(fma(fma(sum, t, fitted::temme_3(eta)), t, fitted::temme_2(eta)), t, fitted::temme_1(eta)),
      t, fitted::temme_0(eta));
  return corrected_normal_tail(gap * Extended<A>(gap / a * ratio),
                               eta * root * (sign * V(1 / std::numbers::sqrt2)),
                               sum * (sign * V(kOneOverSqrt2Pi)) / root);
}

// P or Q, for a finite a > 0 and x >= 0, from log_poisson at that point.
template <typename A, typename X>
EXT_OUTLINE Tail<A> gamma_tail(const A& a, const HalfLinePoint<X>& at, const Extended<A>& poisson,
                               double tolerance) {
  using V = Plain<A>;
  const V order = plain(a);
  const V x = plain(at.x);
  const V log_x = plain(at.log_x.hi);
  const auto inside = abs(log_x) < V(kLogOfInfinity);
  const auto uniform = order >= V(kUniformFrom) && x > V(0.6) * order && x < V(1.5) * order;
  // The series is the quicker, so it goes on past x = a for as long as Q is not small:
  // from a = 1/4 on, Q(a, a + 2) > 1/80.
  const auto below = x < select(order < V(kUniformFrom), order + V(2), order);
  // Below, Q falls with a. It is computed directly once x^a > 1/2, and P may be the larger.
  const auto tiny_order = inside && order < V(0.25) && below && order * -log_x < V(0.7);
  const auto by_series = inside && below && !uniform && !tiny_order;
  const auto by_fraction = inside && !below && !uniform;

  const auto fraction = [&] {
    // The cap keeps a product of two denominators in range. Q has underflowed long before.
    return a * upper_fraction(a, with_value(at.x, at_most(x, V(0x1p500))), by_fraction, tolerance);
  };
  const A series =
      select_rare(by_series, [&] { return lower_series(a, at.x, by_series, tolerance); }, A(0));
  Scaled<A> mass{poisson, select_rare(by_fraction, fraction, series)};
  mass = select_rare(
      tiny_order,
      [&] {
        return Scaled<A>(upper_series(a, A(at.x), A(at.log_x.rounded()), tiny_order, tolerance));
      },
      mass);
  mass = select_rare(
      uniform, [&] { return uniform_expansion(a, A(at.x), select(below, V(-1), V(1))); }, mass);
  return {mass, below && !tiny_order};
}

// x^(a - 1) e^-x / gamma(a), from log_poisson.
template <typename A>
EXT_INLINE Scaled<A> gamma_density(const A& a, const HalfLinePoint<A>& at,
                                   const Extended<A>& poisson) {
  return {select(plain(at.x) == infinity<Plain<A>>(), Extended<A>(-at.x), poisson - at.log_x), a};
}

}  // namespace detail

// With the shape a, as distribution.h takes it.
struct GammaDistribution {
  template <typename A>
  using Parameters = std::array<A, 1>;
  template <typename A>
  using Point = HalfLinePoint<A>;
  static constexpr double kLowest = 0;
  static constexpr double kHighest = Limits<double>::infinity();

  template <typename V>
  static EXT_INLINE Point<V> locate(V x) {
    return {x, log_extended(x)};
  }

  template <typename A, typename V, typename Motion>
  static EXT_INLINE Point<A> moved(const Point<V>& at, const Motion& motion) {
    return {motion.template coordinate<A>(at.x, V(1)),
            motion.template logarithm<A>(at.log_x, V(1))};
  }

  template <typename V>
  static EXT_INLINE auto holds(V x) {
    return x >= V(0);
  }

  template <typename V>
  static EXT_INLINE auto is_regular(const Parameters<V>& a) {
    return a[0] > V(0) && a[0] < infinity<V>();
  }

  template <typename V>
  static EXT_INLINE V atom(const Parameters<V>& a) {
    return select(a[0] >= V(0), a[0], nan<V>());
  }

  // As in ATen.
  template <typename V>
  static EXT_INLINE V on_atom(V) {
    return nan<V>();
  }

  template <typename V>
  static EXT_INLINE Parameters<V> bounded(const Parameters<V>& a) {
    return a;
  }

  template <typename V>
  static EXT_INLINE auto is_distorted(const Parameters<V>&) {
    return V(0) < V(0);
  }

  template <typename V>
  static EXT_INLINE V log_distance(int, const Point<V>& at) {
    return at.log_x.hi;
  }

  // Out there, x = (a - 1) log(x) - log(q) - lgamma(a).
  template <typename V>
  static EXT_INLINE V at_infinity(Orders<2> orders, const Parameters<V>& a, V x) {
    return orders.in[0] == 2 ? -trigamma(a[0]) : x;
  }

  template <typename A>
  static EXT_INLINE Spread<A> spread(const Parameters<A>& a) {
    const A root = sqrt(a[0]);
    return {a[0], root, A(1) / root, A(0), A(1)};
  }

  template <typename A>
  static EXT_INLINE Tail<A> tail(const Parameters<A>& a, const Point<A>& at, double tolerance) {
    return detail::gamma_tail(a[0], at, detail::log_poisson(a[0], at), tolerance);
  }

  template <typename A>
  static EXT_INLINE Scaled<A> density(const Parameters<A>& a, const Point<A>& at) {
    return detail::gamma_density(a[0], at, detail::log_poisson(a[0], at));
  }

  template <typename V>
  static EXT_INLINE TailAndDensity<Dual<V>> tail_and_density(const Parameters<Dual<V>>& shape,
                                                             const Point<V>& at,
                                                             unsigned /*wanted*/,
                                                             double tolerance) {
    const Dual<V>& a = shape[0];
    const Extended<V> poisson = detail::log_poisson(a.value, at);
    const Dual<V> moving{poisson.hi, a.slope * detail::log_poisson_slope(a.value, at)};
    return {detail::gamma_tail(a, at, {moving, poisson.lo}, tolerance),
            detail::gamma_density(a.value, at, poisson)};
  }

  template <typename V>
  static EXT_INLINE Scaled<V> log_slope(const Parameters<V>& a, const Point<V>& at) {
    const auto [excess, error] = two_sum(a[0], V(-1));
    return select(excess == V(0) || at.x == infinity<V>(), Scaled<V>(-1),
                  Scaled<V>{-at.log_x, (excess - at.x) + error});
  }

  template <typename V>
  static EXT_OUTLINE Point<V> solve(const Parameters<V>& parameters, V p, V q) {
    const V a = parameters[0];
    const auto point_at = [](const Extended<V>& s) {
      return Point<V>{unscaled(Scaled<V>{s, V(1)}), s};
    };
    const Target<V> target{p, q};
    // P < x^a / gamma(a + 1), and Q is far below the least double at x = 2 a + 1600. The caps
    // keep lgamma and the sum finite.
    const V low = (target.log_lower() + lgamma1p(at_most(a, V(0x1p1000)))) / a;
    const V high = log(at_most(a, V(0x1p1022)) + V(800)) + V(1.5);
    const Extended<V> guess = log_extended(a) + target.normal_guess(V(1) / a, V(0));
    return point_at(find_quantile(target, a, guess, low, high, [&](const Extended<V>& s) {
      const Point<V> at = point_at(s);
      const Extended<V> poisson = detail::log_poisson(a, at);
      return Probe<V>{
          detail::gamma_tail(a, at, poisson, kFullPrecision), {poisson, a}, a - at.x, at.x};
    }));
  }
};

}  // namespace ext::math::inline EXT_TARGET
