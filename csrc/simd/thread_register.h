// A GPU thread's register holds one number. These are the words that pack.h asks of it.
#pragma once

#include "simd/primitives.h"

namespace ext::simd::inline EXT_TARGET {
namespace native {

template <typename T>
struct Single {
  using value_type = T;
  T number;

  Single() = default;
  EXT_INLINE Single(T number) : number(number) {}
  EXT_INLINE operator T() const { return number; }

  EXT_INLINE Single neg() const { return -number; }
  EXT_INLINE Single round() const { return simd::round(number); }
  EXT_INLINE Single floor() const { return simd::floor(number); }
};

struct Mask {
  bool holds;

  friend EXT_INLINE Mask operator&(Mask a, Mask b) { return {bool(a.holds & b.holds)}; }
  friend EXT_INLINE Mask operator|(Mask a, Mask b) { return {bool(a.holds | b.holds)}; }
  friend EXT_INLINE Mask operator~(Mask a) { return {!a.holds}; }
};

#define EXT_WORD(Result, name, expression)                    \
  template <typename T>                                       \
  EXT_INLINE Result name(Single<T> first, Single<T> second) { \
    const T a = first, b = second;                            \
    return {expression};                                      \
  }

// clang-format off
EXT_WORD(Single<T>, operator+, a + b)
EXT_WORD(Single<T>, operator-, a - b)
EXT_WORD(Single<T>, operator*, a * b)
EXT_WORD(Single<T>, operator/, a / b)
EXT_WORD(Single<T>, copysign, simd::copysign(a, b))
EXT_WORD(Single<T>, at_least, simd::at_least(a, b))
EXT_WORD(Single<T>, at_most, simd::at_most(a, b))
EXT_WORD(Mask, equal, a == b)
EXT_WORD(Mask, less, a < b)
EXT_WORD(Mask, less_equal, a <= b)
// clang-format on

#undef EXT_WORD

template <typename T>
EXT_INLINE Single<T> abs(Single<T> x) {
  return simd::abs<T>(x);
}

template <typename T>
EXT_INLINE Single<T> sqrt(Single<T> x) {
  return simd::sqrt<T>(x);
}

template <typename T>
EXT_INLINE Mask isnan(Single<T> x) {
  return {simd::isnan<T>(x)};
}

template <typename T>
EXT_INLINE Single<T> fma(Single<T> a, Single<T> b, Single<T> c) {
  return simd::fma<T>(a, b, c);
}

template <typename T>
EXT_INLINE Single<T> clamp(Single<T> x, Single<T> low, Single<T> high) {
  return simd::clamp<T>(x, low, high);
}

template <typename T>
EXT_INLINE Single<T> select(Mask mask, Single<T> if_true, Single<T> if_false) {
  return simd::select<T>(mask.holds, if_true, if_false);
}

template <typename T, typename Function>
EXT_INLINE Single<T> on_bits(Single<T> x, Function function) {
  return simd::on_bits<T>(x, function);
}

EXT_INLINE bool any(Mask mask) {
  return mask.holds;
}

}  // namespace native

template <typename T>
struct RegisterOf {
  using type = native::Single<T>;
};

}  // namespace ext::simd::inline EXT_TARGET
