// The hyperbolic functions of z = x + iy, and the circular ones, which are those of iz (DLMF 4.28
// and DLMF 4.35). Limits and signed zeros are those of C's Annex G.
#pragma once

#include "math/complex_exp.h"
#include "math/hyperbolic.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// i conj(z). An odd function of iz, over i, is its value at this point, mirrored back.
template <typename V>
EXT_INLINE Complex<V> mirrored(Complex<V> z) {
  return {z.im, z.re};
}

// sinh(z) or cosh(z), where e^-|x| is lost or z is not finite. The factor sinh(x) is in one part.
template <typename V>
EXT_OUTLINE Complex<V> extreme_sinh_or_cosh(Complex<V> z, Complex<V> unit, bool is_sinh) {
  auto [re, im] = extreme_exp<V>({abs(z.re), V(0)}, z.im, unit, -1);
  V& with_sinh = is_sinh ? re : im;
  with_sinh = select(z.re == V(0), V(0), with_sinh) * copysign(V(1), z.re);
  return {re, im};
}

// sinh(x) cos(y) + i cosh(x) sin(y), or cosh(x) cos(y) + i sinh(x) sin(y).
template <bool kIsSinh, typename V>
EXT_OUTLINE Complex<V> sinh_or_cosh(Complex<V> z) {
  const Complex<V> unit = cis(z.im);
  const auto [sinh, cosh] = sinh_cosh(z.re);
  return select_rare(
      !(abs(z.re) < moderate_exponent_limit<V>()) || isnan(unit.re),
      [&] { return extreme_sinh_or_cosh(z, unit, kIsSinh); },
      Complex<V>((kIsSinh ? sinh : cosh) * unit.re, (kIsSinh ? cosh : sinh) * unit.im));
}

}  // namespace detail

template <typename V>
EXT_INLINE Complex<V> sinh(Complex<V> z) {
  return detail::sinh_or_cosh<true>(z);
}

template <typename V>
EXT_INLINE Complex<V> cosh(Complex<V> z) {
  return detail::sinh_or_cosh<false>(z);
}

// With F = e^-2|x| and E = 1 - F, it is (E (1 + F) + 4i F sin(y) cos(y)) / (E^2 + 4 F cos(y)^2) for
// x >= 0. No sum cancels, even beside a pole, and each is rounded once.
template <typename V>
EXT_OUTLINE Complex<V> tanh(Complex<V> z) {
  // From the cap on the imaginary part underflows. A power below the floor is lost in every sum.
  const ExtendedExp<V> decay = extended_exp(at_most(abs(z.re), by_precision<V>(55, 375)) * V(-2));
  const V kept = at_least(decay.k, by_precision<V>(-40, -100));
  const V power = pow2(kept);
  const auto [cos, sin] = extended_cis(z.im).unit;

  const Extended<V> gap = -ExtendedExp<V>{kept, decay.excess}.less_one();
  const Extended<V> weighted = (V(4) * decay.significand()) * cos;
  const V divisor = collapse(gap * gap + power * (weighted * cos));
  const V re = collapse(gap * detail::ordered_sum(V(2), -gap)) / divisor;
  const V im = collapse(weighted * sin) / divisor * power * pow2(decay.k - kept);

  // On an axis, and at an infinite x, one part does not depend on the other.
  const auto flat = abs(z.re) == infinity<V>();
  const auto vanishes = z.im == V(0) || (flat && isnan(im));
  return {copysign(select(flat, V(1), select(z.re == V(0), V(0), re)), z.re),
          select(vanishes, copysign(V(0), z.im), im)};
}

// 1 / cosh(z)^2, which unlike 1 - tanh(z)^2 does not cancel.
template <typename V>
EXT_INLINE Complex<V> tanh_slope(Complex<V> z) {
  const Complex<V> sech = reciprocal(cosh(z));
  return sech * sech;
}

template <typename V>
EXT_INLINE Complex<V> sin(Complex<V> z) {
  return detail::mirrored(sinh(detail::mirrored(z)));
}

template <typename V>
EXT_INLINE Complex<V> cos(Complex<V> z) {
  return cosh(times_i(z));
}

template <typename V>
EXT_INLINE Complex<V> tan(Complex<V> z) {
  return detail::mirrored(tanh(detail::mirrored(z)));
}

}  // namespace ext::math::inline EXT_TARGET
