// The logarithm: log(x) = k ln(2) + log(1 + f) with f in [-1/4, 1/2), and a polynomial in f or in
// f / (2 + f).
#pragma once

#include <numbers>

#include "math/coefficients/log.h"
#include "math/exp.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// log(1 + f), for f in [-1/4, 1/2].
template <typename V>
EXT_INLINE V log1p_reduced(V f) {
  return fma(f * f, fitted::log1p_remainder(f), f);
}

}  // namespace detail

// log(x) = k ln(2) + 2 atanh(s), with s = f / (2 + f), in two parts that are good to a fifth of a
// rounding. The low part is up to a fiftieth of the high.
template <typename V>
EXT_INLINE TwoPart<V> log_parts(Decomposed<V> x) {
  const V f = x.significand - V(1);
  const V s = f / (x.significand + V(1));
  const V square = s * s;
  // The rounding of s costs residual / (1 + s).
  const V residual = fma(-s, f, fma(V(-2), s, f));
  const V whole = x.exponent * V(kShortLn2);
  const V hi = fma(V(2), s, whole);
  const V small = fma(x.exponent, V(kShortLn2Lo), fma(-s, residual, residual));
  const V lost = fma(V(2), s, whole - hi);
  return {hi, fma(s * square, fitted::log_ratio_remainder(square), small + lost)};
}

namespace detail {

// Within 1 ULP. In float the polynomial in f is that close, and so short that it is quicker.
template <typename V>
EXT_INLINE V log_decomposed(Decomposed<V> x) {
  if constexpr (is_single<V>) {
    return fma(x.exponent, V(std::numbers::ln2), log1p_reduced(x.significand - V(1)));
  } else {
    const auto [hi, lo] = log_parts(x);
    return hi + lo;
  }
}

}  // namespace detail

// log(x) + offset, for a positive, finite x. The offset goes in before the last rounding.
template <typename V>
EXT_INLINE V log_plus(V x, V offset) {
  const auto [k, significand] = decompose(x);
  return fma(k, V(std::numbers::ln2), offset) + detail::log1p_reduced(significand - V(1));
}

// log(x + error), for a positive, finite x and what its rounding lost, at most 1 in size.
template <typename V>
EXT_INLINE V log_with_error(V x, V error) {
  const auto [k, significand] = decompose(x);
  // The clamp keeps the power normal. Where it binds, |log(x)| > 69 and the error is lost in it.
  const V f = fma(error, pow2(clamp(-k, V(-100), V(100))), significand - V(1));
  return fma(k, V(std::numbers::ln2), detail::log1p_reduced(f));
}

// The same in two parts, good to a hundredth of a rounding in log(2), for use in an exponent.
// log(1 + f) = 2 atanh(s) with s = f / (2 + f), whose leading term can be had exactly.
template <typename V>
EXT_INLINE TwoPart<V> log_two_part(V x, V error) {
  const auto [k, significand] = decompose(x);
  const auto [f, f_error] = two_sum(significand - V(1), ldexp(error, -k));
  const auto divisor = two_sum(V(2), f);
  const V s = f / divisor.hi;
  const V residual = fma(-s, divisor.lo + f_error, fma(-s, divisor.hi, f) + f_error);
  const V square = s * s;
  const V rest =
      fma(s * square, V(2) * fitted::atanh_remainder(square), residual * (V(1) + square - s));
  const auto whole = two_product(k, V(std::numbers::ln2));
  const auto sum = two_sum(whole.hi, s + s);
  return two_sum(sum.hi, rest + (sum.lo + fma(k, ln2_lo<V>(), whole.lo)));
}

// `usual`, or the logarithm of an x that is not positive and finite.
template <typename V>
EXT_INLINE V with_log_limits(V x, V usual) {
  return select_rare(
      !(x > V(0) && x < infinity<V>()),
      [&] { return select(x == V(0), -infinity<V>(), select(x > V(0), x, nan<V>())); }, usual);
}

// log(x), for any x: -inf at zero, and NaN below.
template <typename V>
EXT_INLINE V log(V x) {
  if (all_positive_and_normal(x)) {
    return detail::log_decomposed(decompose_normal(x));
  }
  return with_log_limits(x, detail::log_decomposed(decompose(x)));
}

// log(1 + x), for a finite x > -1: the logarithm of the rounded sum, with what that lost.
template <typename V>
EXT_INLINE V log1p_finite(V x) {
  const V sum = V(1) + x;
  return log_with_error(sum, x - (sum - V(1)));
}

// The same within 1 ULP, and for any x: -inf at -1, and NaN below.
template <typename V>
EXT_INLINE V log1p(V x) {
  const V sum = V(1) + x;
  const V lost = x - (sum - V(1));
  const auto [hi, lo] = log_parts(decompose_normal(sum));
  return with_log_limits(sum, copysign(hi + (lo + lost / sum), x));
}

// log(1 + x) for x in [0, 1]. k is 1 from x = 1/2 on and else 0, so f is exact.
template <typename V>
EXT_INLINE V log1p_of_fraction(V x) {
  const auto halved = x >= V(0.5);
  return select(halved, V(std::numbers::ln2), V(0)) +
         detail::log1p_reduced(select(halved, fma(x, V(0.5), V(-0.5)), x));
}

}  // namespace ext::math::inline EXT_TARGET
