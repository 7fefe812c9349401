// The logistic function and its relatives, all from e^-|x|, which cannot overflow.
#pragma once

#include "math/coefficients/logistic.h"
#include "math/exp.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

// sigma(x) = 1 / (1 + e^-x) and its slope, as factors of a product that may be representable where
// they are not.
template <typename V>
class Logistic {
 public:
  EXT_INLINE explicit Logistic(V x)
      : negative_(x < V(0)),
        parts_(exp_parts(-abs(x))),
        decay_((V(1) + parts_.excess) * pow2(at_least(parts_.k, V(kLeastExponent)))) {}

  // e^-|x|, to be added to 1: it stops falling at about 2^kLeastExponent.
  EXT_INLINE V decay() const { return decay_; }

  // finish(factor e^x) for x < 0, else finish(factor), where `finish` is linear. The power of two
  // goes on last, so that a subnormal result is rounded once.
  template <typename Finish>
  EXT_INLINE V weighted(V factor, Finish finish) const {
    const V product = select(negative_, fma(factor, parts_.excess, factor), factor);
    return ldexp(finish(product), select(negative_, parts_.k, V(0)));
  }

  // factor * sigma(x)
  EXT_INLINE V times(V factor) const {
    return weighted(factor, [&](V product) { return product / (V(1) + decay_); });
  }

  // sigma(-x), to be added to something of size 1.
  EXT_INLINE V complement() const { return select(negative_, V(1), decay_) / (V(1) + decay_); }

  // factor * sigma'(x)
  EXT_INLINE V slope_times(V factor) const {
    return parts_.times(factor / fma(decay_, decay_ + V(2), V(1)));
  }

 private:
  // A normal power of two in float, as pow2 needs, and one that is lost beside 1 in double.
  static constexpr int kLeastExponent = -120;

  decltype(V(0) < V(0)) negative_;
  ExpParts<V> parts_;
  V decay_;
};

// 1 / (1 + e^-x), and e^x / (1 + e^x) below zero. With the sign apart, the compiler shares the
// exponential between x and -x.
template <typename V, typename Mask>
EXT_INLINE V sigmoid(V magnitude, Mask negative) {
  const V decay = exp(-magnitude);
  return select(negative, decay, V(1)) / (V(1) + decay);
}

template <typename V>
EXT_INLINE V sigmoid(V x) {
  return sigmoid(abs(x), x < V(0));
}

// log(1 + e^-|x|), by which softplus exceeds max(x, 0).
template <typename V>
EXT_INLINE V softplus_excess(V x) {
  return log1p_of_fraction(exp(-abs(x)));
}

namespace detail {

// tanh(a), for 0 <= a <= 18, where 2^k + 1 is exact. With a = k ln(2) / 2 + s and s coth(s) = 1 +
// c, the addition formula is
//   ((2^k - 1) (1 + c) + (2^k + 1) s) / ((2^k + 1) (1 + c) + (2^k - 1) s).
// Both sums are in two parts, and the quotient is corrected by its residual.
template <typename V>
EXT_INLINE V tanh_by_addition(V a) {
  // Rounding a little down keeps s above -1/6, where the low parts are exact.
  const V k = floor(fma(a, V(2 * std::numbers::log2e), V(0.475)));
  const V s = fma(k, V(-0.5 * std::numbers::ln2), a);
  const V c = s * s * fitted::coth_remainder(s * s);
  const auto sum = [&](V whole, V other) {
    const V hi = fma(other, s, whole);
    return TwoPart<V>{hi, fma(whole, c, fma(other, s, whole - hi))};
  };
  const V power = pow2(k);
  const TwoPart<V> above = sum(power - V(1), power + V(1));
  const TwoPart<V> below = sum(power + V(1), power - V(1));
  const V inverse = V(1) / (below.hi + below.lo);
  const V q = above.hi * inverse;
  // The low part of ln(2) counts for small k only, where the residual's slope in it is near -1.4 k.
  const V small = fma(-q, below.lo, fma(k, V(-1.4) * ln2_lo<V>(), above.lo));
  return fma(fma(-q, below.hi, above.hi) + small, inverse, q);
}

}  // namespace detail

// tanh(x). Pieces are quicker in float, where they are short. At their end it has rounded to 1.
template <typename V>
EXT_INLINE V tanh(V x) {
  const V a = abs(x);
  if constexpr (is_single<V>) {
    return flip_sign(fitted::tanh_piece(at_most(a, V(9.5))).value_from_origin(), x);
  } else {
    const auto saturating = [&] { return fma(V(-2), exp(V(-2) * at_most(a, V(20))), V(1)); };
    return flip_sign(select_rare(a > V(18), saturating, detail::tanh_by_addition(a)), x);
  }
}

// log(p / (1 - p)) = k ln(2) + 2 atanh(s), for p <= 1/2. With q = 2^k (1 - p), it has
// s = (p - q) / (p + q), whose numerator is formed without rounding 1 - p. For a negligible p it is
// log(p), where 2^k could be subnormal.
template <typename V>
EXT_INLINE V logit_of_lower_half(V p) {
  // This is between the odds and 9/8 of them, so |s| <= 1/5.
  const V odds = p * fma(p, V(2), V(1));
  const V k = decompose_normal(odds).exponent;
  const V power = nearest_power_of_two(odds);
  const V difference = fma(power, p - V(0.5), fma(power, V(-0.5), p));
  const V s = difference / fma(V(2), p, -difference);
  const V square = s * s;
  const V usual =
      fma(k, V(std::numbers::ln2), fma(s * square, fitted::log_ratio_remainder(square), s + s));
  return select_rare(!(p > V(kNegligible)), [&] { return log(p); }, usual);
}

// log(1 - e^x), for x <= 0: log(-expm1(x)) above -ln(2), and log1p(-e^x) below. Each takes the
// smaller of e^x and 1 - e^x, and one logarithm serves both. The forms are from Maechler,
// Accurately Computing log(1 - exp(-|a|)) (2012).
template <typename V>
EXT_INLINE V log1mexp(V x) {
  const auto near = x > V(-std::numbers::ln2);
  const V small = branch(near, [&] { return -expm1_negative(x); }, [&] { return exp(x); });
  const V rest = select(near, small, V(1) - small);
  const V logarithm = log_with_error(rest, select(near, V(0), (V(1) - rest) - small));
  return select(x > V(0), nan<V>(), with_log_limits(rest, copysign(logarithm, V(-1))));
}

// log1mexp'(x) = e^x / (e^x - 1)
template <typename V>
EXT_INLINE V log1mexp_slope(V x) {
  return select(x > V(0), nan<V>(), -exp(x) / abs(expm1_negative(x)));
}

// log(e^y - 1), for y >= 0. From y = 0.4 on, where e^y is about 3/2, it is
// log1p(2 expm1(y - ln(2))), which keeps its root at ln(2).
template <typename V>
EXT_INLINE V softplus_inverse(V y) {
  const V linear_from(expm1_limit<double>());  // beyond it, e^-y is lost and the result is y
  const auto near = y < V(0.4);
  const auto [k, r] = reduce_by_ln2<V>({clamp(y, V(0), linear_from), V(0)});
  const auto [linear, rest] = expm1_parts<V>({select(near, k, k - V(1)), r});
  const V scale = select(near, V(1), V(2));
  const auto head = two_sum(scale * linear, scale - V(1));
  const auto sum = two_sum(head.hi, fma(scale, rest, head.lo));
  const V usual = with_log_limits(sum.hi, log_with_error(sum.hi, sum.lo));
  return select(y < V(0), nan<V>(), select(y > linear_from, y, usual));
}

// softplus_inverse'(y) = 1 / (1 - e^-y)
template <typename V>
EXT_INLINE V softplus_inverse_slope(V y) {
  return select(y < V(0), nan<V>(), V(1) / abs(expm1_negative(-y)));
}

}  // namespace ext::math::inline EXT_TARGET
