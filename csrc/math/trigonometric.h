// The sine, cosine and tangent: x = k pi / 2 + r with |r| <= pi / 4, and polynomials in r. The
// reduction keeps the digits of r for every x, however near a multiple of pi / 2.
#pragma once

#include <numbers>

#include "math/coefficients/trigonometric.h"
#include "math/half_turns.h"
#include "math/pi.h"

namespace ext::math::inline EXT_TARGET {

template <typename V>
struct SinCos {
  V sin;
  V cos;
};

namespace detail {

// x = k pi / 2 + r - excess. The small part is subtracted, because that keeps the sign of a zero r.
template <typename V>
struct QuarterTurns {
  V biased;  // k + rounding_bias, whose last two bits are the quadrant
  V r;
  V excess;
};

// Up to here the excess stays under r / 8 even at the floats nearest to a multiple of pi / 2, so
// its own rounding is harmless.
template <typename V>
EXT_INLINE V moderate_angle_limit() {
  return by_precision<V>(0x1p17, 0x1p40);
}

// Cody and Waite's reduction, with pi / 2 in three parts. The first comes off exactly, and an FMA
// recovers what the second loses. The first is rounded down, so that 0 times the second is +0.
template <typename V>
EXT_INLINE QuarterTurns<V> moderate_quarter_turns(V x) {
  const V first = by_precision<V>(0x1.921fb4p+0, 0x1.921fb54442d18p+0);
  const V second = by_precision<V>(0x1.4442d2p-24, 0x1.1a62633145c07p-54);
  const V third = by_precision<V>(-0x1.ee59dap-50, -0x1.f1976b7ed8fbcp-110);
  const V biased = fma(x, V(2 * std::numbers::inv_pi), rounding_bias<V>());
  const V k = biased - rounding_bias<V>();
  const V head = fma(k, -first, x);
  const V r = head - k * second;
  return {biased, r, fma(k, third, fma(k, second, r - head))};
}

// Removes from x its nearest multiple of `step`, a power of two, and returns that.
template <typename V>
EXT_INLINE V take_multiple(V& x, double step) {
  const V bias = rounding_bias<V>() * V(step);
  const V multiple = (x + bias) - bias;
  x = x - multiple;
  return multiple;
}

// No float is nearer than 2^-31 half turns to a multiple of pi / 2, and no double than 2^-63. So
// x / pi is summed to a sixteenth of a rounding of that, in three bins. The first two are exact:
// they have steps of 16 u and 256 u^2, and no sum has more than 12 terms that are not zero.
template <typename V>
EXT_OUTLINE QuarterTurns<V> any_quarter_turns(V x) {
  constexpr double kStep = 16 * Precision<V>::unit_roundoff;
  const auto huge = abs(x) > moderate_angle_limit<V>() && abs(x) < infinity<V>();
  V coarse(0), fine(0), rest(0);
  for_half_turn_terms(select(huge, x, V(0)), by_precision<V>(0x1p-59, 0x1p-120), [&](V term) {
    coarse = coarse + take_multiple(term, kStep);
    fine = fine + take_multiple(term, kStep * kStep);
    rest = rest + term;
  });
  const V k = round_product(coarse, V(2));
  const auto near = two_sum(fma(k, V(-0.5), coarse), fine);
  const auto [turns, turns_error] = two_sum(near.hi, near.lo + rest);
  const auto r = multiply<V>({turns, turns_error}, pi_times<V>(1));
  const V sum = r.hi + r.lo;

  const auto usual = moderate_quarter_turns(x);
  return {select(huge, k + rounding_bias<V>(), usual.biased), select(huge, sum, usual.r),
          select(huge, (sum - r.hi) - r.lo, usual.excess)};
}

// An infinite x gives NaN.
template <typename V>
EXT_INLINE QuarterTurns<V> quarter_turns(V x) {
  if (any(abs(x) > moderate_angle_limit<V>())) [[unlikely]] {
    const auto angle = any_quarter_turns(x);
    return {angle.biased, angle.r, angle.excess};
  }
  return moderate_quarter_turns(x);
}

// 0, 2, -0 and -2 in the four quadrants: zero in the even ones, with the sign of the sine.
template <typename V>
EXT_INLINE V quadrant_code(V biased) {
  return on_bits(biased, []<typename Integer>(Integer bits) {
    return bits << Integer(8 * sizeof(element_t<V>) - 2);
  });
}

// Of r - excess. The cosine is 1 - r (r / 2 + ...), so that the square is never rounded.
template <typename V>
EXT_INLINE SinCos<V> sincos_reduced(V r, V excess) {
  const V square = r * r;
  const V cube = square * r;
  const V versine_over_r = fma(r, V(0.5), -fma(cube, fitted::cosine_remainder(square), excess));
  return {r - fma(cube, fitted::sine_remainder(square), excess), fma(-r, versine_over_r, V(1))};
}

// sin(k pi / 2 + r)
template <typename V>
EXT_INLINE V sine_in_quadrant(V biased, SinCos<V> reduced) {
  const V code = quadrant_code(biased);
  return select(code == V(0), reduced.sin, reduced.cos) * copysign(V(1), code);
}

// The v with r cot(r) = 1 - r v, at r - excess. The slope of r cot(r) is within 5% of -0.7 r.
template <typename V>
EXT_INLINE V cotangent_deficit(V r, V excess) {
  return fma(r, V(11.0 / 32), -fma(r, fitted::cotangent_remainder(r * r), V(0.7) * excess));
}

}  // namespace detail

// sin(x + n pi / 2), which is the sine's derivative of order n, for any x.
template <typename V>
EXT_INLINE V shifted_sin(V x, int n) {
  const auto [biased, r, excess] = detail::quarter_turns(x);
  return detail::sine_in_quadrant(biased + V(n), detail::sincos_reduced(r, excess));
}

// Both, for any x.
template <typename V>
EXT_INLINE SinCos<V> sincos(V x) {
  const auto [biased, r, excess] = detail::quarter_turns(x);
  const auto reduced = detail::sincos_reduced(r, excess);
  return {detail::sine_in_quadrant(biased, reduced),
          detail::sine_in_quadrant(biased + V(1), reduced)};
}

template <typename V>
EXT_INLINE V sin(V x) {
  return sincos(x).sin;
}

template <typename V>
EXT_INLINE V cos(V x) {
  return sincos(x).cos;
}

// tan(x) = r / g for an even k and -g / r for an odd one, for any x. The series of g = r cot(r)
// converges far sooner than the tangent's. The quotient is corrected once by its exact residual.
template <typename V>
EXT_INLINE V tan(V x) {
  const auto [biased, r, excess] = detail::quarter_turns(x);
  const V v = detail::cotangent_deficit(r, excess);
  const V g = fma(-r, v, V(1));
  const V g_excess = fma(r, v, g - V(1));

  const auto even = detail::quadrant_code(biased) == V(0);
  const V top = select(even, r, g), top_excess = select(even, excess, g_excess);
  const V bottom = select(even, g, r), bottom_excess = select(even, g_excess, excess);
  const V inverse = V(1) / (bottom - bottom_excess);
  const V quotient = top * inverse;
  const V residual = fma(-quotient, bottom_excess, fma(quotient, bottom, -top) + top_excess);
  const V ratio = fma(-residual, inverse, quotient);
  return select(even, ratio, -ratio);
}

// 1 + tan(x)^2, for any x. A slope can do without the correction.
template <typename V>
EXT_INLINE V tan_slope(V x) {
  const auto [biased, r, excess] = detail::quarter_turns(x);
  const V angle = r - excess;
  const V g = fma(-r, detail::cotangent_deficit(r, excess), V(1));
  const auto even = detail::quadrant_code(biased) == V(0);
  const V ratio = select(even, angle, g) / select(even, g, angle);
  return fma(ratio, ratio, V(1));
}

}  // namespace ext::math::inline EXT_TARGET
