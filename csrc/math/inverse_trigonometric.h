// The inverse trigonometric functions. Each is a multiple of pi / 4, plus an odd polynomial in a
// small t. Where the rounding of t would show in the result, its error is carried along.
#pragma once

#include "math/coefficients/inverse_trigonometric.h"
#include "math/pi.h"
#include "numeric/rough_quotient.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// eighths pi / 4 + t (1 + bend), rounded once. The first term is zero or else the larger.
template <typename V>
EXT_INLINE V from_eighth_turns(V eighths, TwoPart<V> t, V bend) {
  const auto [hi, lo] = pi_times<V>(0.25);
  const V head = fma(eighths, hi, t.hi);
  const V lost = fma(eighths, hi, -head) + t.hi;
  return head + fma(t.hi, bend, lost + fma(eighths, lo, t.lo));
}

// The arcsine of a in [0, 1] is a (1 + bend) up to 1/2. Beyond, it is pi / 2 less the arc whose
// chord is sqrt(2 - 2 a), and that arc is chord (1 + bend). For a > 1 the chord is NaN.
template <typename V>
struct Arc {
  V chord_squared;
  V chord;
  V bend;

  EXT_INLINE explicit Arc(V a) : chord_squared(fma(a, V(-2), V(2))), chord(sqrt(chord_squared)) {
    const V square = at_most(a * a, fma(a, V(-0.5), V(0.5)));
    bend = square * fitted::arcsine_remainder(square);
  }

  // What the rounding of the chord lost, given the chord with either sign.
  EXT_INLINE V error_of(V t) const { return fma(-t, t, chord_squared) * rough_quotient(0.5, t); }
};

// The legs of a right triangle, scaled so that their sum is finite, and so that the residual of
// their quotient underflows only where it is negligible. Limits follow C's atan2.
template <typename V>
struct Legs {
  V shorter;
  V longer;
};

template <typename V>
EXT_INLINE Legs<V> scaled_legs(V a, V b) {
  const V shorter = at_most(a, b), longer = at_least(b, a);  // between them, they keep a NaN
  const V low = by_precision<V>(0x1p-63, 0x1p-511), high = by_precision<V>(0x1p63, 0x1p511);
  if (!any(longer < low || longer > high)) [[likely]] {
    return {shorter, longer};
  }
  const auto infinite = longer == infinity<V>();
  const V scale = select(longer < low, high, select(longer > high, V(0x1p-4), V(1)));
  return {select(infinite, select(shorter == longer, V(1), shorter * V(0)), shorter * scale),
          select(infinite || longer == V(0), V(1), longer * scale)};
}

}  // namespace detail

// asin(a) = pi / 2 - 2 asin(sqrt((1 - a) / 2)) beyond 1/2. NaN outside [-1, 1].
template <typename V>
EXT_INLINE V asin(V x) {
  const V a = abs(x);
  const detail::Arc<V> arc(a);
  const V folded =
      detail::from_eighth_turns(V(2), {-arc.chord, -arc.error_of(arc.chord)}, arc.bend);
  return copysign(select(a > V(0.5), folded, fma(a, arc.bend, a)), x);
}

// acos(x) = pi / 2 - asin(x) up to 1/2 in size. Beyond, it is 2 asin(sqrt((1 - |x|) / 2)), or pi
// less that for a negative x. NaN outside [-1, 1].
template <typename V>
EXT_INLINE V acos(V x) {
  const V a = abs(x);
  const detail::Arc<V> arc(a);
  const auto folded = a > V(0.5);
  const V t = select(folded, copysign(arc.chord, x), -x);
  return detail::from_eighth_turns(select(folded, V(2) - copysign(V(2), x), V(2)),
                                   {t, select(folded, arc.error_of(t), V(0))}, arc.bend);
}

// atan(a) = pi / 4 + atan((a - 1) / (a + 1)) from 0.6, and pi / 2 + atan(-1 / a) from 2. With these
// thresholds, the errors of the quotient stay under a third of the result's ULP.
template <typename V>
EXT_INLINE V atan(V x) {
  const V a = abs(x);
  const V center = select(a > V(0.6), V(1), V(0));
  const auto large = a > V(2);
  const V t = select(large, V(-1), a - center) / select(large, a, fma(a, center, V(1)));
  const V eighths = select(large, V(2), center);
  const V square = t * t;
  const auto [hi, lo] = pi_times<V>(0.25);
  const V offset = t + fma(t * square, fitted::arctangent_remainder(square), eighths * lo);
  return copysign(fma(eighths, hi, offset), x);
}

// The angle of (x, y), with the limits and signed zeros of C. For legs n <= d, the angle is
// atan(n / d) up to n = d / 2, and pi / 4 + atan((n - d) / (n + d)) beyond, where n - d is exact.
// In the next three octants, the angle is that plus -2, 2 and -4 eighths of a turn, in size.
template <typename V>
EXT_INLINE V atan2(V y, V x) {
  const auto [n, d] = detail::scaled_legs(abs(y), abs(x));
  const V center = select(n + n > d, V(1), V(0));
  const V top = fma(-center, d, n);
  const V bottom = fma(center, n, d);
  const V t = top / bottom;

  const V behind = V(2) - copysign(V(2), x);
  const V eighths = center + select(abs(y) > abs(x), behind - V(2), -behind);
  const V residual = fma(-t, fma(center, n, d - bottom), fma(-t, bottom, top));
  const V square = t * t;
  const V angle = detail::from_eighth_turns(eighths, {t, residual * rough_quotient(1, bottom)},
                                            square * fitted::arctangent_remainder(square));
  return copysign(angle, y);
}

// 1 / sqrt(1 - x^2). The FMA keeps the digits beside the ends.
template <typename V>
EXT_INLINE V asin_slope(V x) {
  return V(1) / sqrt(fma(-x, x, V(1)));
}

// 1 / (1 + x^2). The factor keeps the square finite for as long as the result is not zero.
template <typename V>
EXT_INLINE V atan_slope(V x) {
  const V factor(0x1p-64);
  return factor / fma(x * factor, x, factor);
}

// The derivatives of atan2(y, x), which is the imaginary part of log(z) for z = x + i y. They are
// zero at the origin, as in ATen, and at infinity.
template <typename V>
class AngleDerivatives {
 public:
  // Where the sum of squares is not within these limits, the factors take it there.
  EXT_INLINE AngleDerivatives(V y, V x) : y_(y), x_(x), scale_(1) {
    const V sum = fma(x, x, y * y);
    inverse_ = V(1) / sum;
    const auto small = sum < by_precision<V>(0x1p-120, 0x1p-1000);
    const auto large = sum > by_precision<V>(0x1p120, 0x1p1000);
    if (any(small || large)) [[unlikely]] {
      const V up = by_precision<V>(0x1p90, 0x1p600), down = by_precision<V>(0x1p-90, 0x1p-600);
      const V largest(Limits<V>::max());
      const V scale = select(small, up, select(large, down, V(1)));
      y_ = clamp(y, -largest, largest) * scale;
      x_ = clamp(x, -largest, largest) * scale;
      inverse_ = V(1) / at_least(fma(x_, x_, y_ * y_), V(Limits<V>::min()));
      scale_ = select(abs(x) > largest || abs(y) > largest, V(0), scale);
    }
  }

  EXT_INLINE V in_y() const { return over_norm(x_); }
  EXT_INLINE V in_x() const { return over_norm(-y_); }

  // For k = m + n >= 2 differentiations, m of them in y: the imaginary part of
  // i^m (-1)^(k - 1) (k - 1)! / z^k.
  EXT_INLINE V of_order(int m, int n) const {
    V real = over_norm(y_ - x_) * over_norm(y_ + x_), imaginary = V(-2) * in_y() * in_x();
    for (int k = 2; k < m + n; ++k) {
      const V a = in_y() * V(-k), b = in_x() * V(-k);
      const V next = fma(real, a, -imaginary * b);
      imaginary = fma(real, b, imaginary * a);
      real = next;
    }
    const V part = m % 2 == 0 ? imaginary : real;
    return m % 4 < 2 ? part : -part;
  }

 private:
  EXT_INLINE V over_norm(V scaled) const { return scaled * inverse_ * scale_; }

  V y_, x_, scale_, inverse_;
};

}  // namespace ext::math::inline EXT_TARGET
