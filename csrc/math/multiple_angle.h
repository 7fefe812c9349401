// cos(n t) and sin(n t) / sin(t) at y = cos(t), in constant time. They are Chebyshev's T[n] and
// U[n-1]. The degree multiplies the error of t by up to 2^17, so t is held in two parts.
#pragma once

#include <array>

#include "math/coefficients/multiple_angle.h"
#include "math/log.h"
#include "math/sinc.h"

namespace ext::math::inline EXT_TARGET {

// T[n] = first_kind * 2^exponent, and likewise U[n-1].
template <typename V>
struct MultipleAngle {
  V first_kind;
  V second_kind;
  V exponent;

  MultipleAngle() = default;
  EXT_INLINE MultipleAngle(V first_kind, V second_kind, V exponent)
      : first_kind(first_kind), second_kind(second_kind), exponent(exponent) {}
  EXT_INLINE explicit MultipleAngle(int value) : MultipleAngle(V(value), V(value), V(0)) {}

  template <typename Mask>
  friend EXT_INLINE MultipleAngle select(Mask mask, const MultipleAngle& a,
                                         const MultipleAngle& b) {
    return {select(mask, a.first_kind, b.first_kind), select(mask, a.second_kind, b.second_kind),
            select(mask, a.exponent, b.exponent)};
  }
};

namespace detail {

// The square root of x >= 0, and a step of Newton's method. The floor avoids 0 / 0.
template <typename V>
EXT_INLINE TwoPart<V> refined_root(TwoPart<V> x) {
  const V root = sqrt(x.hi);
  return {root, (fma(-root, root, x.hi) + x.lo) / at_least(root + root, V(Limits<V>::min()))};
}

// asin(z) / (pi / 2) to 2^-64, for z in [0, 1/2] and its square.
template <typename V>
EXT_INLINE TwoPart<V> right_angles(TwoPart<V> z, TwoPart<V> square) {
  TwoPart<V> sum{fitted::right_angles_remainder(square.hi), V(0)};
  fitted::for_right_angles_head([&](double hi, double lo) {
    const auto rest = multiply(sum, square);
    const V total = V(hi) + rest.hi;  // the coefficient is the larger, so this is a fast two-sum
    sum = {total, ((V(hi) - total) + rest.hi) + (rest.lo + V(lo))};
  });
  return multiply(sum, z);
}

// For y in [0, 1]: t = pi / 2 - asin(y) up to 1/2, and 2 asin(sqrt(gap / 2)) beyond. Either way the
// arcsine's argument is at most 1/2.
template <typename V>
EXT_INLINE MultipleAngle<V> circular_multiple(V y, V gap, V n) {
  const auto middle = y <= V(0.5);
  const auto either = [&](TwoPart<V> a, TwoPart<V> b) {
    return TwoPart<V>{select(middle, a.hi, b.hi), select(middle, a.lo, b.lo)};
  };
  const TwoPart<V> half_gap{gap * V(0.5), V(0)};
  const auto angle =
      right_angles(either({y, V(0)}, refined_root(half_gap)), either(two_product(y, y), half_gap));

  // n t = (whole + rest) pi / 2, with |rest| <= 1/2.
  const V multiple = select(middle, -n, n + n);
  const V nearest = round_product(multiple, angle.hi);
  const V rest = fma(multiple, angle.lo, fma(multiple, angle.hi, -nearest));
  const V whole = nearest + select(middle, n, V(0));
  const V sine = V(std::numbers::pi) * sinpi_over_pi(rest * V(0.5));
  const V cosine = sqrt(fma(-sine, sine, V(1)));

  const V half_turn_count = floor(whole * V(0.5));
  const auto odd = whole > half_turn_count + half_turn_count;
  const V sign = parity_sign(half_turn_count);
  const V ratio = sign * select(odd, cosine, sine) / sqrt(gap * (V(2) - gap));
  return {sign * select(odd, -sine, cosine), select(gap == V(0), n, ratio), V(0)};
}

// For y = 1 + excess = cosh(t): e^t = y + sinh(t), and e^(n t) / 2 comes out of both results.
template <typename V>
EXT_INLINE MultipleAngle<V> hyperbolic_multiple(V excess, V n) {
  const auto square = two_product(excess, excess);
  const auto radicand = two_sum(square.hi, excess + excess);
  const auto sinh = refined_root<V>({radicand.hi, radicand.lo + square.lo});
  const auto rise = two_sum(excess, sinh.hi);
  const auto growth = two_sum(V(1), rise.hi);
  const auto t = log_two_part(growth.hi, growth.lo + (rise.lo + sinh.lo));

  const auto [hi, lo] = multiply<V>(t, {n, V(0)});
  const auto [k, part] =
      exp_parts<V>({at_most(hi, exp_limit<V>()), select(hi < exp_limit<V>(), lo, V(0))});
  const V decay = expm1_negative(V(-2) * hi);
  const V even = V(2) + decay;
  return {fma(even, part, even), -fma(decay, part, decay) / sinh.hi, k - V(1)};
}

// A derivative of U[n-1] at 1 - gap, from U^(j)(1) = U^(j-1)(1) (n^2 - j^2) / (2 j + 1). For
// n t < 1, term i is under 1 / (2 i + 1)!, so eight of them leave 2^-56.
template <typename V>
EXT_INLINE V second_kind_near_one(int order, V gap, V n) {
  V sum(1);
  EXT_KEEP_LOOP
  for (int i = 8; i > 0; --i) {
    const int j = order + i;
    sum = fma(fma(n, n, V(-j * j)) * gap * V(-1.0 / (i * (2 * j + 1))), sum, V(1));
  }
  V at_one = n;
  for (int j = 1; j <= order; ++j) {
    at_one = at_one * fma(n, n, V(-j * j)) / V(2 * j + 1);
  }
  return at_one * sum;
}

}  // namespace detail

// T[n] and U[n-1], for y >= 0 and gap = 1 - y. Up to y = 1/2 the first must be exact, and from
// there the second.
template <typename V>
EXT_INLINE MultipleAngle<V> multiple_angle(V y, V gap, V n) {
  return branch(
      gap < V(0), [&] { return detail::hyperbolic_multiple(-gap, n); },
      [&] { return detail::circular_multiple(y, gap, n); });
}

// The derivatives of U[n-1] of order - 1 and order, over 2^exponent, for an order of 1 or 2. The
// differential equation cancels to (n t)^(2 order), so below n t = 1 the series takes over.
template <typename V>
EXT_INLINE std::array<V, 2> second_kind_derivatives(int order, V y, V gap, V n,
                                                    const MultipleAngle<V>& angle) {
  const V sine_squared = gap * (V(2) - gap);
  V lower = angle.second_kind;
  V upper = fma(y, lower, -n * angle.first_kind) / sine_squared;
  if (order == 2) {
    lower = upper;
    upper = fma(V(3) * y, lower, fma(-n, n, V(1)) * angle.second_kind) / sine_squared;
  }
  const auto near = n * n * abs(gap) < V(0.5);  // gap is about t^2 / 2
  const auto series = [&](int j) {
    return detail::second_kind_near_one(j, gap, n) * pow2(-angle.exponent);
  };
  return {select_rare(
              near, [&] { return series(order - 1); }, lower),
          select_rare(near, [&] { return series(order); }, upper)};
}

}  // namespace ext::math::inline EXT_TARGET
