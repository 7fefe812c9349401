// sinh and cosh by their addition theorems about k ln(2), and the inverse hyperbolic functions as
// logarithms of a sum that is never rounded (DLMF 4.35 and 4.37).
#pragma once

#include <numbers>

#include "math/coefficients/hyperbolic.h"
#include "math/exp.h"
#include "numeric/rough_quotient.h"

namespace ext::math::inline EXT_TARGET {

template <typename V>
struct SinhCosh {
  V sinh;
  V cosh;
};

// Both from one reduction, for any x. With |x| = k ln(2) + r, sinh = S cosh(r) + C sinh(r) and
// cosh = C cosh(r) + S sinh(r), where 2 S and 2 C are 2^k -+ 2^-k. The compiler drops the one that
// is not used.
template <typename V>
EXT_INLINE SinhCosh<V> sinh_cosh(V x) {
  constexpr int kPastOverflow = static_cast<int>(Precision<V>::log_max) + 2;
  const auto [k, reduced] = reduce_by_ln2<V>({at_most(abs(x), V(kPastOverflow)), V(0)});
  const V r_hi = reduced.hi;
  const V r = r_hi + reduced.lo;
  const V square = r * r;
  const V even = square * fitted::cosh_series(square);                     // cosh(r) - 1
  const V odd = fma(r * square, fitted::sinh_series(square), reduced.lo);  // sinh(r) - r_hi

  // 2^k may overflow before the result does. At this cap, 2^-k is lost and far from subnormal.
  const V kept = at_most(k, V(40));
  const V scale = pow2(k - kept - V(1));
  const V up = pow2(kept);
  const V down = pow2(-kept);
  // Where 2^-k is too small for the sum, it is left out of the difference too, and enters apart.
  const V sum = up + down;
  const V difference = up - (sum - up);
  const V lost = down - (sum - up);
  const V apart = fma(-lost, r, lost);

  // a cosh(r) + b sinh(r) + small, with the part that is linear in r in two parts.
  const auto combined = [&](V a, V b, V small) {
    const V head = fma(b, r_hi, a);
    return head + fma(a, even, fma(b, odd, fma(b, r_hi, a - head) + small));
  };
  return {combined(difference, sum, -apart) * flip_sign(scale, x),
          combined(sum, difference, apart) * scale};
}

template <typename V>
EXT_INLINE V sinh(V x) {
  return sinh_cosh(x).sinh;
}

template <typename V>
EXT_INLINE V cosh(V x) {
  return sinh_cosh(x).cosh;
}

namespace detail {

// log(2^shift y) / 2 for y = major + minor + error >= 1, where major is within a factor of two of y
// and the error is of the size of a rounding. With 2^k nearest to y, it is (k + shift) ln(2) / 2 +
// atanh(t), t = (y - 2^k) / (y + 2^k). Any nearby number serves for y and then for t, if what it
// leaves out is kept, so each is moved to where the sum that it enters is exact.
template <typename V>
EXT_INLINE V half_log_of_sum(V major, V minor, V error, int shift = 0) {
  using T = element_t<V>;
  const V sum = major + minor;
  // The fraction carries into the exponent from sqrt(2) on.
  const V power = on_bits(sum, []<typename Integer>(Integer bits) {
    constexpr auto kCarry =
        std::bit_cast<Bits<T>>(T(2)) - std::bit_cast<Bits<T>>(std::numbers::sqrt2_v<T>);
    return (bits + Integer(kCarry)) & Integer(std::bit_cast<Bits<T>>(Limits<T>::infinity()));
  });
  constexpr T kUnit = 1 / Limits<T>::epsilon();  // from here on, the last bit is worth 1
  const V field =
      on_bits(shift_right(power, Limits<T>::digits - 1), [=]<typename Integer>(Integer bits) {
        return bits | Integer(std::bit_cast<Bits<T>>(kUnit));
      });
  const V k = field - V(kUnit + (Limits<T>::max_exponent - 1 - shift));

  const V above = sum + power;
  const V y = above - power;
  const V below = y - power;
  const V y_lo = ((major - y) + minor) + error;
  const V inverse = V(1) / above;

  const V half_ln2(std::numbers::ln2 / 2);
  const V t = (below + y_lo) * inverse;
  const V head = fma(k, half_ln2, t);
  const V t_hi = fma(-k, half_ln2, head);
  const V residual = fma(-t_hi, above, below) + fma(-t_hi, y_lo, y_lo);
  const V low = fma(residual, inverse, k * (ln2_lo<V>() * V(0.5)));
  const V square = t * t;
  return head + fma(t * square, fitted::atanh_series(square), low);
}

// From here on x^2 may overflow, and 1 has long been lost beside it.
constexpr double kLogarithmicFrom = 0x1p60;

// log(2 x), which both asinh and acosh are from kLogarithmicFrom on. A quarter of x leaves room.
template <typename V>
EXT_OUTLINE V log_of_twice(V x) {
  return select(x < infinity<V>(), V(2) * half_log_of_sum(x * V(0.25), V(0), V(0), 3), x);
}

// Below it x^2 < u / 4, so asinh(x) and atanh(x) round to x.
template <typename V>
EXT_INLINE V linear_limit() {
  return by_precision<V>(0x1p-13, 0x1p-28);
}

}  // namespace detail

// asinh(x) = log(x + sqrt(x^2 + 1)), for any x. One Newton step gives what the root's rounding
// lost.
template <typename V>
EXT_INLINE V asinh(V x) {
  const V a = abs(x);
  const V root = sqrt(fma(a, a, V(1)));
  const V error = fma(a, a, fma(-root, root, V(1))) * rough_quotient(0.5, root, /*lean=*/1);
  const V usual = V(2) * detail::half_log_of_sum(root, a, error);
  const V size =
      select_rare(a > V(detail::kLogarithmicFrom), [&] { return detail::log_of_twice(a); }, usual);
  return select(a < detail::linear_limit<V>(), x, flip_sign(size, x));
}

// acosh(x) = log(x + sqrt(x^2 - 1)) likewise, for any x: NaN below 1.
template <typename V>
EXT_INLINE V acosh(V x) {
  x = at_least(x, V(0));  // so that the root is NaN below -1 too
  const V excess = x - V(1);
  const V root = sqrt(fma(x, x, V(-1)));
  const V residual = fma(excess, excess, fma(-root, root, excess + excess));
  const V error = residual * rough_quotient(0.5, root, /*lean=*/1);
  const V usual = V(2) * detail::half_log_of_sum(x, root, error);
  return select_rare(
      x > V(detail::kLogarithmicFrom), [&] { return detail::log_of_twice(x); }, usual);
}

// atanh(x) = log(q - 1) / 2 with q = 2 / (1 - x), for any x: infinite at +-1, and NaN beyond.
template <typename V>
EXT_INLINE V atanh(V x) {
  const V a = abs(x);
  const V gap = fma(a, V(-0.5), V(0.5));
  const V gap_lo = fma(a, V(-0.5), V(0.5) - gap);
  const V q = V(1) / gap;
  const V error = q * fma(-q, gap_lo, fma(-q, gap, V(1)));
  const V usual = detail::half_log_of_sum(q, V(-1), error);
  const V size =
      select_rare(a >= V(1), [&] { return select(a == V(1), infinity<V>(), nan<V>()); }, usual);
  return select(a < detail::linear_limit<V>(), x, flip_sign(size, x));
}

// asinh'(x) = 1 / sqrt(x^2 + 1). The cap on the root binds only where the square overflows.
template <typename V>
EXT_INLINE V asinh_slope(V x) {
  return V(1) / at_most(sqrt(fma(x, x, V(1))), abs(x) + V(1));
}

// acosh'(x) = 1 / sqrt(x^2 - 1) likewise: NaN below 1.
template <typename V>
EXT_INLINE V acosh_slope(V x) {
  x = at_least(x, V(0));
  return V(1) / at_most(sqrt(fma(x, x, V(-1))), x);
}

// atanh'(x) = 1 / (1 - x^2): NaN beyond +-1.
template <typename V>
EXT_INLINE V atanh_slope(V x) {
  const V gap = fma(-x, x, V(1));
  return select(gap < V(0), nan<V>(), V(1) / gap);
}

}  // namespace ext::math::inline EXT_TARGET
