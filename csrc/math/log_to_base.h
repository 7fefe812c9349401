// The logarithms to the bases 2 and 10, within 1 ULP and exact where the result is whole.
#pragma once

#include "math/coefficients/log_to_base.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// For a float. The significand lies in [0.673, 1.346), where (m - 1) log2(e) is under 1/2 in size.
template <typename V>
EXT_INLINE Decomposed<V> decompose_about_one(V x) {
  constexpr int kShift = Limits<V>::digits - 1;
  constexpr float kLastBitIsOne = 1 << kShift;
  constexpr auto kLeast = std::bit_cast<int32_t>(0.673f);
  const V carried = on_bits(x, []<typename Integer>(Integer bits) {
    return bits + Integer(std::bit_cast<int32_t>(1.0f) - kLeast);
  });
  const V field = on_bits(shift_right(carried, kShift), [=]<typename Integer>(Integer bits) {
    return bits | Integer(std::bit_cast<int32_t>(kLastBitIsOne));
  });
  const V significand = on_bits(carried, []<typename Integer>(Integer bits) {
    return (bits & Integer((1 << kShift) - 1)) + Integer(kLeast);
  });
  return {field - V(kLastBitIsOne + (Limits<V>::max_exponent - 1)), significand};
}

// log_b(2^shift x), for a positive, normal x.
// In float it is k log_b(2) + c f + f P(f), with c = log_b(e). The sum of the first two terms is no
// smaller than c f, so its rounding error is found exactly. In double it is c log(x), in two parts.
template <int kBase, typename V>
EXT_INLINE V log_of_normal(V x, V shift) {
  constexpr auto c = kBase == 2 ? TwoPart<double>{std::numbers::log2e, 2.0355273740931033e-17}
                                : TwoPart<double>{std::numbers::log10e, 1.098319650216765e-17};
  if constexpr (is_single<V>) {
    const auto [exponent, significand] = decompose_about_one(x);
    const V k = exponent + shift;
    const V f = significand - V(1);
    if constexpr (kBase == 2) {
      const V sum = fma(f, V(c.hi), k);
      return sum + fma(f, fitted::log2_remainder(f), fma(f, V(c.hi), k - sum));
    } else {
      constexpr TwoPart<double> kLog2{0x1.344p-2, 4.605038981195214e-06};  // k hi is exact
      const V whole = k * V(kLog2.hi);
      const V sum = fma(f, V(c.hi), whole);
      const V small = fma(k, V(kLog2.lo), fma(f, V(c.hi), whole - sum));
      return sum + fma(f, fitted::log10_remainder(f), small);
    }
  } else {
    const auto [exponent, significand] = decompose_normal(x);
    const auto [hi, lo] = log_parts<V>({exponent + shift, significand});
    return fma(hi, V(c.hi), fma(lo, V(c.hi), (hi + lo) * V(c.lo)));
  }
}

template <int kBase, typename V>
EXT_OUTLINE_ON_CPU V log_of_any(V x) {
  constexpr int kShift = Limits<V>::digits;
  const auto subnormal = x < V(Limits<V>::min());
  return with_log_limits(x, log_of_normal<kBase>(select(subnormal, x * V(int64_t{1} << kShift), x),
                                                 select(subnormal, V(-kShift), V(0))));
}

}  // namespace detail

// For any x: -inf at zero, and NaN below.
template <int kBase, typename V>
  requires(kBase == 2 || kBase == 10)
EXT_INLINE V log_to_base(V x) {
  // The compiler drops a sum with -0.
  return all_positive_and_normal(x) ? detail::log_of_normal<kBase>(x, V(-0.0))
                                    : detail::log_of_any<kBase>(x);
}

}  // namespace ext::math::inline EXT_TARGET
