// The principal power z^w = e^(w log z), on lanes of double. The exponent is held in two parts, and
// whole quarter turns of arg(z) are kept apart, so that a power which lands on an axis lies on it.
#pragma once

#include "math/complex_exp.h"
#include "math/complex_log.h"
#include "math/pi.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// log(z), for a finite z with Re(z) >= |Im(z)| and not 0, to a hundredth of a rounding. What the
// angle's rounding lost is the angle of z turned back by it.
template <typename V>
EXT_INLINE Complex<Extended<V>> extended_log(Complex<V> z) {
  const auto [exponent, scaled] = rescale(z);
  const auto norm = two_part_norm(scaled);
  const auto [hi, lo] = log_two_part(norm.hi, norm.lo);
  const Extended<V> ln2(V(std::numbers::ln2), ln2_lo<V>());

  const V angle = argument(scaled);
  const auto [cos, sin] = extended_cis_of_reduced(Extended<V>(angle)).unit;
  const V lost = collapse(scaled.im * cos - scaled.re * sin) * cos.hi / scaled.re;
  return {exponent * ln2 + Extended<V>(hi * V(0.5), lo * V(0.5)), {angle, lost}};
}

// The limit of z^w where log(z) or w is not finite. A part that is zero then has no share.
template <typename V>
EXT_OUTLINE Complex<V> extreme_pow(Complex<V> z, Complex<V> w) {
  const auto [size, angle] = log(z);
  const auto product = [](V a, V b) {
    return select((a == V(0) || b == V(0)) && !isnan(a + b), V(0), a * b);
  };
  const Complex<V> exponent(product(w.re, size) - product(w.im, angle),
                            product(w.re, angle) + product(w.im, size));
  return select(w == Complex<V>(0), Complex<V>(1), exp(exponent));
}

}  // namespace detail

// z^w for any z and w, with z^0 = 1. A Result of float needs no second part of the logarithm.
template <typename Result, typename V>
EXT_OUTLINE Complex<V> principal_pow(Complex<V> z, Complex<V> w) {
  // The lower half plane mirrors the upper, where z = i^quarters central.
  const V side = copysign(V(1), z.im);
  const V height = abs(z.im), twist = w.im * side;
  const V quarters = select(height > abs(z.re), V(1), select(z.re < V(0), V(2), V(0)));
  const Complex<V> central = turned(Complex<V>(z.re, height), -quarters);
  Complex<Extended<V>> logarithm;
  if constexpr (is_single<Result>) {
    logarithm = {Extended<V>(log_modulus(central)), Extended<V>(argument(central))};
  } else {
    logarithm = detail::extended_log(central);
  }

  const TwoPart<V> half_pi = pi_times<V>(0.5);
  const Extended<V> quarter(half_pi.hi, half_pi.lo);
  const V turns = w.re * quarters, whole = round(turns);
  const Extended<V> growth = w.re * logarithm.re - twist * (quarters * quarter + logarithm.im);
  const Extended<V> phase = (turns - whole) * quarter + w.re * logarithm.im + twist * logarithm.re;

  // To first order in the low part. Where that is large, the phase has no digits left.
  const auto [angle, lost] = two_sum(phase.hi, phase.lo);
  const Complex<V> rough = cis(angle);
  const Complex<V> unit =
      turned(rough + times_i(rough) * clamp(lost, V(-0x1p-27), V(0x1p-27)), whole);
  // Adding zero makes a zero positive, on the side of the axis where z is.
  const Complex<V> power =
      exp_times_unit(two_sum(growth.hi, growth.correction()), V(1), unit + Complex<V>(0));
  return select_rare(
      z == Complex<V>(0) || !is_finite(z) || !is_finite(w),
      [&] { return detail::extreme_pow(z, w); }, Complex<V>(power.re, power.im * side));
}

// z^(halves / 2), for the whole powers up to the third in size and for 1/2 and -1/2.
template <typename V>
EXT_INLINE Complex<V> simple_pow(Complex<V> z, int halves) {
  const bool is_root = halves % 2 != 0;
  z = is_root ? principal_sqrt(z) : z;
  z = halves < 0 ? reciprocal(z) : z;
  if (is_root || halves * halves <= 4) {
    return halves == 0 ? Complex<V>(1) : z;
  }
  const Complex<V> square((z.re - z.im) * (z.re + z.im), V(2) * (z.re * z.im));
  return halves * halves == 16 ? square : square * z;
}

}  // namespace ext::math::inline EXT_TARGET
