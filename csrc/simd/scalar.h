// The words that math is written in, for a plain number on host or device. pack.h gives the same
// words to vectors, with the same bits. A lane type V is either; constants are spelled V(0.5).
#pragma once

#include <c10/macros/Macros.h>
#include <c10/util/BFloat16.h>
#include <c10/util/Half.h>

#include <bit>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

// The CPU's inner loops are flattened, and GCC stops flattening at a function that is
// always_inline.
#if defined(__CUDACC__) || defined(__clang__)
#define EXT_INLINE C10_HOST_DEVICE C10_ALWAYS_INLINE
#else
#define EXT_INLINE inline
#endif

namespace ext::simd {

template <typename T>
concept Narrow = std::same_as<T, c10::Half> || std::same_as<T, c10::BFloat16>;

template <typename T>
concept Number = std::is_arithmetic_v<T> || Narrow<T>;

template <typename V>
struct Element {
  using type = typename V::value_type;
};

template <Number T>
struct Element<T> {
  using type = T;
};

template <typename V>
using element_t = typename Element<V>::type;

template <typename V>
using Limits = std::numeric_limits<element_t<V>>;

template <typename V>
constexpr bool is_single = std::same_as<element_t<V>, float>;

template <typename V>
EXT_INLINE V by_precision(double for_float, double for_double) {
  return V(static_cast<element_t<V>>(is_single<V> ? for_float : for_double));
}

template <std::floating_point T>
using Bits = std::conditional_t<is_single<T>, uint32_t, uint64_t>;

template <std::floating_point T>
EXT_INLINE T fma(T a, T b, T c) {
  return std::fma(a, b, c);
}

template <std::floating_point T>
EXT_INLINE T abs(T x) {
  return std::fabs(x);
}

template <std::floating_point T>
EXT_INLINE T sqrt(T x) {
  return std::sqrt(x);
}

template <std::floating_point T>
EXT_INLINE T copysign(T magnitude, T sign) {
  return std::copysign(magnitude, sign);
}

template <Number T>
EXT_INLINE bool isnan(T x) {
  return x != x;
}

template <Number T>
EXT_INLINE T select(bool mask, T if_true, T if_false) {
  return mask ? if_true : if_false;
}

EXT_INLINE bool any(bool mask) {
  return mask;
}

// These three keep a NaN in x. A NaN bound is for the caller to handle.
template <Number T>
EXT_INLINE T at_least(T x, T low) {
  return x < low ? low : x;
}

template <Number T>
EXT_INLINE T at_most(T x, T high) {
  return high < x ? high : x;
}

template <Number T>
EXT_INLINE T clamp(T x, T low, T high) {
  return at_most(at_least(x, low), high);
}

// Moves the low bits of the significand into the exponent field.
template <std::floating_point T>
EXT_INLINE T shift_into_exponent(T x) {
  return std::bit_cast<T>(std::bit_cast<Bits<T>>(x) << (Limits<T>::digits - 1));
}

// The 40 bits below a double's leading 13, which is two more than a 16-bit float keeps.
constexpr int64_t kStickyBits = (int64_t{1} << 40) - 1;

// Rounding to odd first makes the later roundings, to float and then to 16 bits, act as one
// (Boldo and Melquiond, 2008).
template <typename Integer>
EXT_INLINE Integer round_bits_to_odd(Integer bits) {
  return (bits | ((bits & Integer(kStickyBits)) + Integer(kStickyBits))) & Integer(~kStickyBits);
}

// x as a T, rounded once.
template <typename T, typename From>
EXT_INLINE T round_to(From x) {
  if constexpr (Narrow<T> && std::same_as<From, double>) {
    return static_cast<float>(std::bit_cast<double>(round_bits_to_odd(std::bit_cast<int64_t>(x))));
  } else {
    return static_cast<T>(x);
  }
}

}  // namespace ext::simd
