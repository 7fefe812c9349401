// Sums of exponentials, taken relative to their greatest term. See Blanchard, Higham and Higham,
// Accurately computing the log-sum-exp and softmax functions (2021).
#pragma once

#include <array>
#include <numbers>

#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

// 2^kLift e^(x - top), for x <= top. It is exactly 2^kLift at the top and 0 at -inf.
//
// Rounding x - top would cost up to half as many ULP as the difference is large. So top is split,
// as ln(2) is, into a short part and the rest, and x loses the exact sum of the short parts.
template <typename S>
class RelativeExp {
 public:
  // Terms stay normal until 2^40 of them would not add up to the least subnormal number.
  static constexpr int kLift = Limits<S>::digits + 40;

  EXT_INLINE explicit RelativeExp(S top) {
    // From a top so far out, the difference of every x that counts is exact (Sterbenz's lemma).
    const auto far = abs(top) >= S(2 * kReach);
    offset_ = select(far, top, S(0));
    top = select(far, S(0), top);
    least_ = top - S(kReach);
    top_hi_ = round_product(top, S(1 / kShortUnit)) * S(kShortUnit);
    top_lo_ = top - top_hi_;
  }

  template <typename V>
  EXT_INLINE V operator()(V x) const {
    x = at_least(x - V(offset_), V(least_));
    const V bias = rounding_bias<V>(kExponentOfTop);
    const V biased = fma(x - V(top_hi_), V(std::numbers::log2e), bias);
    const V k = biased - bias;
    const V r = (x - fma(k, V(kShortLn2), V(top_hi_))) - fma(k, V(kShortLn2Lo), V(top_lo_));
    return simd::detail::pow2_of_biased(biased) * detail::exp_reduced(r);
  }

  // A sum of terms, without the factor 2^kLift.
  static EXT_INLINE S lowered(S sum) { return sum * pow2(S(-kLift)); }

 private:
  static constexpr int kExponentOfTop = Limits<S>::max_exponent - 1 + kLift;
  // This far below the top, the exponent's field is 0, and so is the power.
  static constexpr double kReach = kExponentOfTop * std::numbers::ln2;
  // kShortLn2 is a multiple of this, and a float holds every multiple up to 3 kReach.
  static constexpr double kShortUnit = 0x1p-14;

  S offset_, least_, top_hi_, top_lo_;
};

// The multiple of 64 nearest to a running maximum, which a running sum is taken relative to. The
// sum is rescaled, and rounded, only when that changes. Two changes leave nothing of an old error.
template <typename V>
EXT_INLINE V anchor_of(V top) {
  return round(top * V(1.0 / 64)) * V(64);
}

// e^(a - b), which is 1 for equal infinities too.
template <typename V>
EXT_INLINE V exp_of_difference(V a, V b) {
  return exp(select(a == b, V(0), a - b));
}

// A running sum of e^(x - anchor). Its largest term is kept apart, for a log1p of the rest.
template <typename S, bool kCompensated>
class RunningExpSum {
 public:
  EXT_INLINE S largest() const { return largest_; }
  EXT_INLINE S rest() const { return kCompensated ? rest_ + lost_ : rest_; }

  EXT_INLINE void add(S anchor, S term) {
    if (C10_UNLIKELY(any(!(anchor == anchor_)))) {
      // The first anchor may lie below the initial one, while there is nothing to rescale.
      const S factor = exp_of_difference(at_most(anchor_, anchor), anchor);
      largest_ = largest_ * factor, rest_ = rest_ * factor, lost_ = lost_ * factor;
      anchor_ = anchor;
    }
    const auto [sum, error] = two_sum(rest_, at_most(term, largest_));  // keeps a NaN
    rest_ = sum;
    if constexpr (kCompensated) {
      lost_ = lost_ + error;
    }
    largest_ = at_least(largest_, term);
  }

 private:
  S anchor_ = S(0), largest_ = S(0), rest_ = S(0), lost_ = S(0);
};

}  // namespace ext::math::inline EXT_TARGET
