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

// ln(2) with a high part of 12 bits, so that a float holds its product with any k.
constexpr double kShortLn2 = 0x1.62ep-1;
constexpr double kShortLn2Lo = 3.1946184945309415e-05;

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

// e^r, for the same r. In Horner's order to the end, it has one large rounding.
template <typename V>
EXT_INLINE V exp_reduced(V r) {
  return fma(fma(fitted::exp_remainder(r), r, V(1)), r, V(1));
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
  const auto [k, r] = reduce_by_ln2<V>({clamp_to_exp_limit(x), V(0)});
  return ldexp(detail::exp_reduced(fma(k, -ln2_lo<V>(), r.hi)), k);
}

// The same bits, sooner where every result is normal, and from twice the code.
template <typename V>
EXT_INLINE V exp_mostly_normal(V x) {
  if (kLdexpIsSlow && !any(abs(x) > by_precision<V>(86, 707))) {
    const auto [k, r] = reduce_by_ln2<V>({x, V(0)});
    return detail::exp_reduced(fma(k, -ln2_lo<V>(), r.hi)) * pow2(k);
  }
  return exp(x);
}

// 2^x = 2^k 2^r, for any x. The difference r = x - k is exact.
template <typename V>
EXT_INLINE V exp2(V x) {
  x = clamp_to_exp_limit(x);
  const V k = round(x);
  const V r = x - k;
  return ldexp(fma(fitted::exp2_secant(r), r, V(1)), k);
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
  const V scaled = x * V(scale);
  const V k = round_product(x * V(scale * std::numbers::log2e), x);
  return {k, detail::expm1_reduced(fma(k, V(-kShortLn2Lo), fma(scaled, x, k * V(-kShortLn2))))};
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

namespace detail {

// 2^k (e^r + shift) - 1, as the rounded part that is linear in r and the rest. The square term is
// exact, so the rest is rounded little more than once. 2^k - 1 is taken to be exact.
template <typename V>
EXT_INLINE TwoPart<V> expm1_shifted(V k, V r, V shift) {
  const V power = pow2(k);
  const V whole = power - V(1);
  const V linear = fma(power, r, whole);
  const V curve = fma(r * V(0.5), r, fma(r * r * r, fitted::exp_cubic_remainder(r), shift));
  return {linear, fma(power, curve, fma(power, r, whole - linear))};
}

}  // namespace detail

// e^x - 1 within 1 ULP, for x < 0. In float, the quicker form above happens to be that close.
template <typename V>
EXT_INLINE V faithful_expm1_negative(V x) {
  if constexpr (is_single<V>) {
    return expm1_negative(x);
  } else {
    const auto [k, r] = reduce_by_ln2<V>({at_least(x, -expm1_limit<V>()), V(0)});
    const auto [linear, rest] = detail::expm1_shifted(k, r.hi, r.lo);
    return linear + rest;
  }
}

// 2^k e^r - 1, as the part that is linear in r and the rest. 2^k must be normal.
template <typename V>
EXT_INLINE TwoPart<V> expm1_parts(Reduced<V> x) {
  const auto [r, r_lo] = fast_two_sum(x.r.hi, x.r.lo);
  return detail::expm1_shifted(x.k, r, fma(r_lo, r, r_lo));
}

// The same, with a factor applied before the last rounding. Far below zero, 2^k - 1 loses 2^k.
template <typename V>
EXT_INLINE V scaled_expm1(TwoPart<element_t<V>> factor, Reduced<V> x) {
  const auto [linear, rest] = expm1_parts(x);
  const auto [hi, lo] = fast_two_sum(linear, rest);
  const V lost = fast_two_sum(V(-1), pow2(x.k)).lo;
  return fma(V(factor.hi), hi, fma(V(factor.hi), lo + lost, V(factor.lo) * hi));
}

// e^x - 1 = 2^k (e^r - 1) + (2^k - 1), for any x.
template <typename V>
EXT_INLINE V expm1(V x) {
  constexpr int kPastOverflow = static_cast<int>(Precision<V>::log_max) + 2;
  const auto [k, r] = reduce_by_ln2<V>({clamp(x, -expm1_limit<V>(), V(kPastOverflow)), V(0)});
  // 2^k may overflow before the result does. Any cap serves at which it is finite and swamps the 1.
  const V kept = at_most(k, by_precision<V>(100, 1000));
  const TwoPart<V> parts = expm1_parts<V>({kept, r});
  const V extra = k - kept;
  // Here 2^k - 1 was rounded to 2^k.
  const auto large = [&] { return (parts.hi + (parts.lo - V(1))) * pow2(extra); };
  return copysign(select_rare(k > V(Limits<V>::digits), large, parts.hi + parts.lo), x);
}

}  // namespace ext::math::inline EXT_TARGET
