// The primitives that are built from those of scalar.h or pack.h, once for every lane type.
#pragma once

#include "simd/scalar.h"
#include "simd/table.h"

namespace ext::simd::inline EXT_TARGET {

// 3/2 * 2^(digits - 1), whose last bit is worth 1. Adding it rounds a number below 2^(digits - 2)
// in size to an integer, held in the low bits of the sum.
template <typename V>
EXT_INLINE V rounding_bias(int offset = 0) {
  constexpr double kBias = 1.5 / static_cast<double>(Limits<V>::epsilon());
  return V(static_cast<element_t<V>>(kBias + offset));
}

// The integer nearest to a * b, for a product below 2^(digits - 2) in size.
template <typename V>
EXT_INLINE V round_product(V a, V b) {
  return fma(a, b, rounding_bias<V>()) - rounding_bias<V>();
}

namespace detail {

// Added to an integer k, it leaves the exponent field of 2^k in the low bits.
template <typename V>
EXT_INLINE V exponent_bias() {
  return rounding_bias<V>(Limits<V>::max_exponent - 1);
}

// 2^k, from k + exponent_bias.
template <typename V>
EXT_INLINE V pow2_of_biased(V biased) {
  return on_bits(biased, []<typename Integer>(Integer bits) {
    return bits << Integer(Limits<V>::digits - 1);
  });
}

}  // namespace detail

// 2^k, for an integer k in the range of normal exponents.
template <typename V>
EXT_INLINE V pow2(V k) {
  return detail::pow2_of_biased(k + detail::exponent_bias<V>());
}

// Whether a branch around ldexp pays. AVX-512 has an instruction for it.
#if defined(CPU_CAPABILITY_AVX2) || defined(CPU_CAPABILITY_NEON)
constexpr bool kLdexpIsSlow = true;
#else
constexpr bool kLdexpIsSlow = false;
#endif

// x * 2^k, for an integer k within twice the range of normal exponents: half of it at a time.
template <typename V>
EXT_INLINE V ldexp(V x, V k) {
  const V half = fma(k, V(0.5), detail::exponent_bias<V>());
  const V rest = (k - half) + detail::exponent_bias<V>() * V(2);
  return x * detail::pow2_of_biased(half) * detail::pow2_of_biased(rest);
}

// x = 2^exponent * significand, with the significand in [3/4, 3/2): near 1, as a logarithm wants
// it.
template <typename V>
struct Decomposed {
  V exponent;
  V significand;
};

namespace detail {

// `adjust` maps the exponent's bias to what is subtracted in its place.
template <typename V, typename Adjust>
EXT_INLINE Decomposed<V> decompose_with_bias(V x, Adjust adjust) {
  using T = element_t<V>;
  constexpr int kShift = Limits<V>::digits - 1;
  constexpr Bits<T> kOne = Bits<T>{1} << kShift;
  // Half a unit added to the fraction carries into the exponent from 3/2 on.
  const V carried =
      on_bits(x, [=]<typename Integer>(Integer bits) { return bits + Integer(kOne / 2); });
  const V field = on_bits(shift_right(carried, kShift), [=]<typename Integer>(Integer bits) {
    return bits | Integer(std::bit_cast<Bits<T>>(T(kOne)));
  });
  const V significand = on_bits(carried, [=]<typename Integer>(Integer bits) {
    return (bits & Integer(kOne - 1)) + Integer(std::bit_cast<Bits<T>>(T(0.75)));
  });
  constexpr T kBias = T(kOne) + (Limits<V>::max_exponent - 1);
  return {field - adjust(kBias), significand};
}

}  // namespace detail

template <typename V>
EXT_INLINE bool all_positive_and_normal(V x) {
  return !any(!(x >= V(Limits<V>::min()) && x < infinity<V>()));
}

// For a positive, normal x.
template <typename V>
EXT_INLINE Decomposed<V> decompose_normal(V x) {
  return detail::decompose_with_bias(x, [](auto bias) { return V(bias); });
}

// 2^decompose_normal(x).exponent, in fewer steps.
template <typename V>
EXT_INLINE V nearest_power_of_two(V x) {
  using T = element_t<V>;
  return on_bits(x, []<typename Integer>(Integer bits) {
    constexpr Bits<T> kOne = Bits<T>{1} << (Limits<V>::digits - 1);
    return (bits + Integer(kOne / 2)) & Integer(kOne * (2 * Limits<V>::max_exponent - 1));
  });
}

// For a positive, finite x.
template <typename V>
EXT_INLINE Decomposed<V> decompose(V x) {
  constexpr int kShift = Limits<V>::digits - 1;
  const auto subnormal = x < V(Limits<V>::min());
  return detail::decompose_with_bias(
      select(subnormal, x * V(int64_t{1} << kShift), x),
      [&](auto bias) { return select(subnormal, V(bias + kShift), V(bias)); });
}

// Infinities count as integers.
template <typename V>
EXT_INLINE auto is_integer(V x) {
  return x == round(x);
}

// -1 for an odd integer n, else 1.
template <typename V>
EXT_INLINE V parity_sign(V n) {
  return select(is_integer(n * V(0.5)), V(1), V(-1));
}

// select(mask, if_true(), if_false()), without evaluating a side that no lane needs.
template <typename Mask, typename IfTrue, typename IfFalse>
EXT_INLINE auto branch(Mask mask, IfTrue if_true, IfFalse if_false) {
  using V = decltype(if_true());
  const V first = any(mask) ? if_true() : V(0);
  return any(!mask) ? select(mask, first, if_false()) : first;
}

// select(rare, if_rare(), usual), for a case that many vectors do not hold.
template <typename Mask, typename V, typename IfRare>
EXT_INLINE V select_rare(Mask rare, IfRare if_rare, V usual) {
  return any(rare) ? select(rare, if_rare(), usual) : usual;
}

}  // namespace ext::simd::inline EXT_TARGET
