// Powers: x^y = e^(y log|x|), with the special values of C's pow. Lanes hold doubles, and Result is
// the type whose precision is wanted. The exponent reaches 745, so its logarithm needs 11 bits more
// than the result. For float, a double has them, and base 2 saves a few steps. For double, all
// is carried in two parts.
#pragma once

#include "math/coefficients/power.h"
#include "math/exp.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// factor * x^(y - n) for any x and y, given its value at |x| wherever that is finite and not zero,
// and y is finite.
template <typename V>
EXT_OUTLINE_ON_CPU V special_power(V x, V y, int n, V factor, V usual) {
  const V a = abs(x);
  const auto limits = [&] {
    const V trend = (a - V(1)) * (y - V(n));
    const auto one = y == V(n) || x == V(1) || (a == V(1) && !isnan(y));
    const V zero = V(0) * clamp(factor, V(-1), V(1));
    return select(one, factor, select(trend < V(0), zero, trend * infinity<V>() * factor));
  };
  const V result =
      select_rare(!(a > V(0) && a < infinity<V>() && abs(y) < infinity<V>()), limits, usual);
  // Among the bases with a sign, only -0 and -inf have powers that are not whole.
  const auto even = is_integer(y * V(0.5));
  const V whole = select(n % 2 == 0 ? !even : even, flip_sign(result, x), result);
  return select(is_integer(y), whole, select(x < V(0) && a < infinity<V>(), nan<V>(), result));
}

}  // namespace detail

// A base with its logarithm, which all its powers and their derivatives share.
template <typename Result, typename V>
class Base {
 public:
  EXT_INLINE explicit Base(V x) : x_(x), log_(log_of_magnitude(abs(x))) {}

  // One base for all lanes. It need not be a Result.
  EXT_INLINE explicit Base(const Base<double, double>& base)
      : x_(base.x_), log_{V(base.log_.hi * (1 / kUnit)), V(base.log_.lo * (1 / kUnit))} {}

  // x^y. The error before the last rounding is under u / 2, so a representable power is exact.
  EXT_INLINE V power(V y) const {
    const auto [significand, k] = exponential(exponent_times_log({y, V(0)}));
    const V usual = is_single<Result> ? significand * pow2(k) : ldexp(significand, k);
    return any(is_special(y)) ? detail::special_power(x_, y, 0, V(1), usual) : usual;
  }

  // log(x): -inf at zero, and NaN below.
  EXT_INLINE V log() const { return with_log_limits(x_, (log_.hi + log_.lo) * V(kUnit)); }

  // A derivative in y, given that power of log(x). As in ATen, it is 0 for x = 0 and y >= 0.
  EXT_INLINE V derivative_in_exponent(V power_of_log, V y) const {
    return select(x_ == V(0) && y >= V(0), V(0), power_times(power_of_log, y, 0));
  }

  // factor * x^(y - n), which may be representable where the power is not. The difference is not
  // rounded. A zero factor gives zero.
  EXT_INLINE V power_times(V factor, V y, int n) const {
    const TwoPart<V> t = exponent_times_log(n == 0 ? TwoPart<V>{y, V(0)} : two_sum(y, V(-n)));
    const auto [significand, k] = exponential(t);
    const V half = round_product(k, V(0.5));
    const auto times = [&](V weight) {
      return is_single<Result> ? significand * (weight * pow2(k))
                               : significand * pow2(half) * weight * pow2(k - half);
    };
    const auto beyond = !(abs(t.hi) < limit());
    if (!any(beyond || is_special(y))) {
      return times(factor);
    }
    // A huge factor must not bring back a power that was cut off at the limit.
    const V usual = times(select(beyond, clamp(factor, V(-1), V(1)), factor));
    return select(factor == V(0), V(0), detail::special_power(x_, y, n, factor, usual));
  }

 private:
  template <typename, typename>
  friend class Base;

  // What log_ and the exponents are in units of.
  static constexpr double kUnit = is_single<Result> ? std::numbers::ln2 : 1;

  struct Exponential {
    V significand;
    V k;
  };

  // log(a) = k ln(2) + 2 atanh(s), with s = f / (2 + f) in [-1/7, 1/5], for a positive, finite a.
  // In two parts it is good to 2^-64.
  static EXT_INLINE TwoPart<V> log_of_magnitude(V a) {
    const auto [k, significand] = is_single<Result> ? decompose_normal(a) : decompose(a);
    const V f = significand - V(1);
    const V s = f / (significand + V(1));
    if constexpr (is_single<Result>) {
      return {fma(s, fitted::atanh_ratio_for_float(s * s), k), V(0)};
    } else {
      constexpr TwoPart<double> kTwoThirds{2.0 / 3, 0x1p-53 / 3};
      constexpr TwoPart<double> kLn2{0x1.62e42fefa38p-1, 5.497923018708371e-14};  // k hi is exact
      const auto square = two_product(s, s);
      // What the rounding of s costs: (f - (2 + f) s) / (1 + s).
      const V residual = fma(-s, f, fma(s, V(-2), f));
      const V damped = fma(-s, residual, residual);
      const V correction = fma(damped, fma(square.hi, square.hi, square.hi), damped);

      const V rest = fitted::atanh_from_fifth_power(square.hi);
      const auto series = add_product(V(kTwoThirds.hi), square.hi, rest);
      const auto cube = two_product(s, square.hi);
      const auto tail =
          multiply<V>({cube.hi, fma(s, square.lo, cube.lo)},
                      {series.hi, series.lo + fma(square.lo, rest, V(kTwoThirds.lo))});
      const auto fraction = add_to_product(V(2), s, tail.hi);
      const auto whole = add_to_product(k, V(kLn2.hi), fraction.hi);
      return {whole.hi, fma(k, V(kLn2.lo), whole.lo + (fraction.lo + (tail.lo + correction)))};
    }
  }

  // c + a b in two parts, where c is the larger term.
  static EXT_INLINE TwoPart<V> add_product(V c, V a, V b) {
    const V sum = fma(a, b, c);
    return {sum, fma(a, b, c - sum)};
  }

  // a b + c in two parts, where the product is exact, and is zero or the larger term.
  static EXT_INLINE TwoPart<V> add_to_product(V a, V b, V c) {
    const V sum = fma(a, b, c);
    return {sum, fma(a, b, -sum) + c};
  }

  // Past it, a power is out of range even with a factor. Within it, 2^k is a double, or for a
  // result in double the product of two.
  static EXT_INLINE V limit() { return is_single<Result> ? V(1000) : exp_limit<V>(); }

  EXT_INLINE TwoPart<V> exponent_times_log(TwoPart<V> y) const {
    if constexpr (is_single<Result>) {
      return {y.hi * log_.hi, V(0)};
    } else {
      return multiply(y, log_);
    }
  }

  // 2^k times a polynomial. For double that is 1 + r + r^2 P(r), as good as rounded once.
  static EXT_INLINE Exponential exponential(TwoPart<V> t) {
    const V bounded = clamp(t.hi, -limit(), limit());
    if constexpr (is_single<Result>) {
      const V k = round(bounded);
      return {fitted::exp2_for_float(bounded - k), k};
    } else {
      const auto [k, r] = reduce_by_ln2<V>({bounded, select(bounded == t.hi, t.lo, V(0))});
      const auto [linear, lost] = fast_two_sum(V(1), r.hi);
      const V curve = fma(r.hi * r.hi, fitted::exp_remainder(r.hi), lost);
      return {linear + fma(r.lo, linear + curve, curve), k};
    }
  }

  EXT_INLINE auto is_special(V y) const {
    return !(x_ > V(0) && x_ < infinity<V>() && abs(y) < infinity<V>());
  }

  V x_;
  TwoPart<V> log_;
};

// x^y, for any x and y.
template <typename Result, typename V>
EXT_INLINE V pow(V x, V y) {
  return Base<Result, V>(x).power(y);
}

// The powers of one base in double, for logspace. A whole power is found by squaring, which leaves
// it correctly rounded: 10^-5 is 1e-5.
class Power {
 public:
  explicit Power(double base)
      : base_(base),
        negative_(base < 0),
        ordinary_(base != 0 && std::isfinite(base)),
        parts_(decompose(ordinary_ ? abs(base) : 1)) {}

  template <typename V>
  EXT_INLINE V operator()(V t) const {
    const V result = Base<double, V>(base_).power(t);
    const auto whole = is_integer(t) && abs(t) <= V(kMaxSquaredPower);
    if (!ordinary_) {
      return result;
    }
    return select_rare(whole, [&] { return whole_power(select(whole, t, V(0))); }, result);
  }

 private:
  // Up to this power, a significand stays between 2^-416 and 2^585, so both its parts are normal.
  static constexpr double kMaxSquaredPower = 1000;
  // Within the range of ldexp, and enough to take any such number to zero or infinity.
  static constexpr double kMaxExponent = 2040;

  template <typename V>
  EXT_INLINE V whole_power(V n) const {
    const auto [hi, lo] = integer_power(V(parts_.significand), abs(n));
    const V inverse = V(1) / hi;
    const V refined = fma(inverse, fma(-inverse, lo, fma(-inverse, hi, V(1))), inverse);
    const V magnitude = ldexp(select(n < V(0), refined, hi + lo),
                              clamp(n * V(parts_.exponent), V(-kMaxExponent), V(kMaxExponent)));
    return negative_ ? magnitude * parity_sign(n) : magnitude;
  }

  Base<double, double> base_;
  bool negative_;
  bool ordinary_;
  Decomposed<double> parts_;
};

}  // namespace ext::math::inline EXT_TARGET
