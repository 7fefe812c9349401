// The vector lane type: a few registers that move in step. Their instructions interleave, which
// hides the latency of a polynomial, and they share each branch between regions.
#pragma once

#ifdef __CUDACC__
#include "simd/thread_register.h"
#else
#include "simd/narrow_register.h"
#include "simd/register.h"
#endif

namespace ext::simd::inline EXT_TARGET {

template <typename R>
struct Pack {
  R r0, r1, r2, r3;

  Pack() = default;
  EXT_INLINE Pack(R r0, R r1, R r2, R r3) : r0(r0), r1(r1), r2(r2), r3(r3) {}

  // Register by register: GCC makes a trivial copy of this size through memory, in small pieces.
  EXT_INLINE Pack(const Pack& other) : Pack(other.r0, other.r1, other.r2, other.r3) {}
  EXT_INLINE Pack& operator=(const Pack& other) {
    r0 = other.r0, r1 = other.r1, r2 = other.r2, r3 = other.r3;
    return *this;
  }

  template <Number T>
  EXT_INLINE explicit Pack(T value)
      : r0(static_cast<element_t<R>>(value)), r1(r0), r2(r0), r3(r0) {}

  static constexpr int size() { return 4 * R::size(); }
};

template <typename T>
using PackOf = Pack<typename RegisterOf<T>::type>;

// Applies a function of registers to each of the four in turn.
template <typename Function, typename... R>
EXT_INLINE auto each(Function function, const Pack<R>&... packs) {
  return Pack(function(packs.r0...), function(packs.r1...), function(packs.r2...),
              function(packs.r3...));
}

#define EXT_UNARY(name, expression)                           \
  template <typename R>                                       \
  EXT_INLINE auto name(const Pack<R>& pack) {                 \
    return each([](const R& x) { return expression; }, pack); \
  }

#define EXT_BINARY(name, expression)                                               \
  template <typename R>                                                            \
  EXT_INLINE auto name(const Pack<R>& first, const Pack<R>& second) {              \
    return each([](const R& a, const R& b) { return expression; }, first, second); \
  }

#define EXT_TERNARY(name)                                                             \
  template <typename First, typename R>                                               \
  EXT_INLINE Pack<R> name(const Pack<First>& a, const Pack<R>& b, const Pack<R>& c) { \
    return each([](const auto&... r) { return native::name(r...); }, a, b, c);        \
  }

// clang-format off
EXT_UNARY(operator-, native::negate(x))
EXT_UNARY(operator!, ~x)
EXT_UNARY(abs, native::abs(x))
EXT_UNARY(sqrt, native::sqrt(x))
EXT_UNARY(isnan, native::isnan(x))
EXT_UNARY(round, x.round())
EXT_UNARY(floor, x.floor())
EXT_BINARY(operator+, a + b)
EXT_BINARY(operator-, a - b)
EXT_BINARY(operator*, a * b)
EXT_BINARY(operator/, a / b)
EXT_BINARY(operator&&, a & b)
EXT_BINARY(operator||, a | b)
EXT_BINARY(operator==, native::equal(a, b))
EXT_BINARY(operator<, native::less(a, b))
EXT_BINARY(operator>, native::less(b, a))
EXT_BINARY(operator<=, native::less_equal(a, b))
EXT_BINARY(operator>=, native::less_equal(b, a))
EXT_BINARY(copysign, native::copysign(a, b))
EXT_BINARY(flip_sign, native::flip_sign(a, b))
EXT_BINARY(at_least, native::at_least(a, b))
EXT_BINARY(at_most, native::at_most(a, b))
#ifdef CPU_CAPABILITY_AVX512
EXT_BINARY(ldexp, native::ldexp(a, b))
#endif
EXT_TERNARY(fma)
EXT_TERNARY(clamp)
EXT_TERNARY(select)
// clang-format on

#undef EXT_UNARY
#undef EXT_BINARY
#undef EXT_TERNARY

template <typename R, typename Function>
EXT_INLINE Pack<R> on_bits(Pack<R> pack, Function function) {
  return each([&](const R& x) { return native::on_bits(x, function); }, pack);
}

template <typename R>
EXT_INLINE Pack<R> shift_right(Pack<R> pack, int count) {
  return each([=](const R& x) { return native::shift_right(x, count); }, pack);
}

template <typename T, int kColumns, typename R>
EXT_INLINE Pack<R> lookup(const Table<T, kColumns>& table, Pack<R> index, int column) {
  return each([&](const R& r) { return native::lookup(table, r, column); }, index);
}

#ifdef CPU_CAPABILITY_AVX512
template <typename R>
EXT_INLINE Decomposed<Pack<R>> decompose(Pack<R> x) {
  const auto exponent = [](const R& r) { return native::exponent(r); };
  const auto significand = each([](const R& r) { return native::significand(r); }, x);
  return {each(exponent, x) - each(exponent, significand), significand};
}

template <typename R>
EXT_INLINE Decomposed<Pack<R>> decompose_normal(Pack<R> x) {
  return decompose(x);
}
#endif

template <typename R>
EXT_INLINE bool any(Pack<R> mask) {
  return native::any((mask.r0 | mask.r1) | (mask.r2 | mask.r3));
}

template <typename R>
struct Element<Pack<R>> : Element<R> {};

}  // namespace ext::simd::inline EXT_TARGET
