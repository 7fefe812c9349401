// The classical orthogonal polynomials, all by one three-term recurrence, in double.
#pragma once

#include "math/partial.h"

namespace ext::math {

// constant + slope * k
struct Linear {
  double constant = 0;
  double slope = 0;

  template <typename V>
  EXT_INLINE V operator()(V k) const {
    return fma(V(slope), k, V(constant));
  }
};

// p[0] = 1, p[1] = first(y), and p[k+1] = ((a y + b) p[k] - c p[k-1]) / d, where y = argument(x).
struct Recurrence {
  Linear first;
  Linear a;
  Linear b;
  Linear c;
  Linear d = {1, 0};
  Linear argument = {0, 1};

  // The degree is truncated, and a negative one gives 0, as in ATen. X may be a dual number.
  template <typename X, typename V>
  EXT_INLINE X operator()(X x, V degree) const {
    X result = run<false>(x, degree);
    const auto overflowed = !is_finite(result) && !isnan(plain(x));
    result = unless(overflowed, [&] { return run<true>(x, degree); }, result);
    result = select(degree <= V(-1), X(0), result);
    return select(isnan(plain(x)) || isnan(degree), X(1) * X(nan<V>()), result);
  }

 private:
  // Once terms overflow, their differences are NaN. Rescaling at each step finds the sign.
  template <bool kRescaled, typename X, typename V>
  EXT_INLINE X run(X x, V degree) const {
    V exponent(0);
    if constexpr (kRescaled) {
      exponent = select(abs(plain(x)) > V(0x1p1000), V(2000), exponent);
      x = with_value(x, clamp(plain(x), V(-0x1p1000), V(0x1p1000)));
    }
    const X y = argument(x);
    X before(1);
    X current = select(degree >= V(1), first(y), before);
    for (double k = 1; any(degree >= V(k + 1)); ++k) {
      const auto active = degree >= V(k + 1);
      if constexpr (kRescaled) {
        const V excess =
            select(active, decompose(at_least(abs(plain(current)), V(1))).exponent, V(0));
        before = before * X(pow2(-excess));
        current = current * X(pow2(-excess));
        exponent = exponent + excess;
      }
      X next = fma(fma(X(a(k)), y, X(b(k))), current, X(-c(k)) * before);
      next = d.slope == 0 ? next : next / X(d(k));
      before = current;
      current = select(active, next, current);
    }
    return kRescaled ? ldexp(current, at_most(exponent, V(2000))) : current;
  }
};

// The first or the second derivative in x.
template <typename V>
EXT_OUTLINE V polynomial_derivative(const Recurrence& recurrence, int order, V x, V degree) {
  return with_dual_of_order<V>(order, [&]<typename A>(A) {
    return highest(recurrence(variable<A>(x, V(1), V(1)), degree));
  });
}

}  // namespace ext::math
