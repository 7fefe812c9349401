// The complex logarithm, log|z| + i arg(z), with its cut along the negative axis. Near the unit
// circle, log|z| comes from |z|^2 - 1 without rounding: Hull, Fairgrieve and Tang, ACM Trans. Math.
// Software 20 (1994), 215-244.
#pragma once

#include "math/complex_polar.h"
#include "math/log.h"
#include "numeric/expansion.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// |z|^2, to within a few u^2 where it is moderate.
template <typename V>
EXT_INLINE TwoPart<V> two_part_norm(Complex<V> z) {
  // Each keeps the NaN of its first argument.
  const V larger = at_least(abs(z.re), abs(z.im));
  const V smaller = at_most(abs(z.im), abs(z.re));
  const auto square = two_product(larger, larger);
  const V sum = fma(smaller, smaller, square.hi);
  return {sum, fma(smaller, smaller, square.hi - sum) + square.lo};
}

// log(1 + f) / 2 for f = |z|^2 + offset, where f^2 is under a quarter of a rounding.
template <typename V>
EXT_OUTLINE V half_log1p_of_norm_plus(Complex<V> z, V offset) {
  Expansion<V, 3> sum(offset);
  sum.add_product(z.re, z.re);
  sum.add_product(z.im, z.im);
  const V half = sum.rounded() * V(0.5);
  return fma(-half, half, half);
}

// log|z|, where the exponent is so large that the significand needs no care.
template <typename V>
EXT_OUTLINE V extreme_log_modulus(Complex<V> z) {
  const auto [exponent, significand] = rescale(z);
  const V usual = fma(exponent, V(std::numbers::ln2), log(norm(significand)) * V(0.5));
  return select(is_infinite(z), infinity<V>(), usual);
}

// log|z| from its norm. near_one() gives it where that is within sqrt(u) / 2 of 1.
template <typename V, typename NearOne>
EXT_INLINE V log_modulus(Complex<V> z, TwoPart<V> norm, NearOne near_one) {
  const auto [hi, lo] = log_parts(decompose_normal(norm.hi));
  const V usual = (hi + (lo + norm.lo / norm.hi)) * V(0.5);
  const auto cancels = abs(norm.hi - V(1)) < by_precision<V>(0x1p-13, 0x1p-28);
  const auto extreme = !is_moderate(norm.hi);
  if (!any(cancels || extreme)) {
    return usual;
  }
  return select_rare(
      extreme, [&] { return extreme_log_modulus(z); }, select_rare(cancels, near_one, usual));
}

}  // namespace detail

// log|z|, for any z.
template <typename V>
EXT_INLINE V log_modulus(Complex<V> z) {
  return detail::log_modulus(z, detail::two_part_norm(z),
                             [&] { return detail::half_log1p_of_norm_plus(z, V(-1)); });
}

// log(z), for any z.
template <typename V>
EXT_INLINE Complex<V> log(Complex<V> z) {
  return {log_modulus(z), argument(z)};
}

// log(1 + z), for any z. Its real part vanishes on the circle where |z|^2 + 2 Re(z) does.
template <typename V>
EXT_INLINE Complex<V> log1p(Complex<V> z) {
  const auto [sum, lost] = two_sum(V(1), z.re);
  const Complex<V> shifted(sum, z.im);
  const auto [hi, lo] = detail::two_part_norm(shifted);
  const auto near_one = [&] {
    return select(z == Complex<V>(0), z.re, detail::half_log1p_of_norm_plus(z, z.re + z.re));
  };
  return {detail::log_modulus<V>(shifted, {hi, fma(sum + sum, lost, lo)}, near_one),
          argument(shifted)};
}

}  // namespace ext::math::inline EXT_TARGET
