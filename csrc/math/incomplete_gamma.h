// The regularized incomplete gamma functions P(a, x) and Q(a, x) = 1 - P(a, x), in double. The
// regions follow Gil, Segura and Temme, 2012. Each yields whichever of the two is not close to 1.
// `a` may be a Jet.
#pragma once

#include "math/coefficients/incomplete_gamma.h"
#include "math/jet.h"

namespace ext::math {

// Temme's expansion serves from this a on, for x within the reach of its polynomials.
constexpr double kUniformFrom = 50;
// No series or fraction below needs more rounds than this.
constexpr int kMaxRounds = 100;

// Repeats `step`, which returns the next change, on each lane until that is negligible there.
template <typename A, typename Mask, typename Step>
EXT_INLINE A converge(A total, Mask active, double tolerance, Step step) {
  for (int round = 0; round < kMaxRounds && any(active); ++round) {
    const A change = step(round);
    total = select(active, total + change, total);
    active = active && !negligible(change, total, tolerance);
  }
  return total;
}

// (d - log(1 + d)) / d^2 with d = (x - a) / a, for 1/2 <= x / a <= 2.
template <typename A, typename V>
EXT_INLINE A deviance_ratio(A a, V x) {
  const A s = (A(x) - a) / (A(x) + a);
  const A u = A(1) - s;
  return A(0.5) * u * (A(1) - s * u * atanh_remainder(s * s));
}

// x - a - a log(x / a), which cancels near x = a.
template <typename A, typename V>
EXT_INLINE A deviance(A a, V x) {
  const A gap = A(x) - a;
  return branch(
      x < V(2) * plain(a) && plain(a) < V(2) * x,
      [&] { return gap * (gap / a) * deviance_ratio(a, x); },
      [&] { return gap + a * log(a / A(x)); });
}

// The square root of x^a e^-x / gamma(a + 1), which underflows later than the term itself.
// Stirling's series keeps a large a from cancelling.
template <typename A, typename V>
EXT_INLINE A root_of_poisson(A a, V x) {
  const auto small = plain(a) < V(10);
  const A exponent = branch(
      small, [&] { return A(x) + lgamma1p(a); },
      [&] { return deviance(a, x) + stirling_error(a) + fma(A(0.5), log(a), A(kHalfLog2Pi)); });
  return exp(A(-0.5) * exponent) * unless(small, [&] { return power(x, A(0.5) * a); }, A(1));
}

// 1 + x / (a + 1) + x^2 / ((a + 1) (a + 2)) + ..., four terms to a division.
template <typename A, typename V, typename Mask>
EXT_INLINE A lower_series(A a, V x, Mask active, double tolerance) {
  const V unit = V(1) / (plain(a) + V(1));  // keeps the product of four factors in range
  const A y(x * unit);
  A factor = a * A(unit);
  A term(1);
  return converge(A(1), active, tolerance, [&](int) {
    A numerator(0), denominator(1), x_power(1);
    for (int i = 0; i < 4; ++i) {
      factor = factor + A(unit);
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
template <typename A, typename V, typename Mask>
EXT_INLINE A upper_fraction(A a, V x, Mask active, double tolerance) {
  const A gap = A(x) - a;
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
template <typename A, typename V, typename Mask>
EXT_INLINE A upper_series(A a, V x, Mask active, double tolerance) {
  const A u_minus_one = expm1(a * A(log(x)) - lgamma1p(a));
  V x_power(1);
  const A sum = converge(A(0), active, tolerance, [&](int round) {
    x_power = x_power * x * V(-1.0 / (round + 1));
    return A(x_power) / (a + A(round + 1));
  });
  return -fma((u_minus_one + A(1)) * a, sum, u_minus_one);
}

// Temme's uniform expansion, of Q for sign = 1 and of P for sign = -1.
template <typename A, typename V>
EXT_INLINE A uniform_expansion(A a, V x, V sign) {
  const A eta = (A(x) - a) / a * sqrt(A(2) * deviance_ratio(a, x));
  const A root = sqrt(a);
  const A z = eta * root * A(sign * V(1 / std::numbers::sqrt2));
  const A t = A(1) / a;
  A sum = fma(fma(fma(temme_7(eta), t, temme_6(eta)), t, temme_5(eta)), t, temme_4(eta));
  sum = fma(fma(fma(fma(sum, t, temme_3(eta)), t, temme_2(eta)), t, temme_1(eta)), t, temme_0(eta));
  return fma(A(0.5), erfc(z), exp(-z * z) * sum * A(sign * V(kOneOverSqrt2Pi)) / root);
}

// Q if `upper`, else P.
template <typename Result, typename A, typename V>
EXT_INLINE A incomplete_gamma(A a, V x, bool upper) {
  const double tolerance = std::same_as<Result, double> ? 0x1p-52 : 0x1p-28;
  const V order = plain(a);
  const auto inside = order > V(0) && x > V(0) && order < infinity<V>() && x < infinity<V>();
  const auto uniform =
      inside && order >= V(kUniformFrom) && x > V(0.6) * order && x < V(1.5) * order;
  // The series is the quicker, so it goes on past x = a for as long as Q is not small.
  const auto below = x < select(order < V(kUniformFrom), order + V(2), order);
  const auto tiny_order = inside && order < V(0.25) && below && order * -log(x) < V(0.7);
  const auto by_series = inside && below && !uniform && !tiny_order;
  const auto by_fraction = inside && !below && !uniform;

  A result(0);
  if (any(by_series || by_fraction)) {
    const A factor = branch(
        by_series, [&] { return lower_series(a, x, by_series, tolerance); },
        [&] { return a * upper_fraction(a, at_most(x, V(0x1p500)), by_fraction, tolerance); });
    const A half = root_of_poisson(a, x);
    result = select(plain(half) > V(0), half * factor * half, A(0));
  }
  result = unless(tiny_order, [&] { return upper_series(a, x, tiny_order, tolerance); }, result);
  const auto is_lower = by_series || (uniform && x < order) || (!inside && x < order);
  result = unless(
      uniform, [&] { return uniform_expansion(a, x, select(is_lower, V(-1), V(1))); }, result);

  // On the edges of the domain the smaller function is 0, unless both arguments are on one.
  const auto defined = order >= V(0) && x >= V(0) && !(order == x);
  result = select(inside, result, A(1) * A(select(defined, V(0), nan<V>())));
  return select(upper ? is_lower : !is_lower, A(1) - result, result);
}

// dP/dx = x^(a - 1) e^-x / gamma(a)
template <typename A, typename V>
EXT_INLINE A gamma_density(A a, V x) {
  const V order = plain(a);
  const auto inside = order > V(0) && x > V(0) && order < infinity<V>() && x < infinity<V>();
  const A half = root_of_poisson(a, x) / A(sqrt(x));
  const A density = half * a * half;
  const V at_zero = select(order == V(1), V(1), select(order < V(1), infinity<V>(), V(0)));
  const auto defined = order >= V(0) && x >= V(0) && !(order == x);
  const V edge = select(defined, select(x == V(0), at_zero, V(0)), nan<V>());
  return select(inside && plain(density) > V(0), density, A(1) * A(select(inside, V(0), edge)));
}

}  // namespace ext::math
