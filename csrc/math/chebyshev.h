// Chebyshev's polynomials: by recurrences at low degree, and in constant time above. The four kinds
// differ only in p[1] = y + q, where q is 0, y, y - 1 or y + 1, and p[n] = T[n] + q U[n-1].
#pragma once

#include "math/dual_functions.h"
#include "math/multiple_angle.h"
#include "math/orthogonal.h"

namespace ext::math::inline EXT_TARGET {

// p[degree](x), for any x (DLMF 18.5(i), 18.9).
//   degree < 6    the three-term recurrence
//   degree < 64   the same in differences, two degrees a step
//   beyond        the closed form in y = cos(t) or cosh(t), which also takes every edge case
struct Chebyshev {
  Linear argument;  // y, as a function of x
  Linear offset;    // q, likewise, so that it owes nothing to the rounding of y

  template <typename V>
  EXT_INLINE V operator()(V x, V degree) const {
    return derivative<0>(x, degree);
  }

  // Each lane's method follows from its own arguments, so its bits owe nothing to the others.
  template <int kOrder, typename V>
  EXT_INLINE V derivative(V x, V degree) const {
    using A =
        std::conditional_t<kOrder == 0, V, std::conditional_t<kOrder == 1, Dual<V>, Dual<Dual<V>>>>;
    const A at = variable<A>(x, V(1), V(1));
    const auto few = degree < V(kDifferencesFrom);
    V result = any(few) ? highest(first_few(at, degree)) : V(0);
    auto done = degree > V(-1);
    if (any(!few)) {
      // Second-order dual numbers make the differences slower than the closed form.
      const auto low = kOrder < 2 ? degree < V(kClosedFrom) : few;
      if (kOrder < 2 && any(low)) {
        result = select(few, result, highest(differences(at, select(low, degree, V(0)))));
      }
      done = done && low;
    }
    // Once terms overflow, their differences are NaN. A NaN in x does not reach a constant result.
    done = done && abs(result) < infinity<V>() && x == x;
    return select_rare(!done, [&] { return closed_form(*this, kOrder, x, degree); }, result);
  }

 private:
  // Each method takes over about where it becomes the faster, as measured with AVX2. The closed
  // form does at degree 50 for slopes and 110 for values, but the differences lose up to n / 2 ULP.
  static constexpr int kDifferencesFrom = 6;
  static constexpr int kClosedFrom = 64;

  // p[k+1] = 2 y p[k] - p[k-1]. A may be a dual number.
  template <typename A, typename V>
  EXT_INLINE A first_few(const A& x, V degree) const {
    const A y = argument(x);
    A before(1);
    A current = y + offset(x);
    A result = select(degree >= V(1), current, before);
    for (int k = 2; k < kDifferencesFrom && any(degree >= V(k)); ++k) {
      const A next = fma(y + y, current, -before);
      before = current;
      current = next;
      result = select(degree >= V(k), current, result);
    }
    return result;
  }

  // Two degrees a step, p[k+2] = (4 y^2 - 2) p[k] - p[k-2], in Reinsch's form: by the differences
  // of the terms, which are small where that factor is near 2 and errors would grow as n^2. Where
  // it is negative, every other term changes sign, so y = 0 is such a place too.
  template <typename A, typename V>
  EXT_INLINE A differences(const A& x, V degree) const {
    const auto [shift, stretch] = argument;
    const A y = argument(x);
    const A q = offset(x);
    // 1 - y^2 with one rounding: the linear part has only one term.
    const Linear linear_part{1 - shift * shift, -2 * shift * stretch};
    const A sine_squared = fma(x * V(-stretch * stretch), x, linear_part(x));
    const auto middle = plain(sine_squared) > V(0.5);
    const V flip = select(middle, V(-1), V(1));
    const A square = select(middle, y * y, sine_squared);
    const A bend = square * V(4);

    const V steps = floor(degree * V(0.5));
    const auto odd = fma(steps, V(-2), degree) >= V(1);
    A term = select(odd, y + q, A(1));
    A drop = select(odd, select(middle, y, q), fma(y * flip, q, square)) * V(-2);
    double k = 0;
    // The steps that all lanes take need no selection.
    for (; !any(steps < V(k + 2)); k += 2) {
      for (int i = 0; i < 2; ++i) {
        drop = fma(bend, term, drop);
        term = term - drop;
      }
    }
    for (; any(steps > V(k)); ++k) {
      drop = fma(bend, term, drop);
      term = select(steps > V(k), term - drop, term);
    }
    return term * select(is_integer(steps * V(0.5)), V(1), flip);
  }

  // The value, or from T[n]' = n U[n-1] the derivative (n + order q') U^(order-1) + q U^(order),
  // all computed at |y|. The family comes by value, since a GPU would keep the caller's on a stack.
  template <typename V>
  static EXT_OUTLINE V closed_form(Chebyshev p, int order, V x, V degree) {
    return detail::with_polynomial_limits(order, x, degree, [&](V x, V n) {
      const auto [shift, stretch] = p.argument;
      const V y = p.argument(x);
      const V gap = at_most(Linear{1 - shift, -stretch}(x), Linear{1 + shift, stretch}(x));
      const auto angle = multiple_angle(abs(y), gap, n);
      const V q = p.offset(x) * copysign(V(1), y);
      V result = fma(q, angle.second_kind, angle.first_kind);
      if (order > 0) {
        const auto [lower, upper] = second_kind_derivatives(order, abs(y), gap, n, angle);
        result = fma(q, upper, (n + V(order * p.offset.slope / stretch)) * lower);
        result = result * V(order == 1 ? stretch : stretch * stretch);
      }
      return ldexp(result, angle.exponent) * select(y < V(0), parity_sign(n - V(order)), V(1));
    });
  }
};

// The first or the second derivative in x.
struct ChebyshevDerivative {
  Chebyshev polynomial;
  int order;

  template <typename V>
  EXT_OUTLINE V operator()(V x, V degree) const {
    return order == 1 ? polynomial.derivative<1>(x, degree) : polynomial.derivative<2>(x, degree);
  }
};

}  // namespace ext::math::inline EXT_TARGET
