// The polynomials of Hermite, Laguerre and Legendre by their three-term recurrences. Each
// derivative is an orthogonal polynomial again, with a recurrence of the same form (DLMF 18.9).
#pragma once

#include "math/log.h"
#include "math/orthogonal.h"

namespace ext::math::inline EXT_TARGET {

// p[k+1] = ((a x + b) p[k] - c p[k-1]) / d from p[-1] = 0, where the result is p[degree - order].
// The coefficients are whole numbers, and a is -1 unless b is 0.
struct Recurrence {
  int order;
  double first;  // p[0]; where d is 1, times the degree's falling factorial of this order
  Linear a;
  Linear b;
  Linear c;
  Linear d = {1, 0};
  double compensated_from;  // the first degree that needs compensation

  template <typename V>
  EXT_INLINE V operator()(V x, V degree) const {
    const auto low = degree > V(-1) && degree < V(compensated_from);
    const V result = uncompensated(x, select(low, degree, V(0)));
    // Once terms overflow, their differences are NaN.
    const auto hard = !(low && abs(result) < infinity<V>());
    return select_rare(
        hard, [&] { return with_limits(*this, x, select(hard, degree, V(0))); }, result);
  }

  // For a result of 24 bits or fewer, n^2 / 4 roundings of a double are under 0.002 ULP up to
  // degree 2048.
  Recurrence for_single_precision() const {
    Recurrence relaxed = *this;
    relaxed.compensated_from = divides() ? 2048 : compensated_from;
    return relaxed;
  }

 private:
  EXT_INLINE bool divides() const { return d.slope != 0; }

  template <typename V>
  EXT_INLINE V start(V degree) const {
    V product(first);
    for (int i = 1; i <= order; ++i) {
      const V factor = divides() ? V(1) : floor(degree) - V(i - 1);
      product = select(degree >= V(i), product * factor, V(0));
    }
    return product;
  }

  template <typename V>
  EXT_INLINE V uncompensated(V x, V degree) const {
    const auto step = [&](double k, V current, V before) {
      const V next = fma(fma(V(a(k)), x, V(b(k))), current, V(-c(k)) * before);
      return divides() ? next / V(d(k)) : next;
    };
    V before = fma(x, V(0), start(degree));  // NaN unless x is finite
    V current =
        select(degree >= V(order + 1), fma(V(a.constant), x, V(b.constant)) * before, before);
    double k = 1;
    // The steps that all lanes take need no selection.
    for (; !any(degree < V(k + (order + 2))); k += 2) {
      before = step(k, current, before);
      current = step(k + 1, before, current);
    }
    for (; any(degree >= V(k + (order + 1))); ++k) {
      const V next = step(k, current, before);
      before = current;
      current = select(degree >= V(k + (order + 1)), next, current);
    }
    return current;
  }

  // The compensated recurrence, with every edge case. It comes by value, since a GPU would keep the
  // caller's on a stack.
  template <typename V>
  static EXT_OUTLINE V with_limits(Recurrence p, V x, V degree) {
    return detail::with_polynomial_limits(p.order, x, degree, [&](V x, V n) {
      const V steps = at_least(n - V(p.order), V(0));
      const V start = p.start(n);
      const V middle = fma(p.a(steps), x, p.b(steps));
      const auto overflows = p.surely_overflows(middle, steps);
      const V limit = start * infinity<V>() * select(middle < V(0), parity_sign(steps), V(1));
      return select(overflows, limit, p.compensated(x, select(overflows, V(0), steps), start));
    });
  }

  // Beyond the outermost root, p[k+1] / p[k] is about the larger r with d r^2 - middle r + c = 0,
  // where middle = a x + b. The last r is the least, or for Legendre's P, r^steps is at most e^7
  // too large. The largest double is e^709.8.
  template <typename V>
  EXT_INLINE auto surely_overflows(V middle, V steps) const {
    const V discriminant = fma(middle, middle, V(-4) * c(steps) * d(steps));
    const V ratio = (abs(middle) + sqrt(at_least(discriminant, V(0)))) / (V(2) * d(steps));
    return discriminant > V(0) && steps * log_plus(ratio, V(0)) > V(720);
  }

  // Each step's rounding errors run through the same recurrence in a second part. It is that of
  // p[k] times the product of the divisors so far, which needs no division.
  template <typename V>
  EXT_INLINE V compensated(V x, V steps, V start) const {
    // A step multiplies by less than 2^84, so eight of them fit above 2^300. That high, the odd
    // terms keep their digits at a subnormal x.
    constexpr int kStepsPerScaling = 8;
    constexpr double kLevel = 300;

    TwoPart<V> before{V(0), V(0)};
    TwoPart<V> current{start * pow2(V(kLevel)), V(0)};
    TwoPart<double> divisor{1, 0};
    V exponent(-kLevel);
    V result = start;
    for (double k = 0; any(steps > V(k));) {
      EXT_KEEP_LOOP
      for (int i = 0; i < kStepsPerScaling; ++i, ++k) {
        const auto middle = b.slope == 0 ? two_product(V(a(k)), x) : two_sum(V(b(k)), -x);
        const auto gain = multiply(middle, current);
        const V weight(-c(k) * d(k - 1));
        const auto loss = two_product(weight, before.hi);
        const auto sum = two_sum(gain.hi, loss.hi);
        const V error = (sum.lo + fma(weight, before.lo, loss.lo)) + gain.lo;
        before = current;
        current = {sum.hi, error};
        divisor = two_product(d(k), divisor);
        if (const auto last = steps == V(k + 1); any(last)) {
          const V bounded = at_most(exponent, V(2 * Limits<V>::max_exponent - 2));
          result = select(last, ldexp(quotient(current, divisor), bounded), result);
          if (!any(steps > V(k + 1))) {
            return result;
          }
        }
      }
      const V excess = decompose(abs(current.hi) + abs(before.hi)).exponent - V(kLevel);
      const double divisor_excess = decompose(divisor.hi).exponent;
      before = scaled_down(before, excess);
      current = scaled_down(current, excess);
      divisor = scaled_down(divisor, divisor_excess);
      exponent = exponent + (excess - V(divisor_excess));
    }
    return result;
  }

  // x / 2^k, with all that fits moved into the first part.
  template <typename V>
  static EXT_INLINE TwoPart<V> scaled_down(TwoPart<V> x, V k) {
    return two_sum(x.hi * pow2(-k), x.lo * pow2(-k));
  }

  template <typename V>
  static EXT_INLINE V quotient(TwoPart<V> x, TwoPart<double> y) {
    const V rough = x.hi / V(y.hi);
    const V rest = fma(-rough, V(y.lo), fma(-rough, V(y.hi), x.hi) + x.lo);
    return rough + rest / V(y.hi);
  }
};

namespace detail {

// Near an end of the interval, the bare recurrence loses up to n^2 / 4 ULP. Below this degree,
// that is under a third of the bound: 2e-13 for a value, and 1e-10 for a derivative.
inline double compensated_from_near_ends(int order) {
  return order == 0 ? 33 : 512;
}

}  // namespace detail

// H with scale 2, and He with scale 1: p[n]' = scale n p[n-1]. Their interval has no end, so the
// bare recurrence serves until the polynomial overflows even at 0, and only its sign is left.
// That is at degree 270 or 302.
inline Recurrence hermite(double scale, int order) {
  return {.order = order,
          .first = std::pow(scale, order),
          .a = {scale},
          .b = {},
          .c = {0, scale},
          .compensated_from = scale == 2 ? 270.0 : 302.0};
}

// The derivatives are the generalized polynomials with alpha = order, times (-1)^order.
inline Recurrence laguerre(int order) {
  const double alpha = order;
  return {.order = order,
          .first = parity_sign(alpha),
          .a = {-1},
          .b = {1 + alpha, 2},
          .c = {alpha, 1},
          .d = {1, 1},
          .compensated_from = detail::compensated_from_near_ends(order)};
}

// Legendre's P for the index 1/2, and Chebyshev's U for 1. Each derivative raises the index lambda
// by one, and multiplies by 2 lambda.
inline Recurrence gegenbauer(double index, int order) {
  const double lambda = index + order;
  double first = 1;
  for (int i = 0; i < order; ++i) {
    first *= 2 * (index + i);
  }
  return {.order = order,
          .first = first,
          .a = {2 * lambda, 2},
          .b = {},
          .c = {2 * lambda - 1, 1},
          .d = {1, 1},
          .compensated_from = detail::compensated_from_near_ends(order)};
}

}  // namespace ext::math::inline EXT_TARGET
