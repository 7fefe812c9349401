// The exponential: e^x = 2^k e^r with |r| <= ln(2) / 2 (Cody and Waite), and a polynomial in r.
#pragma once

#include <numbers>

#include "math/coefficients/exp.h"
#include "math/two_part.h"

namespace ext::math {

// x = k ln(2) + r.hi + r.lo, where r.hi has no rounding error.
template <typename V>
struct Reduced {
  V k;
  TwoPart<V> r;
};

template <typename V>
EXT_INLINE V ln2_tail() {  // ln(2) - V(ln(2))
  return by_precision<V>(-1.904654299957768e-09, 2.3190468138462996e-17);
}

template <typename V>
EXT_INLINE Reduced<V> reduce_by_ln2(TwoPart<V> x) {
  const V k = round_product(x.hi, V(std::numbers::log2e));
  return {k, {fma(k, -V(std::numbers::ln2), x.hi), fma(k, -ln2_tail<V>(), x.lo)}};
}

// e^r - 1 for a reduced r.
template <typename V>
EXT_INLINE V expm1_reduced(V r) {
  return fma(r * r, exp_remainder(r), r);
}

// Beyond it, e^x overflows or underflows with any reasonable factor. Within it, ldexp holds.
template <typename V>
EXT_INLINE V exp_limit() {
  return by_precision<V>(174, 1416);
}

// e^x = 2^k (1 + excess)
template <typename V>
struct ExpParts {
  V k;
  V excess;
};

// For |x| <= exp_limit.
template <typename V>
EXT_INLINE ExpParts<V> exp_parts(V x) {
  const auto [k, r] = reduce_by_ln2<V>({x, V(0)});
  return {k, expm1_reduced(fma(k, -ln2_tail<V>(), r.hi))};
}

// factor * e^x, where e^x itself need not be representable.
template <typename V>
EXT_INLINE V scaled_exp(V factor, V x) {
  const auto [k, excess] = exp_parts(clamp(x, -exp_limit<V>(), exp_limit<V>()));
  return ldexp(fma(factor, excess, factor), k);
}

// Below -expm1_limit, e^x - 1 rounds to -1.
template <typename V>
EXT_INLINE V expm1_limit() {
  return by_precision<V>(20, 40);
}

// e^x - 1 = 2^k (e^r - 1) + (2^k - 1), for x < 0. The tail of ln(2) is scaled by k 2^k, which
// keeps it under 0.3 ULP, so it is left out.
template <typename V>
EXT_INLINE V expm1_negative(V x) {
  x = at_least(x, -expm1_limit<V>());
  const auto [k, r] = reduce_by_ln2<V>({x, V(0)});
  const V power = pow2(k);
  return fma(power, expm1_reduced(r.hi), power - V(1));
}

// factor * (2^k e^r - 1), with the factor applied before the last rounding. 2^k must be normal.
template <typename V>
EXT_INLINE V scaled_expm1(TwoPart<element_t<V>> factor, Reduced<V> x) {
  const auto [r, r_tail] = x.r;
  const V power = pow2(x.k);
  const V linear = fma(power, r, power - V(1));
  const V rest = power * fma(r * r, exp_remainder(r), fma(r_tail, r, r_tail));
  return fma(V(factor.hi), linear, fma(V(factor.hi), rest, V(factor.lo) * linear));
}

}  // namespace ext::math
