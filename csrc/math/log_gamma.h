// The log-gamma function and its first two derivatives, for any x.
//
// For large x, lgamma and digamma are Stirling's series (DLMF 5.11(i)). Below, their roots are
// factored out, and what remains is fitted: by pieces, or in a variable that moves the poles away.
// Negative arguments are reflected (DLMF 5.5(ii)).
#pragma once

#include "math/coefficients/log_gamma.h"
#include "math/log.h"
#include "math/sinc.h"

namespace ext::math::inline EXT_TARGET {

// Stirling's terms cancel toward the roots at 1, 1.46 and 2. From here on they do not: the leading
// term is within a quarter of the result.
constexpr double kStirlingFrom = 4;

constexpr double kHalfLog2Pi = 0.91893853320467274;

// lgamma(x) - ((x - 1/2) log(x) - x + log(2 pi) / 2), for x >= 4.
template <typename V>
EXT_INLINE V stirling_error(V x) {
  const V reciprocal = V(1) / x;
  return reciprocal * fitted::stirling_remainder(reciprocal * reciprocal);
}

namespace detail {

// Within 1 ULP, Stirling's terms need a result of this size to hide their roundings in.
constexpr double kLgammaPiecesBelow = 5;

// lgamma(1 + y) = y (y - 1) G(y), for y in [-1/2, 4], with G by pieces. Both factors are in two
// parts, and the product is rounded once.
template <typename V>
EXT_INLINE V lgamma1p_by_pieces(V y) {
  const auto [z, z_lo] = fast_two_sum(V(-1), y);  // exact where y is the larger
  const auto [roots, roots_lo] = two_product(y, z);
  const Piece<V> ratio = fitted::lgamma_ratio_piece(y);
  const V rest =
      fma(roots, ratio.offset * ratio.secant(), fma(y, z_lo, roots_lo) * ratio.at_center);
  return fma(roots, ratio.at_center, rest);
}

// (x - 1/2) (log(x) - 1) + (log(2 pi) - 1) / 2 + stirling_error(x), given log(x).
template <typename V>
EXT_INLINE V lgamma_by_stirling(V x, TwoPart<V> logarithm) {
  const auto [factor, factor_lo] = fast_two_sum(x, V(-0.5));
  const V leading = logarithm.hi - V(1);
  const V t = V(1) / x;
  const V rest = fma(t, fitted::stirling_remainder(t * t), V(kHalfLog2Pi - 0.5));
  return fma(factor, leading, fma(factor, logarithm.lo, fma(factor_lo, leading, rest)));
}

// log|gamma(x)|, for a finite x > -1/2 other than 0, given log|x|. Below 1/2, it is
// lgamma(1 + x) - log|x|.
template <typename V>
EXT_INLINE V lgamma_unreflected(V x, TwoPart<V> logarithm) {
  const auto small = [&] {
    const auto shifted = x < V(0.5);
    const V near = lgamma1p_by_pieces(select(shifted, x, x - V(1)));
    return select(shifted, (near - logarithm.lo) - logarithm.hi, near);
  };
  return branch(x < V(kLgammaPiecesBelow), small, [&] { return lgamma_by_stirling(x, logarithm); });
}

}  // namespace detail

// lgamma(1 + x) for x >= 0, without rounding the sum where x is small.
template <typename V>
EXT_OUTLINE_ON_CPU V lgamma1p(V x) {
  const V sum = at_most(V(1) + x, V(Limits<V>::max()));  // so that infinity gives infinity
  return branch(
      x < V(detail::kLgammaPiecesBelow - 1), [&] { return detail::lgamma1p_by_pieces(x); },
      [&] { return detail::lgamma_by_stirling(sum, log_parts(decompose_normal(sum))); });
}

// log|gamma(x)|: inf at the poles. From -1/2 down, gamma(x) gamma(-x) = -pi / (x sin(pi x)).
template <typename V>
EXT_INLINE V lgamma(V x) {
  const bool is_usual = all_positive_and_normal(x);
  const auto reflected = x <= V(-0.5);
  const V direct =
      detail::lgamma_unreflected(is_usual ? x : select(reflected, -x, x),
                                 log_parts(is_usual ? decompose_normal(x) : decompose(abs(x))));
  if (is_usual) {
    return direct;
  }
  const V result = select_rare(
      reflected, [&] { return -log(abs(x * sinpi_over_pi(x - round(x)))) - direct; }, direct);
  const auto pole = (x <= V(0) && is_integer(x)) || x == infinity<V>();
  return select(pole, infinity<V>(), result);
}

// digamma(x) = digamma(1 + x) - 1 / x below 3/4, where the pole is over five times the other term,
// and digamma(1 - x) - pi cot(pi x) below zero. It is NaN at the negative integers.
template <typename V>
EXT_INLINE V digamma(V x) {
  constexpr TwoPart<double> kRoot = {1.4616321449683622, 9.5499954299656974e-17};
  const auto root = two_part_cast<element_t<V>>(kRoot);
  const auto raised = x < V(0.75);
  const V a = select(raised, V(1) + abs(x), x);
  const V direct = branch(
      a < V(kStirlingFrom),
      [&] {
        // Exact near the root, also where a is not.
        const V distance = abs(x) - select(raised, V(root.hi - 1), V(root.hi));
        const V ratio = fitted::digamma_ratio((a - V(2)) / (a + V(4)));
        return fma(distance, ratio, ratio * V(-root.lo)) / a;
      },
      [&] {
        const V t = V(1) / a;
        return fma(t, fma(t, fitted::digamma_remainder(t * t), V(-0.5)), log(a));
      });
  const auto negative = [&] { return select(is_integer(x), nan<V>(), direct - pi_cot_pi(x)); };
  const V positive = select_rare(raised, [&] { return direct - V(1) / x; }, direct);
  return select_rare(x < V(0), negative, positive);
}

// trigamma(x) = (1 + R / x) / x, with one fit R for all x >= 0: there is no root to factor out.
// Below zero, trigamma(x) + trigamma(1 - x) = (pi / sin(pi x))^2 (DLMF 5.15).
template <typename V>
EXT_INLINE V trigamma(V x) {
  const auto reflected = x < V(0);
  const V a = select(reflected, V(1) - x, abs(x));
  const V direct = (V(1) + fitted::trigamma_remainder(bounded_ratio(a, 2)) / a) / a;
  return select_rare(reflected, [&] { return pi_csc_pi_squared(x) - direct; }, direct);
}

}  // namespace ext::math::inline EXT_TARGET
