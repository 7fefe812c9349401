// The primitives that math/ is written in, for a plain number on host or device. pack.h has the
// same for vectors, with the same bits. A lane type V is either; constants are spelled V(0.5).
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

#include "simd/target.h"

// The CPU's inner loops are flattened, and GCC stops flattening at a function that is
// always_inline.
#if defined(__CUDACC__) || defined(__clang__)
#define EXT_INLINE C10_HOST_DEVICE C10_ALWAYS_INLINE
#else
#define EXT_INLINE inline
#endif

// A long function that several kernels share, and one that is long only in vectors. On a GPU, what
// a call takes by reference goes to a stack, which is reserved for every thread that could run.
#if defined(__CUDACC__)
#define EXT_OUTLINE C10_HOST_DEVICE __noinline__
#define EXT_OUTLINE_ON_CPU EXT_INLINE
#else
#define EXT_OUTLINE __attribute__((noinline, flatten))
#define EXT_OUTLINE_ON_CPU EXT_OUTLINE
#endif

// Before a loop whose body is too long to be worth unrolling, and one that must be unrolled whole.
#if defined(__CUDA_ARCH__)
#define EXT_KEEP_LOOP _Pragma("unroll 1")
#define EXT_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define EXT_KEEP_LOOP
#define EXT_UNROLL
#else
#define EXT_KEEP_LOOP _Pragma("GCC unroll 1")
#define EXT_UNROLL _Pragma("GCC unroll 64")
#endif

namespace ext::simd::inline EXT_TARGET {

// The 16-bit floats, which are stored and compared, but widened for arithmetic.
template <typename T>
concept Narrow = std::same_as<T, c10::Half> || std::same_as<T, c10::BFloat16>;

template <typename T>
concept Number = std::is_arithmetic_v<T> || Narrow<T>;

// The type of the number in one lane of V.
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

// A constant that differs between the precisions.
template <typename V>
EXT_INLINE V by_precision(double for_float, double for_double) {
  return V(static_cast<element_t<V>>(is_single<V> ? for_float : for_double));
}

template <typename V>
EXT_INLINE V infinity() {
  return V(Limits<V>::infinity());
}

template <typename V>
EXT_INLINE V nan() {
  return V(Limits<V>::quiet_NaN());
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

// x, negated if `sign` has its sign bit set. For a positive x it is copysign, in fewer steps.
template <std::floating_point T>
EXT_INLINE T flip_sign(T x, T sign) {
  return std::bit_cast<T>(std::bit_cast<Bits<T>>(x) ^ std::bit_cast<Bits<T>>(copysign(T(0), sign)));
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

// max, min and both. They keep a NaN in x. A NaN bound is for the caller to handle.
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

// To the nearest integer, and to even at a tie.
template <std::floating_point T>
EXT_INLINE T round(T x) {
  return std::nearbyint(x);
}

template <std::floating_point T>
EXT_INLINE T floor(T x) {
  return std::floor(x);
}

// Applies a function of integers to the representation.
template <std::floating_point T, typename Function>
EXT_INLINE T on_bits(T x, Function function) {
  return std::bit_cast<T>(function(std::bit_cast<Bits<T>>(x)));
}

// Shifts the representation, and zeros into it. A vector's integers would shift their sign in.
template <std::floating_point T>
EXT_INLINE T shift_right(T x, int count) {
  return std::bit_cast<T>(std::bit_cast<Bits<T>>(x) >> count);
}

// Keeps 13 bits of a double, two more than a 16-bit float has, and sets the last if any was lost.
// The later roundings, to float and then to 16 bits, then act as one (Boldo and Melquiond, 2008).
template <typename V>
EXT_INLINE V round_to_odd(V x) {
  return on_bits(x, []<typename Integer>(Integer bits) {
    constexpr int kKept = Limits<c10::Half>::digits + 2;
    constexpr int64_t kLost = (int64_t{1} << (Limits<double>::digits - kKept)) - 1;
    return (bits | ((bits & Integer(kLost)) + Integer(kLost))) & Integer(~kLost);
  });
}

// x as a T, rounded once.
template <typename T, typename From>
EXT_INLINE T round_to(From x) {
  if constexpr (Narrow<T> && std::same_as<From, double>) {
    return static_cast<float>(round_to_odd(x));
  } else {
    return static_cast<T>(x);
  }
}

}  // namespace ext::simd::inline EXT_TARGET
