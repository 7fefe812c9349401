// The factors e^x and e^(iy) of a complex exponential, to a hundredth of a rounding, for formulas
// that cancel them or multiply many of them. They are Taylor series with leading terms in two
// parts.
#pragma once

#include "math/complex_polar.h"
#include "math/exp.h"
#include "numeric/extended.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

EXT_INLINE constexpr double factorial(int n) {
  double product = 1;
  for (int k = 2; k <= n; ++k) {
    product *= k;
  }
  return product;
}

// a + b, for a b that is smaller than a or cancels it exactly.
template <typename V>
EXT_INLINE Extended<V> ordered_sum(V a, Extended<V> b) {
  const auto [hi, lo] = fast_two_sum(a, b.hi);
  return {hi, lo + b.lo};
}

// 1 / n! + x / (n + kStep)! + ... + x^j / kLast!, by Horner's rule. The terms up to 1 / kExact! are
// summed in two parts.
template <int n, int kStep, int kExact, int kLast, typename V>
EXT_INLINE Extended<V> factorial_series(Extended<V> x) {
  constexpr double kFactorial = factorial(n);
  constexpr auto kCoefficient = static_cast<element_t<V>>(1 / kFactorial);
  if constexpr (n == kLast) {
    return Extended<V>(kCoefficient);
  } else if constexpr (n > kExact) {
    const V rest = factorial_series<n + kStep, kStep, kExact, kLast>(x).hi;
    return Extended<V>(fma(x.hi, rest, V(kCoefficient)));
  } else {
    const Extended<V> rest = factorial_series<n + kStep, kStep, kExact, kLast>(x);
    Extended<V> sum =
        ordered_sum(V(kCoefficient), n == kExact ? Extended<V>(x.hi * rest.hi) : x * rest);
    if constexpr (n > 2) {  // the coefficient was rounded
      sum.lo = sum.lo + V(fma<double>(-kCoefficient, kFactorial, 1) / kFactorial);
    }
    return sum;
  }
}

}  // namespace detail

// e^x = 2^k (1 + excess)
template <typename V>
struct ExtendedExp {
  V k;
  Extended<V> excess;

  EXT_INLINE Extended<V> significand() const { return detail::ordered_sum(V(1), excess); }

  // e^x - 1, where 2^k is normal.
  EXT_INLINE Extended<V> less_one() const {
    const V power = pow2(k);
    const auto [hi, lo] = two_sum(power, V(-1));
    return detail::ordered_sum(hi, Extended<V>(power * excess.hi, fma(power, excess.lo, lo)));
  }
};

// For |x| <= exp_limit. The series ends where its terms are under u / 256.
template <typename V>
EXT_INLINE ExtendedExp<V> extended_exp(V x) {
  const auto [k, reduced] = reduce_by_ln2<V>({x, V(0)});
  const auto [hi, lo] = two_sum(reduced.hi, reduced.lo);
  const Extended<V> r(hi, lo);
  return {k, r * detail::factorial_series<1, 1, 3, is_single<V> ? 9 : 14>(r)};
}

// e^(iy), and 1 - cos(y) with its relative accuracy.
template <typename V>
struct ExtendedCis {
  Complex<Extended<V>> unit;
  Extended<V> versine;
};

// For |r| <= pi / 4.
template <typename V>
EXT_INLINE ExtendedCis<V> extended_cis_of_reduced(Extended<V> r) {
  const Extended<V> square = r * r;
  const auto sine = r * detail::factorial_series<1, 2, 3, is_single<V> ? 11 : 17>(-square);
  const auto versine = square * detail::factorial_series<2, 2, 4, is_single<V> ? 12 : 18>(-square);
  return {{detail::ordered_sum(V(1), -versine), sine}, versine};
}

// For any y. The high part of the sine keeps the sign of a zero.
template <typename V>
EXT_INLINE ExtendedCis<V> extended_cis(V y) {
  const auto [biased, r, excess] = detail::quarter_turns(y);
  const V quarters = biased - rounding_bias<V>();
  const auto reduced = extended_cis_of_reduced(detail::ordered_sum(r, -Extended<V>(excess)));
  const auto unit = turned(reduced.unit, quarters);
  return {unit, select(is_integer(quarters * V(0.25)), reduced.versine,
                       detail::ordered_sum(V(1), -unit.re))};
}

// hi + lo, where both are finite.
template <typename V>
EXT_INLINE V collapse(Extended<V> x) {
  return x.hi + x.lo;
}

}  // namespace ext::math::inline EXT_TARGET
