// A GPU thread's register holds one number. These are the primitives that pack.h asks of it.
#pragma once

#include "simd/primitives.h"

namespace ext::simd::inline EXT_TARGET {
namespace native {

template <typename T>
struct ThreadRegister {
  using value_type = T;
  T number;

  ThreadRegister() = default;
  EXT_INLINE ThreadRegister(T number) : number(number) {}
  EXT_INLINE operator T() const { return number; }

  EXT_INLINE ThreadRegister round() const { return simd::round(number); }
  EXT_INLINE ThreadRegister floor() const { return simd::floor(number); }
};

struct Mask {
  bool holds;

  friend EXT_INLINE Mask operator&(Mask a, Mask b) { return {bool(a.holds & b.holds)}; }
  friend EXT_INLINE Mask operator|(Mask a, Mask b) { return {bool(a.holds | b.holds)}; }
  friend EXT_INLINE Mask operator~(Mask a) { return {!a.holds}; }
};

#define EXT_BINARY(Result, name, expression)                                  \
  template <typename T>                                                       \
  EXT_INLINE Result name(ThreadRegister<T> first, ThreadRegister<T> second) { \
    const T a = first, b = second;                                            \
    return {expression};                                                      \
  }

// clang-format off
EXT_BINARY(ThreadRegister<T>, operator+, a + b)
EXT_BINARY(ThreadRegister<T>, operator-, a - b)
EXT_BINARY(ThreadRegister<T>, operator*, a * b)
EXT_BINARY(ThreadRegister<T>, operator/, a / b)
EXT_BINARY(ThreadRegister<T>, copysign, simd::copysign(a, b))
EXT_BINARY(ThreadRegister<T>, flip_sign, simd::flip_sign(a, b))
EXT_BINARY(ThreadRegister<T>, at_least, simd::at_least(a, b))
EXT_BINARY(ThreadRegister<T>, at_most, simd::at_most(a, b))
EXT_BINARY(Mask, equal, a == b)
EXT_BINARY(Mask, less, a < b)
EXT_BINARY(Mask, less_equal, a <= b)
// clang-format on

#undef EXT_BINARY

template <typename T>
EXT_INLINE ThreadRegister<T> negate(ThreadRegister<T> x) {
  return -x.number;
}

template <typename T>
EXT_INLINE ThreadRegister<T> abs(ThreadRegister<T> x) {
  return simd::abs<T>(x);
}

template <typename T>
EXT_INLINE ThreadRegister<T> sqrt(ThreadRegister<T> x) {
  return simd::sqrt<T>(x);
}

template <typename T>
EXT_INLINE Mask isnan(ThreadRegister<T> x) {
  return {simd::isnan<T>(x)};
}

template <typename T>
EXT_INLINE ThreadRegister<T> fma(ThreadRegister<T> a, ThreadRegister<T> b, ThreadRegister<T> c) {
  return simd::fma<T>(a, b, c);
}

template <typename T>
EXT_INLINE ThreadRegister<T> clamp(ThreadRegister<T> x, ThreadRegister<T> low,
                                   ThreadRegister<T> high) {
  return simd::clamp<T>(x, low, high);
}

template <typename T>
EXT_INLINE ThreadRegister<T> select(Mask mask, ThreadRegister<T> if_true,
                                    ThreadRegister<T> if_false) {
  return simd::select<T>(mask.holds, if_true, if_false);
}

template <typename T, typename Function>
EXT_INLINE ThreadRegister<T> on_bits(ThreadRegister<T> x, Function function) {
  return simd::on_bits<T>(x, function);
}

template <typename T>
EXT_INLINE ThreadRegister<T> shift_right(ThreadRegister<T> x, int count) {
  return simd::shift_right<T>(x, count);
}

template <typename T, int kColumns>
EXT_INLINE ThreadRegister<T> lookup(const Table<T, kColumns>& table, ThreadRegister<T> index,
                                    int column) {
  return simd::lookup<T>(table, index, column);
}

EXT_INLINE bool any(Mask mask) {
  return mask.holds;
}

}  // namespace native

template <typename T>
struct RegisterOf {
  using type = native::ThreadRegister<T>;
};

}  // namespace ext::simd::inline EXT_TARGET
