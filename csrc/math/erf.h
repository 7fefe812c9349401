// The error function and the normal distribution, for any x (DLMF 7.2).
//
// Their tails are e^(-x^2) (1 + C) / (1 + c x), with a constant c that makes the correction C small
// everywhere. C is a polynomial in a bounded variable. The idea is that of Shepherd and
// Laframboise, Mathematics of Computation 36 (1981), 249-253.
#pragma once

#include "math/coefficients/erf.h"
#include "math/exp.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

constexpr double kTwoOverSqrtPi = 2 * std::numbers::inv_sqrtpi;
constexpr double kOneOverSqrt2Pi = std::numbers::inv_sqrtpi / std::numbers::sqrt2;

namespace detail {

// erfcx(a) = e^(a^2) erfc(a), for a >= 0. c = 7/4 is close to the sqrt(pi) that is right at
// infinity. The divisor is halved, so that it cannot overflow.
template <typename V>
EXT_INLINE Corrected<V> erfcx_parts(V a) {
  return {V(0.5) / fma(a, V(0.875), V(0.5)), fitted::erfcx_correction(bounded_ratio(a, 3))};
}

}  // namespace detail

// factor * e^(a^2 / 2) ndtr(-a), for a >= 0, which is Mills's ratio for a factor of sqrt(2 pi).
// c = 5/4 is close to the sqrt(pi / 2) that is right at infinity.
template <typename V>
EXT_INLINE Corrected<V> mills_parts(V a, V factor) {
  return {factor / fma(a, V(2.5), V(2)), fitted::mills_correction(bounded_ratio(a, 4))};
}

// Beyond it, the normal density underflows to zero even with a factor of |x|.
template <typename V>
EXT_INLINE V normal_limit() {
  return by_precision<V>(14.6, 39);
}

// factor * ndtr(-a), for 0 <= a <= normal_limit. That range needs a shorter polynomial.
template <typename V>
EXT_INLINE V normal_tail(V a, V factor) {
  const V correction = fitted::normal_tail_correction(a / (V(3.5) + a));
  return exp_of_bounded_square(a, -0.5).times(factor / fma(a, V(2.5), V(2)), correction);
}

// erf(x), by pieces. At the limit erfc < u / 2, so erf rounds to 1.
template <typename V>
EXT_INLINE V erf(V x) {
  const V a = at_most(abs(x), by_precision<V>(4, 6));
  return flip_sign(fitted::erf_piece(a).value_from_origin(), x);
}

// erf'(x) = 2 / sqrt(pi) e^(-x^2)
template <typename V>
EXT_INLINE V erf_slope(V x) {
  return exp_of_square(x, -1).times(V(kTwoOverSqrtPi));
}

// erfc(x) = e^(L - x^2) = 2^k e^r, with L = log(erfcx(x)) by pieces, and 2 - erfc(-x) below zero.
// The large terms of r cancel exactly. In float, which has the tighter bound, k steps by eighths,
// and r is then so small that its roundings hardly count.
template <typename V>
EXT_INLINE V erfc(V x) {
  const V a = at_most(abs(x), by_precision<V>(10.1, 27.3));  // where it has underflowed to zero
  const auto [square, square_lo] = two_product(a, a);
  const Piece<V> logarithm = fitted::log_erfcx_piece(a);
  const V offset = logarithm.offset, secant = logarithm.secant();

  const V bias = rounding_bias<V>() * by_precision<V>(0.125, 1);
  // The tangent is near enough to choose k, and is known early.
  const V estimate = fma(offset, logarithm.slope, logarithm.at_center) - square;
  const V row = fma(estimate, V(std::numbers::log2e), bias);
  const V k = row - bias;
  const V large = fma(k, V(-kShortLn2), logarithm.at_center) - square;
  const V small = fma(k, V(-kShortLn2Lo), -square_lo);
  V tail;
  if constexpr (is_single<V>) {
    const V r = fma(offset, secant, large) + (small + fitted::root_of_two(row, 1));
    const V excess = detail::expm1_reduced(r);
    tail = ExpParts<V>{floor(k), excess}.times(fitted::root_of_two(row, 0));
  } else {
    tail = ldexp(detail::exp_reduced(fma(offset, secant, small) + large), k);
  }
  return select(x < V(0), V(2) - tail, tail);
}

// erfcx(x) = e^(x^2) erfc(x), and 2 e^(x^2) - erfcx(-x) below zero.
template <typename V>
EXT_INLINE V erfcx(V x) {
  const V positive = detail::erfcx_parts(abs(x)).value();
  return select_rare(
      x < V(0), [&] { return exp_of_square(x, 1).times(V(2)) - positive; }, positive);
}

// erfcx'(x) = 2 x erfcx(x) - 2 / sqrt(pi) would cancel for large x, so it has a fit of its own.
// Below zero it is 4 x e^(x^2) + erfcx'(-x).
template <typename V>
EXT_INLINE V erfcx_slope(V x) {
  const V a = abs(x);
  const V positive = fitted::erfcx_slope_ratio(V(3) / (V(3) + a)) / (V(1) + a) / (V(1) + a);
  const auto reflected = [&] {
    // The result overflows from -27 on. The cap keeps its factor finite.
    return exp_of_square(x, 1).times(V(4) * at_least(x, V(-100))) + positive;
  };
  return select_rare(x < V(0), reflected, positive);
}

// The normal distribution function, erfc(-x / sqrt(2)) / 2, without rounding that quotient.
template <typename V>
EXT_INLINE V ndtr(V x) {
  const V tail = normal_tail(at_most(abs(x), normal_limit<V>()), V(1));
  return select(x < V(0), tail, V(1) - tail);
}

// ndtr'(x) = e^(-x^2 / 2) / sqrt(2 pi)
template <typename V>
EXT_INLINE V normal_density(V x) {
  return exp_of_square(x, -0.5).times(V(kOneOverSqrt2Pi));
}

// log(ndtr(x)). One logarithm serves both sides: of the scaled tail below zero, where -x^2 / 2 is
// then added, and of 1 - tail above.
template <typename V>
EXT_INLINE V log_ndtr(V x) {
  // The cap keeps the scaled tail normal. x^2 has overflowed before it.
  const auto scaled = mills_parts(at_most(abs(x), by_precision<V>(1e30, 1e300)), V(1));
  const V tail = scaled.times(exp_of_square(x, -0.5));
  const V body = V(1) - tail;
  const auto negative = x < V(0);
  const V logarithm = log_with_error(select(negative, scaled.value(), body),
                                     select(negative, V(0), (V(1) - body) - tail));
  const V above = copysign(logarithm, V(-1));  // which underflows to -0
  return select(negative, fma(x * V(-0.5), x, logarithm), select(isnan(x), x, above));
}

// log_ndtr'(x), the density over ndtr. Below zero their exponentials cancel exactly.
template <typename V>
EXT_INLINE V log_ndtr_slope(V x) {
  const V a = abs(x);
  const auto scaled = mills_parts(a, V(1));
  const auto gaussian = exp_of_square(x, -0.5);
  const V below =
      fma(a, V(2.5 * kOneOverSqrt2Pi), V(2 * kOneOverSqrt2Pi)) / (V(1) + scaled.correction);
  return select(x < V(0), below,
                gaussian.times(V(kOneOverSqrt2Pi) / (V(1) - scaled.times(gaussian))));
}

}  // namespace ext::math::inline EXT_TARGET
