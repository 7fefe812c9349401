// A complex number's modulus and direction, and its square root.
#pragma once

#include "math/hypot.h"
#include "math/inverse_trigonometric.h"
#include "math/trigonometric.h"
#include "numeric/complex.h"

namespace ext::math::inline EXT_TARGET {

template <typename V>
EXT_INLINE V modulus(Complex<V> z) {
  return hypot(z.re, z.im);
}

// In [-pi, pi]. On the negative axis it has the sign of the imaginary zero.
template <typename V>
EXT_INLINE V argument(Complex<V> z) {
  return atan2(z.im, z.re);
}

// e^(i angle)
template <typename V>
EXT_INLINE Complex<V> cis(V angle) {
  const auto [sin, cos] = sincos(angle);
  return {cos, sin};
}

// i^quarters z, for a whole number of quarter turns.
template <typename A, typename V>
EXT_INLINE Complex<A> turned(Complex<A> z, V quarters) {
  const V halves = floor(quarters * V(0.5));
  z = select(halves + halves == quarters, z, times_i(z));
  return select(is_integer(halves * V(0.5)), z, -z);
}

namespace detail {

// `usual`, which is size e^(i angle), or its limit where it has a product of zero and infinity.
template <typename V>
EXT_INLINE Complex<V> with_polar_limits(V size, V angle, Complex<V> usual) {
  const V sign = copysign(V(1), size);
  const Complex<V> vanished(size, size * copysign(V(1), angle));
  usual.im = select(angle == V(0), angle * sign, usual.im);
  return select(size == V(0) && !(abs(angle) < infinity<V>()), vanished, usual);
}

// The limit along the ray of an infinity is that of its infinite parts.
template <typename V>
EXT_OUTLINE Complex<V> extreme_sgn(Complex<V> z) {
  const auto ray = [](V part) {
    return select(abs(part) == infinity<V>(), copysign(V(1), part), part * V(0));
  };
  const Complex<V> moderate =
      select(is_infinite(z), Complex<V>(ray(z.re), ray(z.im)), rescale(z).significand);
  return select(z == Complex<V>(0), Complex<V>(0), moderate / sqrt(norm(moderate)));
}

// Twice the larger part of sqrt(z).
template <typename V>
EXT_INLINE V doubled_root(Complex<V> z, V modulus) {
  return sqrt(V(2) * (abs(z.re) + modulus));
}

// sqrt(z) from that. Its parts have the product Im(z) / 2.
template <typename V>
EXT_INLINE Complex<V> root_from_doubled(Complex<V> z, V doubled) {
  const V larger = doubled * V(0.5);
  const V smaller = abs(z.im) / doubled;
  const auto left = z.re < V(0);
  return {select(left, smaller, larger), copysign(select(left, larger, smaller), z.im)};
}

template <typename V>
EXT_OUTLINE Complex<V> extreme_sqrt(Complex<V> z) {
  const auto [exponent, significand] = rescale(z);
  const V doubled = doubled_root(significand, modulus(significand)) * pow2(exponent * V(0.5));
  // An imaginary infinity outweighs any real part, even NaN.
  const auto upright = abs(z.im) == infinity<V>() || z == Complex<V>(0);
  const Complex<V> usual = root_from_doubled(z, select(is_infinite(z), infinity<V>(), doubled));
  return select(upright, Complex<V>(abs(z.im), z.im), usual);
}

}  // namespace detail

// size e^(i angle), for any size and angle. An infinity times a zero part is zero.
template <typename V>
EXT_INLINE Complex<V> polar(V size, V angle) {
  const Complex<V> usual = cis(angle) * size;
  const auto limit = [&] {
    return select(isnan(size) || isnan(angle), usual,
                  detail::with_polar_limits(size, angle, usual));
  };
  return select_rare(isnan(usual.im), limit, usual);
}

// z / |z|, for any z, and 0 at 0.
template <typename V>
EXT_INLINE Complex<V> sgn(Complex<V> z) {
  const V size = modulus(z);
  return select_rare(!is_moderate(size), [&] { return detail::extreme_sgn(z); }, z / size);
}

// The root in the right half plane, for any z. Its larger part is sqrt((|Re z| + |z|) / 2), which
// does not cancel: Friedland, Algorithm 312, Comm. ACM 10 (1967), 665.
template <typename V>
EXT_INLINE Complex<V> principal_sqrt(Complex<V> z) {
  const V size = modulus(z);
  return select_rare(
      !is_moderate(size), [&] { return detail::extreme_sqrt(z); },
      detail::root_from_doubled(z, detail::doubled_root(z, size)));
}

}  // namespace ext::math::inline EXT_TARGET
