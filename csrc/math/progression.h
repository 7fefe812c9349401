// The i-th term of an arithmetic progression, with no error carried from one term to the next.
// The constructors run on the host. Unsigned arithmetic may wrap on the way to a term that fits.
#pragma once

#include <algorithm>

#include "math/namespace.h"

namespace ext::math::inline EXT_TARGET {

// n as a double, for |n| < 2^51, through the rounding bias. Unlike a cast, it vectorizes on AVX2.
EXT_INLINE double to_double(int64_t n) {
  const auto bias = rounding_bias<double>();
  return std::bit_cast<double>(std::bit_cast<int64_t>(bias) + n) - bias;
}

namespace detail {

// The way back, for |x| < 2^51.
EXT_INLINE int64_t nearest_integer(double x) {
  const auto bias = rounding_bias<double>();
  return std::bit_cast<int64_t>(x + bias) - std::bit_cast<int64_t>(bias);
}

// Truncates toward zero a number given as the nearest integer and the sign of what is left.
EXT_INLINE int64_t truncate(uint64_t nearest, int64_t below, int64_t above) {
  const auto floor = static_cast<int64_t>(nearest - below);
  return floor + ((static_cast<uint64_t>(floor) >> 63) & (below | above));
}

}  // namespace detail

// A real number as an integer (modulo 2^64) and a fraction in (-1, 1).
struct MixedNumber {
  uint64_t whole;
  double fraction;
};

// trunc(start + i * step), exactly.
EXT_INLINE int64_t truncated_term(MixedNumber start, MixedNumber step, int64_t i) {
  const auto count = to_double(i);
  const double sum = fma(count, step.fraction, start.fraction);
  // The error of that FMA, with the right sign (Boldo and Muller, 2011).
  const auto product = two_product(count, step.fraction);
  const auto low = two_sum(start.fraction, product.lo);
  const auto high = two_sum(product.hi, low.hi);
  const double error = ((high.hi - sum) + high.lo) + low.lo;

  const int64_t nearest = detail::nearest_integer(sum);
  const double excess = (sum - to_double(nearest)) + error;
  return detail::truncate(start.whole + i * step.whole + nearest, excess < 0, excess > 0);
}

// Evenly spaced numbers from start to end, each truncated exactly, over all of int64.
class IntegerSpacing {
 public:
  IntegerSpacing(int64_t start, int64_t end, int64_t count)
      : start_(start), intervals_(std::max<int64_t>(count - 1, 1)) {
    const __int128 span = static_cast<__int128>(end) - start;
    whole_step_ = static_cast<uint64_t>(span / intervals_);
    remainder_ = static_cast<int64_t>(span % intervals_);
    fractional_step_ = static_cast<double>(remainder_) / static_cast<double>(intervals_);

    const double larger = std::max(abs(static_cast<double>(start)), abs(static_cast<double>(end)));
    // Then the terms fit an int32, whose conversion vectorizes. And the numerator is so short that
    // two roundings of the quotient move it by less than the half unit that is added below.
    small_ = larger < 0x1p31 && larger * static_cast<double>(intervals_) < 0x1p50;
  }

  EXT_INLINE int64_t operator()(int64_t i) const {
    if (small_) {
      // The numerator is exact, and half a unit keeps the quotient clear of every integer.
      const double intervals = to_double(intervals_);
      const double span = to_double(whole_step_ * intervals_ + remainder_);
      const double numerator = fma(to_double(i), span, to_double(start_) * intervals);
      return static_cast<int32_t>((numerator + copysign(0.5, numerator)) * (1 / intervals));
    }
    // A quotient estimated in double and an exact residue stand in for a 128-bit division.
    const int64_t carry = detail::nearest_integer(to_double(i) * fractional_step_);
    const auto excess =
        static_cast<int64_t>(uint64_t(i) * remainder_ - uint64_t(carry) * intervals_);
    return detail::truncate(start_ + i * whole_step_ + carry, excess < 0, excess > 0);
  }

 private:
  uint64_t start_;
  int64_t intervals_;
  uint64_t whole_step_;
  int64_t remainder_;
  double fractional_step_;
  bool small_;
};

// Evenly spaced doubles from start to end: monotonic, with exact ends, within 1 ULP of the larger
// end. Terms are measured from the one nearest zero, so none is the result of a cancellation, and
// a term that should be zero is.
class Spacing {
 public:
  Spacing(double start, double end, int64_t count)
      : start_(start), end_(end), last_(static_cast<double>(std::max<int64_t>(count - 1, 1))) {
    if (!std::isfinite(start) || !std::isfinite(end)) {
      anchor_ = start + end;
      return;
    }
    // Scaled so that an end times a count, of up to 63 bits, cannot overflow. Nor can the step's
    // low part underflow, which may lie 53 + 63 + 53 bits below the larger end.
    const double larger = std::max(abs(start), abs(end));
    scale_ = larger > 0x1p900 ? 0x1p200 : (larger < 0x1p-800 ? 0x1p-300 : 1);
    start /= scale_;
    end /= scale_;
    step_ = divide_toward_zero(two_sum(end, -start), last_);

    const bool crosses_zero = (start < 0) != (end < 0);
    const double nearer_end = abs(start) <= abs(end) ? 0 : last_;
    anchor_index_ = crosses_zero ? std::nearbyint(start / (start - end) * last_) : nearer_end;
    const auto from_start = two_product(start, last_ - anchor_index_);
    const auto from_end = two_product(end, anchor_index_);
    const auto weighted = two_sum(from_start.hi + from_end.hi, from_start.lo + from_end.lo);
    const auto anchor = divide_toward_zero(weighted, last_);
    anchor_ = anchor.hi + anchor.lo;

    const auto same = [](double a, double b) {
      return a == b && std::signbit(a) == std::signbit(b);
    };
    formula_suffices_ = same(formula(0.0), start_) && same(formula(last_), end_) && scale_ == 1;
  }

  template <typename V>
  EXT_INLINE V operator()(V i) const {
    if (formula_suffices_) {
      return formula(i);
    }
    return select(i == V(0), V(start_), select(i == V(last_), V(end_), formula(i) * V(scale_)));
  }

 private:
  template <typename V>
  EXT_INLINE V formula(V i) const {
    const V offset = i - V(anchor_index_);
    return fma(offset, V(step_.hi), fma(offset, V(step_.lo), V(anchor_)));
  }

  // Both parts have one sign, so both FMAs above are monotonic in i.
  static TwoPart<double> divide_toward_zero(TwoPart<double> x, double divisor) {
    const auto left_over = [&](double quotient) {
      return (fma(-quotient, divisor, x.hi) + x.lo) / divisor;
    };
    double hi = x.hi / divisor;
    hi += left_over(hi);
    if (const double lo = left_over(hi); lo != 0 && (lo < 0) != (hi < 0)) {
      hi = std::nextafter(hi, 0.0);
    }
    return {hi, left_over(hi)};
  }

  double start_;
  double end_;
  double last_;
  double anchor_index_ = 0;
  double anchor_ = 0;
  TwoPart<double> step_{0, 0};
  double scale_ = 1;
  bool formula_suffices_ = false;
};

}  // namespace ext::math::inline EXT_TARGET
