// The gamma function. Below 4 in size, and at the integers where it is exact, it is a product and a
// polynomial for 1 / gamma(1 + r). Beyond, it is Stirling's series with the exponent in two parts
// (DLMF 5.11(i)).
#pragma once

#include "math/coefficients/reciprocal_gamma.h"
#include "math/scaled.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// gamma(r + n) for |r| <= 1/2 and a whole n, by gamma(x + 1) = x gamma(x). Every factor is exact.
template <typename V>
EXT_INLINE V gamma_by_product(V r, V n) {
  const auto rising = n > V(0);
  TwoPart<V> product{V(1), V(0)};
  for (int j = 0; any(abs(n - V(1)) > V(j)); ++j) {
    const V term = select(rising, r + V(j + 1), r - V(j));
    product = multiply<V>(product, {select(abs(n - V(1)) > V(j), term, V(1)), V(0)});
  }
  const V excess = r * fitted::reciprocal_gamma_remainder(r);
  const V falling = product.hi + fma(product.hi, excess, product.lo);
  return select(rising, product.hi + product.lo, V(1)) / select(rising, V(1) + excess, falling);
}

// factor * gamma(x), for |x| >= 4. Below zero, gamma(x) = pi / (sin(pi x) |x| gamma(|x|)).
template <typename V>
EXT_INLINE V gamma_by_stirling(V x, V factor) {
  const auto half_log_2pi =
      two_part_cast<element_t<V>>({0.9189385332046728, -3.8782941580672414e-17});
  const auto negative = x < V(0);
  // gamma overflows at 35.04 or 171.62. At the cap it is far out of range, beside a pole too, and
  // its logarithm is still within exp_limit.
  const V a = at_most(abs(x), by_precision<V>(50, 200));
  const auto [hi, lo] = log_two_part(a, V(0));
  const Extended<V> half_log{hi * V(0.5), lo * V(0.5)};
  const Extended<V> sum = a * Extended<V>{hi, lo} + select(negative, half_log, -half_log) - a +
                          Extended<V>{V(half_log_2pi.hi), stirling_error(a) + V(half_log_2pi.lo)};
  const Extended<V> exponent = select(negative, -sum, sum);
  const V divided =
      select_rare(negative, [&] { return factor / sinpi_over_pi(fold_for_sine(x)); }, factor);
  return exp_parts(two_sum(exponent.hi, exponent.lo)).times(divided);
}

}  // namespace detail

// factor * gamma(x), which may be representable where gamma(x) is not. It is infinite at zero, and
// NaN at the negative integers.
template <typename V>
EXT_INLINE V times_gamma(V x, V factor) {
  const V n = round(x);
  const V last_exact = by_precision<V>(14, 23);  // 13! and 22! are the last factorials that fit
  const auto small = abs(x) < V(kStirlingFrom) || (x == n && x > V(0) && x <= last_exact);
  const V result = branch(
      small,
      [&] {
        return factor *
               detail::gamma_by_product(select(n == V(0), x, x - n), select(small, n, V(1)));
      },
      [&] { return detail::gamma_by_stirling(x, factor); });
  const auto at_edge = [&] {
    return select(x < V(0), nan<V>(), factor * select(x == V(0), V(1) / x, x));
  };
  return select_rare((x <= V(0) && x == n) || x == infinity<V>(), at_edge, result);
}

}  // namespace ext::math::inline EXT_TARGET
