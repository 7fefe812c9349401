// The Hurwitz zeta function, the sum of (x + k)^-s over k >= 0, and with it the polygamma
// functions. These run in double. Result is the type that they are rounded to, which sets the
// number of terms.
#pragma once

#include "math/scaled.h"

namespace ext::math::inline EXT_TARGET {

// x^(s - 1) zeta(s, x), for s > 1 and a finite x > 0, by Euler and Maclaurin's formula. Each term
// is taken relative to the first, so the rounding of x + k is never raised to the power s.
template <typename Result, typename S, typename V>
EXT_INLINE S scaled_zeta(S s, V x) {
  constexpr bool kFull = std::same_as<Result, double>;
  constexpr int kDirect = kFull ? 8 : 4;
  constexpr int kCorrections = kFull ? 10 : 5;
  // B(2j) / (2j)!
  const double bernoulli[] = {1 / 12.0,
                              -1 / 720.0,
                              1 / 30240.0,
                              -1 / 1209600.0,
                              1 / 47900160.0,
                              -691 / 1307674368000.0,
                              1 / 74724249600.0,
                              -3617 / 10670622842880000.0,
                              43867 / 5109094217170944000.0,
                              -174611 / 802857662698291200000.0};

  const V reciprocal = V(1) / x;
  // Any smaller x leaves only the first term.
  const V spacing = at_most(reciprocal, V(0x1p200));
  S sum(0);
  S term(1);
  EXT_KEEP_LOOP
  for (int k = 1; k <= kDirect; ++k) {
    sum = sum + term;
    term = exp(-s * log1p_finite(V(k) * spacing));
  }

  const V step = V(1) / (x + V(kDirect));
  // Where s dwarfs x, the tail is zero, and must not become zero times infinity.
  const S rate = select(plain(term) > V(0), s * S(step), S(0));
  S corrections(bernoulli[kCorrections - 1]);
  for (int j = kCorrections - 1; j >= 1; --j) {
    const S rising = (rate + S(V(2 * j - 1) * step)) * (rate + S(V(2 * j) * step));
    corrections = fma(corrections, rising, S(bernoulli[j - 1]));
  }
  sum = fma(term, fma(corrections, rate, S(0.5)), sum);
  return fma(sum, S(reciprocal), term * S(fma(V(kDirect), spacing, V(1))) / (s - S(1)));
}

// Extends positive(x) = c zeta(s, x) to a negative x, for an integer s. With f = x - floor(x), the
// terms below zero are (-1)^s (zeta(s, 1 - f) - zeta(s, 1 - x)). `positive` takes x in two parts.
template <typename V, typename Positive>
EXT_INLINE auto reflect_zeta(V s, V x, Positive positive) {
  using S = decltype(positive(TwoPart<V>{x, x}));
  const auto negative = x < V(0);
  const V whole = select(negative, floor(x), V(0));
  const int parts = any(negative) ? 3 : 1;
  S sum(0);
  EXT_KEEP_LOOP
  for (int part = 0; part < parts; ++part) {
    const V offset = part == 0 ? -whole : (part == 1 ? whole + V(1) : V(1));
    const S value = positive(two_sum(part == 0 ? x : -x, offset));
    const V sign = part == 1 ? parity_sign(s) : -parity_sign(s);
    sum = part == 0 ? value : select(negative, fma(S(sign), value, sum), sum);
    if (part > 0) {  // where terms of both signs overflow, the one nearest zero has the sign
      const V lean = (whole + V(0.5)) - x;
      const V winner = select(lean == V(0), lean, copysign(infinity<V>(), lean));
      sum = select(negative && isnan(plain(sum)), S(winner), sum);
    }
  }
  return sum;
}

template <typename Result, typename S, typename V>
EXT_OUTLINE S zeta(S s, V x) {
  const V order = plain(s);
  const S finite_s = select(order > V(0x1p100), S(0x1p100), s);
  // Infinite at a pole, and 0 at infinity. As in ATen, a fractional s needs a positive x.
  const auto pole = order == V(1) || (x <= V(0) && is_integer(x));
  const auto undefined = !(order >= V(1)) || isnan(x) || (x < V(0) && !pole && !is_integer(order));
  const V special = select(undefined, nan<V>(), select(pole, infinity<V>(), V(0)));
  const V slope = select(undefined || pole, nan<V>(), V(0));
  const auto at = [&](TwoPart<V> point) {
    const Extended<S> log_x = constant<S>(log_extended(point.hi));
    return unscaled(Scaled<S>{(S(1) - finite_s) * log_x, scaled_zeta<Result>(finite_s, point.hi)});
  };
  return unless(
      !(undefined || pole || x == infinity<V>()), [&] { return reflect_zeta(order, x, at); },
      with_value(S(0) * slope, special));
}

// The highest order whose power of a significand fits a double.
constexpr int kMaxPolygammaOrder = 1000;

// (-1)^(n + 1) n! zeta(n + 1, x), for n >= 2. n! and x^n are kept in two parts with their own
// exponents, since either may overflow, and a rounding in x^n would grow n-fold.
template <typename Result>
class Polygamma {
 public:
  explicit Polygamma(int order) : order_(order) {
    TwoPart<double> factorial{1, 0};
    for (int k = 2; k <= order; ++k) {
      int exponent = 0;
      factorial = two_product(static_cast<double>(k), factorial);
      factorial = {std::frexp(factorial.hi, &exponent), std::ldexp(factorial.lo, -exponent)};
      factorial_exponent_ += exponent;
    }
    factorial_ = factorial.hi + factorial.lo;
  }

  template <typename V>
  EXT_INLINE V operator()(V x) const {
    const V sum = reflect_zeta(V(order_ + 1), x, [&](TwoPart<V> at) { return positive(at); });
    // An even order changes sign across a pole, so only at zero, which has a sign, is there a
    // limit.
    const V at_zero = copysign(infinity<V>(), x);
    const V pole = order_ % 2 ? infinity<V>() : select(x == V(0), at_zero, nan<V>());
    const V size = select(x == infinity<V>(), V(0), select(x <= V(0) && is_integer(x), pole, sum));
    return select(x == -infinity<V>(), nan<V>(), order_ % 2 ? size : -size);
  }

 private:
  template <typename V>
  EXT_INLINE V positive(TwoPart<V> x) const {
    const auto [exponent, significand] = decompose(x.hi);
    const auto raised = integer_power(significand, V(order_));
    const V excess = fma(V(order_ + 1), x.lo / x.hi, raised.lo / raised.hi);
    const V ratio = V(factorial_) / raised.hi;
    const V scale = clamp(fma(exponent, V(-order_), V(factorial_exponent_)), V(-2040), V(2040));
    return ldexp(scaled_zeta<Result>(V(order_ + 1), x.hi) * fma(-excess, ratio, ratio), scale);
  }

  int order_;
  double factorial_;
  int factorial_exponent_ = 0;
};

}  // namespace ext::math::inline EXT_TARGET
