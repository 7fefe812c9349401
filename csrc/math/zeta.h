// The Hurwitz zeta function, the sum of (x + k)^-s over k >= 0 (DLMF 25.11.1), and with it the
// polygamma functions. These run in double. Result is the type that they are rounded to, which sets
// the number of terms.
#pragma once

#include "math/scaled.h"
#include "numeric/gradient.h"

namespace ext::math::inline EXT_TARGET {
namespace detail {

// Euler and Maclaurin's formula (DLMF 2.10.1) sums the first terms as they are, and the others as
// an integral with corrections.
struct ZetaTerms {
  int direct;
  int corrections;
};

// Over a grid of s and x, these leave out 2^-59 of the value in double, and 2^-31 in float.
template <typename Result>
constexpr ZetaTerms kZetaTerms = is_single<Result> ? ZetaTerms{4, 5} : ZetaTerms{8, 10};

// Near x = 1 the derivative in s lacks the first term, so float needs more: these leave out 2^-35.
template <typename Result>
constexpr ZetaTerms kZetaSlopeTerms = is_single<Result> ? ZetaTerms{5, 7} : kZetaTerms<Result>;

// From this s on, x^-s overflows or underflows unless x is 1.
constexpr double kZetaMaxOrder = 0x1p100;
// From this 1 / x on, only the first term counts, even beside the pole 1 / (s - 1) <= 2^52.
constexpr double kZetaMaxSpacing = 0x1p200;

// x^(s - 1) zeta(s, x), from the sum of the direct terms (1 + k / x)^-s and from the next one.
template <typename S, typename V>
EXT_INLINE S with_zeta_tail(S sum, S term, S s, V x, ZetaTerms count) {
  // B(2j) / (2j)!
  static constexpr double bernoulli[] = {1 / 12.0,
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
  const V spacing = at_most(reciprocal, V(kZetaMaxSpacing));
  const V step = V(1) / (x + V(count.direct));
  // Where s dwarfs x, the tail is zero, and must not become zero times infinity.
  const S rate = select(plain(term) > V(0), s * S(step), S(0));
  S corrections(bernoulli[count.corrections - 1]);
  for (int j = count.corrections - 1; j >= 1; --j) {
    const S rising = (rate + V(2 * j - 1) * step) * (rate + V(2 * j) * step);
    corrections = fma(corrections, rising, S(bernoulli[j - 1]));
  }
  sum = fma(term, fma(corrections, rate, S(0.5)), sum);
  return fma(sum, S(reciprocal), term * S(fma(V(count.direct), spacing, V(1))) / (s - S(1)));
}

// x^(s - 1) zeta(s, x), for s > 1 and a finite x > 0. Each term is taken relative to the first, so
// the rounding of x + k is never raised to the power s.
template <typename Result, typename S, typename V>
EXT_INLINE S scaled_zeta(S s, V x) {
  constexpr ZetaTerms kCount = kZetaTerms<Result>;
  const V spacing = at_most(V(1) / x, V(kZetaMaxSpacing));
  S sum(0);
  S term(1);
  EXT_KEEP_LOOP
  for (int k = 1; k <= kCount.direct; ++k) {
    sum = sum + term;
    term = exp(-s * log1p_finite(V(k) * spacing));
  }
  return with_zeta_tail(sum, term, s, x, kCount);
}

// The derivatives in s and in x, for s > 1 and x > 0 within the limits above. That in x is
// -s zeta(s + 1, x) (DLMF 25.11.17). Each of its terms, times 1 + k / x, is one of zeta(s, x), so a
// logarithm and an exponential serve both. In the exponents, s + 1 is never rounded.
template <typename V>
EXT_OUTLINE std::array<V, 2> ordinary_zeta_gradient(unsigned wanted, const V& s, const V& x,
                                                    ZetaTerms count) {
  const V spacing = V(1) / x;
  V raised_sum(0), raised_term(1);
  Dual<V> sum(0), term(1);
  EXT_KEEP_LOOP
  for (int k = 1; k <= count.direct; ++k) {
    raised_sum = raised_sum + raised_term;
    const V logarithm = log1p_finite(V(k) * spacing);
    raised_term = exp(fma(-s, logarithm, -logarithm));
    if (wanted & 1) {
      sum = sum + term;
      term = Dual<V>(V(1), -logarithm) * fma(raised_term, V(k) * spacing, raised_term);
    }
  }

  const Extended<V> log_x = log_extended(x);
  std::array<V, 2> gradient{V(0), V(0)};
  if (wanted & 1) {
    const auto [value, slope] = with_zeta_tail(sum, term, Dual<V>(s, V(1)), x, count);
    gradient[0] = unscaled(Scaled<V>{(V(1) - s) * log_x, fma(value, -log_x.hi, slope)});
  }
  if (wanted & 2) {
    const V raised = with_zeta_tail(raised_sum, raised_term, s + V(1), x, count);
    gradient[1] = unscaled(Scaled<V>{-s * log_x, -s * raised});
  }
  return gradient;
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

}  // namespace detail

// For s >= 1, which may be a dual number S.
template <typename Result, typename S, typename V>
EXT_OUTLINE S zeta(S s, V x) {
  const V order = plain(s);
  const S finite_s = with_value(s, at_most(order, V(detail::kZetaMaxOrder)));
  // Infinite at a pole, and 0 at infinity. As in ATen, a fractional s needs a positive x.
  const auto pole = order == V(1) || (x <= V(0) && is_integer(x));
  const auto undefined = !(order >= V(1)) || isnan(x) || (x < V(0) && !pole && !is_integer(order));
  const V special = select(undefined, nan<V>(), select(pole, infinity<V>(), V(0)));
  const V slope = select(undefined || pole, nan<V>(), V(0));
  const auto at = [&](TwoPart<V> point) {
    const Extended<S> log_x = constant<S>(log_extended(point.hi));
    return unscaled(
        Scaled<S>{(S(1) - finite_s) * log_x, detail::scaled_zeta<Result>(finite_s, point.hi)});
  };
  return select_rare(
      !(undefined || pole || x == infinity<V>()),
      [&] { return detail::reflect_zeta(order, x, at); }, with_value(S(0) * slope, special));
}

// Any derivative, up to the second in s. Each one in x turns zeta(s, x) into -s zeta(s + 1, x).
template <typename V>
EXT_OUTLINE_ON_CPU V zeta_partial(Orders<2> orders, V s, V x) {
  const auto differentiated = [&]<typename A>(A) {
    const A order = variable<A>(s, V(1), V(1));
    A factor(select(s > V(1), V(1), nan<V>()));
    for (int j = 0; j < orders.in[1]; ++j) {
      factor = -factor * (order + V(j));
    }
    const A raised = zeta<double>(order + V(orders.in[1]), x);
    // A constant factor has the slope zero, which would turn an overflow into NaN.
    return orders.in[1] == 0 ? highest(raised) * plain(factor) : highest(factor * raised);
  };
  if (orders.in[0] == 0) {
    return differentiated(s);
  }
  // For a negative x the function exists only at integers s.
  return select(x > V(0), with_dual_of_order<V>(orders.in[0], differentiated), nan<V>());
}

// The derivatives in s and in x, if bits 0 and 1 of `wanted` ask for them.
template <typename Result, typename V>
EXT_INLINE std::array<V, 2> zeta_gradient(unsigned wanted, V s, V x) {
  constexpr detail::ZetaTerms kCount = detail::kZetaSlopeTerms<Result>;
  const auto ordinary = s > V(1) && s < V(detail::kZetaMaxOrder) &&
                        x > V(1 / detail::kZetaMaxSpacing) && x < infinity<V>();
  return with_rare_slopes(
      wanted, ordinary, [&] { return detail::ordinary_zeta_gradient(wanted, s, x, kCount); },
      [&](Orders<2> orders) { return zeta_partial(orders, s, x); });
}

// The highest order whose power of a significand fits a double.
constexpr int kMaxPolygammaOrder = 1000;

// (-1)^(n + 1) n! zeta(n + 1, x), for n >= 2 (DLMF 25.11.12). n! and x^n are kept in two parts with
// their own exponents, since either may overflow, and a rounding in x^n would grow n-fold.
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
    const V sum =
        detail::reflect_zeta(V(order_ + 1), x, [&](TwoPart<V> at) { return positive(at); });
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
    // Within the reach of ldexp, and far beyond overflow and underflow.
    const V scale = clamp(fma(exponent, V(-order_), V(factorial_exponent_)), V(-2040), V(2040));
    return ldexp(detail::scaled_zeta<Result>(V(order_ + 1), x.hi) * fma(-excess, ratio, ratio),
                 scale);
  }

  int order_;
  double factorial_;
  int factorial_exponent_ = 0;
};

}  // namespace ext::math::inline EXT_TARGET
