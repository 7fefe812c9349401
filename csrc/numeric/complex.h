// Complex numbers over a real lane. The parts lie in separate lanes, so that no operation shuffles.
#pragma once

#include "simd/primitives.h"

namespace ext::numeric::inline EXT_TARGET {

using namespace simd;

// The arithmetic is that of the textbook, accurate relative to the modulus. Only a reciprocal
// treats infinities as C's Annex G does.
template <typename V>
struct Complex {
  V re;
  V im;

  Complex() = default;
  EXT_INLINE Complex(V re, V im) : re(re), im(im) {}

  template <typename Value>
    requires Number<Value> || std::same_as<Value, V>
  EXT_INLINE explicit Complex(Value value) : re(V(value)), im(V(0)) {}

  friend EXT_INLINE Complex operator-(const Complex& z) { return {-z.re, -z.im}; }
  friend EXT_INLINE Complex conj(const Complex& z) { return {z.re, -z.im}; }
  friend EXT_INLINE Complex times_i(const Complex& z) { return {-z.im, z.re}; }

  friend EXT_INLINE Complex operator+(const Complex& a, const Complex& b) {
    return {a.re + b.re, a.im + b.im};
  }
  friend EXT_INLINE Complex operator-(const Complex& a, const Complex& b) {
    return {a.re - b.re, a.im - b.im};
  }
  friend EXT_INLINE Complex operator*(const Complex& a, const Complex& b) {
    return {fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re)};
  }
  // It overflows where 1 / b does.
  friend EXT_INLINE Complex operator/(const Complex& a, const Complex& b) {
    return a * reciprocal(b);
  }

  // A real operand leaves the sign of a zero imaginary part, and so the side of a branch cut.
  friend EXT_INLINE Complex operator+(const Complex& a, const V& b) { return {a.re + b, a.im}; }
  friend EXT_INLINE Complex operator-(const Complex& a, const V& b) { return {a.re - b, a.im}; }
  friend EXT_INLINE Complex operator*(const Complex& a, const V& b) { return {a.re * b, a.im * b}; }
  friend EXT_INLINE Complex operator/(const Complex& a, const V& b) { return {a.re / b, a.im / b}; }

  friend EXT_INLINE auto operator==(const Complex& a, const Complex& b) {
    return a.re == b.re && a.im == b.im;
  }

  template <typename Mask>
  friend EXT_INLINE Complex select(Mask mask, const Complex& a, const Complex& b) {
    return {select(mask, a.re, b.re), select(mask, a.im, b.im)};
  }
};

// One infinite part makes an infinity, even beside a NaN.
template <typename V>
EXT_INLINE auto is_infinite(Complex<V> z) {
  return abs(z.re) == infinity<V>() || abs(z.im) == infinity<V>();
}

template <typename V>
EXT_INLINE auto is_finite(Complex<V> z) {
  return abs(z.re) < infinity<V>() && abs(z.im) < infinity<V>();
}

// |z|^2
template <typename V>
EXT_INLINE V norm(Complex<V> z) {
  return fma(z.re, z.re, z.im * z.im);
}

// Whether a norm or a modulus is far enough from both ends of the range that the rounding errors of
// its terms are normal numbers, and that a few times it is finite.
template <typename V>
EXT_INLINE auto is_moderate(V size) {
  return size > by_precision<V>(0x1p-100, 0x1p-900) && size < by_precision<V>(0x1p100, 0x1p900);
}

// z = 2^exponent significand, with an even exponent. The larger part of the significand is between
// the precision's epsilon and 4, unless z is zero or not finite.
template <typename V>
struct Rescaled {
  V exponent;
  Complex<V> significand;
};

template <typename V>
EXT_INLINE Rescaled<V> rescale(Complex<V> z) {
  const V least(Limits<V>::min());
  const V larger = clamp(at_least(abs(z.re), abs(z.im)), least, V(1) / least);
  const V exponent = floor(decompose(select(isnan(larger), V(1), larger)).exponent * V(0.5)) * V(2);
  return {exponent, z * pow2(-exponent)};
}

namespace detail {

template <typename V>
EXT_OUTLINE Complex<V> extreme_reciprocal(Complex<V> z) {
  const auto [exponent, significand] = rescale(z);
  const Complex<V> usual = conj(significand) / norm(significand) * pow2(-exponent);
  const Complex<V> pole(copysign(infinity<V>(), z.re), -z.im);
  const Complex<V> zero(copysign(V(0), z.re), copysign(V(0), -z.im));
  return select(is_infinite(z), zero, select(z == Complex<V>(0), pole, usual));
}

}  // namespace detail

// 1 / z = conj(z) / |z|^2, for any z.
template <typename V>
EXT_INLINE Complex<V> reciprocal(Complex<V> z) {
  const V size = norm(z);
  return select_rare(
      !is_moderate(size), [&] { return detail::extreme_reciprocal(z); }, conj(z) / size);
}

}  // namespace ext::numeric::inline EXT_TARGET
