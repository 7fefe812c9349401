// The gamma distribution: the regularized incomplete gamma functions P(a, x) and Q = 1 - P. The
// regions follow Gil, Segura and Temme, 2012.
#pragma once

#include "math/coefficients/incomplete_gamma.h"
#include "math/gamma_ratio.h"
#include "math/quantile.h"

namespace ext::math::inline EXT_TARGET {

// Temme's expansion serves from this a on, for x within the reach of its polynomials.
constexpr double kUniformFrom = 50;

template <typename A>
struct HalfLinePoint {
  A x;
  Extended<A> log_x;
};

// log(x^a e^-x / gamma(a + 1))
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

// 1 + x / (a + 1) + x^2 / ((a + 1) (a + 2)) + ..., four terms to a division.
template <typename A>
EXT_OUTLINE A lower_series(const A& a, const A& x, Condition<A> active, double tolerance) {
  using V = Plain<A>;
  const V unit = V(1) / (plain(a) + V(1));  // keeps the product of four factors in range
  const A y = x * unit;
  A factor = a * unit;
  A term(1);
  return converge(A(1), active, tolerance, [&](int) {
    factor = factor + unit;
    A numerator = y, denominator = factor, x_power = y;
    for (int i = 1; i < 4; ++i) {
      factor = factor + unit;
      x_power = x_power * y;
      numerator = fma(numerator, factor, x_power);
      denominator = denominator * factor;
    }
    const A share = term / denominator;
    term = share * x_power;
    return share * numerator;
  });
}

// Legendre's fraction 1 / (x + 1 - a - 1 (1 - a) / (x + 3 - a - ...)), as a series of the changes
// between its convergents (Steed), two to a division.
template <typename A>
EXT_OUTLINE A upper_fraction(const A& a, const A& x, Condition<A> active, double tolerance) {
  const A gap = x - a;
  A ratio = A(1) / (gap + A(1));  // of successive denominators
  A change = ratio;
  return converge(change, active, tolerance, [&](int round) {
    const double n = 2 * round + 1;
    const A first = A(n) * (A(n) - a) * ratio;
    const A second = A(n + 1) * (A(n + 1) - a);
    const A middle = gap + A(2 * n + 1) - first;
    const A last = gap + A(2 * n + 3);
    const A reciprocal = A(1) / (last * middle - second);
    const A weight = change * first * reciprocal;
    ratio = middle * reciprocal;
    change = weight * second / middle;
    return weight * last;
  });
}

// For a small a and x, where P is close to 1: Q = 1 - u - u a sum (-x)^n / (n! (a + n)), with
// u = x^a / gamma(a + 1).
template <typename A>
EXT_OUTLINE A upper_series(const A& a, const HalfLinePoint<A>& at, Condition<A> active,
                           double tolerance) {
  using V = Plain<A>;
  const A u_minus_one = expm1(a * at.log_x.rounded() - lgamma1p(a));
  A x_power(1);
  const A sum = converge(A(0), active, tolerance, [&](int round) {
    x_power = x_power * at.x * V(-1.0 / (round + 1));
    return x_power / (a + V(round + 1));
  });
  return -fma((u_minus_one + V(1)) * a, sum, u_minus_one);
}

// Temme's uniform expansion, of Q for sign = 1 and of P for sign = -1.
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

template <typename A>
EXT_OUTLINE Tail<A> gamma_tail(const A& a, const HalfLinePoint<A>& at, const Extended<A>& poisson,
                               double tolerance) {
  using V = Plain<A>;
  const V order = plain(a);
  const V x = plain(at.x);
  const V log_x = plain(at.log_x.hi);
  const auto inside = abs(log_x) < V(kLogOfInfinity);
  const auto uniform = order >= V(kUniformFrom) && x > V(0.6) * order && x < V(1.5) * order;
  // The series is the quicker, so it goes on past x = a for as long as Q is not small.
  const auto below = x < select(order < V(kUniformFrom), order + V(2), order);
  const auto tiny_order = inside && order < V(0.25) && below && order * -log_x < V(0.7);
  const auto by_series = inside && below && !uniform && !tiny_order;
  const auto by_fraction = inside && !below && !uniform;

  const auto fraction = [&] {
    return a * upper_fraction(a, with_value(at.x, at_most(x, V(0x1p500))), by_fraction, tolerance);
  };
  const A series =
      unless(by_series, [&] { return lower_series(a, at.x, by_series, tolerance); }, A(0));
  Scaled<A> mass{poisson, unless(by_fraction, fraction, series)};
  mass = unless(
      tiny_order, [&] { return Scaled<A>(upper_series(a, at, tiny_order, tolerance)); }, mass);
  mass =
      unless(uniform, [&] { return uniform_expansion(a, at.x, select(below, V(-1), V(1))); }, mass);
  return {mass, below && !tiny_order};
}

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
    return gamma_tail(a[0], at, log_poisson(a[0], at), tolerance);
  }

  template <typename A>
  static EXT_INLINE Scaled<A> density(const Parameters<A>& a, const Point<A>& at) {
    const Extended<A> exponent = log_poisson(a[0], at) - at.log_x;
    return {select(plain(at.x) == infinity<Plain<A>>(), Extended<A>(-at.x), exponent), a[0]};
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
    // P < x^a / gamma(a + 1), and Q is far below the least double at x = 2 a + 1600.
    const V low = (target.log_lower() + lgamma1p(at_most(a, V(0x1p1000)))) / a;
    const V high = log(at_most(a, V(0x1p1022)) + V(800)) + V(1.5);
    const Extended<V> guess = log_extended(a) + target.normal_guess(V(1) / a, V(0));
    return point_at(find_quantile(target, a, guess, low, high, [&](const Extended<V>& s) {
      const Point<V> at = point_at(s);
      const Extended<V> poisson = log_poisson(a, at);
      return Probe<V>{gamma_tail(a, at, poisson, kFullPrecision), {poisson, a}, a - at.x, at.x};
    }));
  }
};

}  // namespace ext::math::inline EXT_TARGET
