// The exponential: e^x = 2^k e^r with |r| <= ln(2) / 2, and a polynomial in r. The reduction is
// that of Cody and Waite, Software Manual for the Elementary Functions (1980).
#pragma once

#include <numbers>

#include "math/coefficients/exp.h"

namespace ext::math::inline EXT_TARGET {

// x = k ln(2) + r.hi + r.lo, where r.hi has no rounding error.
template <typename V>
struct Reduced {
  V k;
  TwoPart<V> r;
};

// ln(2) - V(ln(2))
template <typename V>
EXT_INLINE V ln2_lo() {
  return by_precision<V>(-1.904654299957768e-09, 2.3190468138462996e-17);
}

// For |x| <= exp_limit.
template <typename V>
EXT_INLINE Reduced<V> reduce_by_ln2(TwoPart<V> x) {
  const V k = round_product(x.hi, V(std::numbers::log2e));
  return {k, {fma(k, -V(std::numbers::ln2), x.hi), fma(k, -ln2_lo<V>(), x.lo)}};
}

namespace detail {

// e^r - 1, for |r| <= ln(2) / 2.
template <typename V>
EXT_INLINE V expm1_reduced(V r) {
  return fma(r * r, fitted::exp_remainder(r), r);
}

}  // namespace detail

// 174 or 1416, where k reaches the end of ldexp's range: twice that of the normal exponents. Beyond
// it, e^x overflows or underflows with any reasonable factor.
template <typename V>
EXT_INLINE V exp_limit() {
  return V(static_cast<int>(-2 * Precision<V>::log_min));
}

// x without its infinities: far enough out, any power of it times e^-|x| is zero.
template <typename V>
EXT_INLINE V clamp_to_exp_limit(V x) {
  return clamp(x, -exp_limit<V>(), exp_limit<V>());
}

// e^x = 2^k (1 + excess). Held so, it can take a factor even where it is not representable.
template <typename V>
struct ExpParts {
  V k;
  V excess;

  EXT_INLINE V times(V factor) const { return ldexp(fma(factor, excess, factor), k); }

  // Times factor * (1 + correction), where the correction is small and so is its rounding.
  EXT_INLINE V times(V factor, V correction) const {
    return ExpParts{k, fma(correction, excess, correction) + excess}.times(factor);
  }
};

// leading * (1 + correction): a simple formula that is nearly right, and a fit for the rest. Being
// small, the correction adds little rounding error.
template <typename V>
struct Corrected {
  V leading;
  V correction;

  EXT_INLINE V value() const { return fma(leading, correction, leading); }
  EXT_INLINE V times(ExpParts<V> exponential) const {
    return exponential.times(leading, correction);
  }
};

// e^(x.hi + x.lo), for |x| <= exp_limit.
template <typename V>
EXT_INLINE ExpParts<V> exp_parts(TwoPart<V> x) {
  const auto [k, r] = reduce_by_ln2(x);
  return {k, detail::expm1_reduced(r.hi + r.lo)};
}

// e^x, for any x.
template <typename V>
EXT_INLINE ExpParts<V> exp_parts(V x) {
  const auto [k, r] = reduce_by_ln2<V>({clamp_to_exp_limit(x), V(0)});
  return {k, detail::expm1_reduced(fma(k, -ln2_lo<V>(), r.hi))};
}

// e^x, for any x. The power of two goes on last, so overflow and underflow need no case.
template <typename V>
EXT_INLINE V exp(V x) {
  const auto [k, excess] = exp_parts(x);
  return ldexp(V(1) + excess, k);
}

// 2^x = 2^k e^((x - k) ln(2)), for any x. The difference is exact.
template <typename V>
EXT_INLINE ExpParts<V> exp2_parts(V x) {
  x = clamp_to_exp_limit(x);
  const V k = round(x);
  return {k, detail::expm1_reduced((x - k) * V(std::numbers::ln2))};
}

// e^(scale x^2), where |scale| is 1 or 1/2 and the exponent is within exp_limit. The square is
// never rounded: k times a short ln(2) is exact, and comes off it in an FMA.
template <typename V>
EXT_INLINE ExpParts<V> exp_of_bounded_square(V x, double scale) {
  constexpr double kLn2Hi = 0x1.62ep-1;  // 12 bits, so that a float holds its product with k
  constexpr double kLn2Lo = 3.1946184945309415e-05;  // ln(2) - kLn2Hi
  const V scaled = x * V(scale);
  const V k = round_product(x * V(scale * std::numbers::log2e), x);
  return {k, detail::expm1_reduced(fma(k, V(-kLn2Lo), fma(scaled, x, k * V(-kLn2Hi))))};
}

// The same for any x. The limit is sqrt(exp_limit / |scale|), rounded down.
template <typename V>
EXT_INLINE ExpParts<V> exp_of_square(V x, double scale) {
  const V limit = scale * scale == 1 ? by_precision<V>(13, 37) : by_precision<V>(18, 53);
  return exp_of_bounded_square(at_most(abs(x), limit), scale);
}

// Below -expm1_limit, e^x - 1 rounds to -1. It is -log(u / 2), 17.3 or 37.4, with some to spare.
template <typename V>
EXT_INLINE V expm1_limit() {
  return by_precision<V>(20, 40);
}

// e^x - 1 = 2^k (e^r - 1) + (2^k - 1), for x < 0. The low part of ln(2) is scaled by k 2^k, which
// keeps it under 0.3 ULP, so it is left out.
template <typename V>
EXT_INLINE V expm1_negative(V x) {
  x = at_least(x, -expm1_limit<V>());
  const auto [k, r] = reduce_by_ln2<V>({x, V(0)});
  const V power = pow2(k);
  return fma(power, detail::expm1_reduced(r.hi), power - V(1));
}

// 2^k e^r - 1, as the part that is linear in r and the rest. 2^k must be normal.
template <typename V>
EXT_INLINE TwoPart<V> expm1_parts(Reduced<V> x) {
  const auto [r, r_lo] = x.r;
  const V power = pow2(x.k);
  const V curve = r * r * fitted::exp_remainder(r);
  return {fma(power, r, power - V(1)), power * fma(r_lo, (V(1) + r) + curve, curve)};
}

// The same, with a factor applied before the last rounding.
template <typename V>
EXT_INLINE V scaled_expm1(TwoPart<element_t<V>> factor, Reduced<V> x) {
  const auto [linear, rest] = expm1_parts(x);
  return fma(V(factor.hi), linear, fma(V(factor.hi), rest, V(factor.lo) * linear));
}

// e^x - 1 = 2^k (e^r - 1) + (2^k - 1), for any x.
template <typename V>
EXT_INLINE V expm1(V x) {
  constexpr int kPastOverflow = static_cast<int>(Precision<V>::log_max) + 2;
  const auto [k, r] = reduce_by_ln2<V>({clamp(x, -expm1_limit<V>(), V(kPastOverflow)), V(0)});
  // 2^k may overflow before the result does. Any cap serves at which it is finite and swamps the 1.
  const V kept = at_most(k, by_precision<V>(100, 1000));
  const auto [linear, rest] = expm1_parts<V>({kept, r});
  return copysign((linear + rest) * pow2(k - kept), x);
}

}  // namespace ext::math::inline EXT_TARGET
