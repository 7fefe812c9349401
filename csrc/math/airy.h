// The Airy function Ai and its derivative.
#pragma once

#include "math/coefficients/airy.h"
#include "math/exp.h"
#include "math/half_turns.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// factor * a^1.5, for a > 0.
template <typename V>
EXT_INLINE TwoPart<V> three_halves_power(V a, TwoPart<double> factor) {
  const V root = sqrt(a);
  const auto [hi, lo] = two_product(a, root);
  const V rest = fma(fma(-root, root, a), root * V(0.5), lo);
  const auto constant = two_part_cast<element_t<V>>(factor);
  const auto scaled = two_product(hi, constant);
  return {scaled.hi, fma(rest, V(constant.hi), scaled.lo)};
}

}  // namespace detail

// Ai for kOrder = 0, and Ai' for kOrder = 1, for any x. With zeta = 2/3 |x|^1.5 in two parts:
//   x > 1       e^-zeta times a power of x, with a correction (DLMF 9.7(ii))
//   x < -2      a modulus times the sine of a phase near zeta (DLMF 9.8)
//   otherwise   one polynomial
// The polynomial's error is absolute, so it ends before Ai has decayed. The other two fits have a
// singularity at x = 0 to keep away from.
template <int kOrder, typename V>
EXT_INLINE V airy(V x) {
  const V a = abs(x);
  const V fourth_root = sqrt(sqrt(a));

  const auto decaying = [&] {
    // At the cap the result has long underflowed, and zeta is still within exp_limit.
    const auto zeta = detail::three_halves_power(at_most(a, by_precision<V>(40, 160)),
                                                 {-2.0 / 3, -3.700743415417188e-17});
    const V q = V(2) / (V(2) - zeta.hi);
    // A fourth root above 4 lies past the cap too, and must not be infinite.
    return kOrder == 0 ? exp_parts(zeta).times(V(0.25) / fourth_root, fitted::airy0_decay(q))
                       : exp_parts(zeta).times(V(-0.25) * at_most(fourth_root, V(4)),
                                               fitted::airy1_decay(q));
  };
  const auto oscillating = [&] {
    // zeta / pi. Far out the phase has lost its meaning; the cap keeps it finite, in float too.
    const auto [hi, lo] = detail::three_halves_power(at_most(a, V(1e20)),
                                                     {0.2122065907891938, -1.3119117783454992e-17});
    const V q = V(4) / fma(hi, V(std::numbers::pi), V(4));
    const V shift = kOrder == 0 ? fitted::airy0_phase(q) : fitted::airy1_phase(q);
    const auto sum = two_sum(detail::modulo_two(hi), detail::modulo_two(lo));
    const TwoPart<V> angle{sum.hi, sum.lo + shift};
    return kOrder == 0 ? sine_wave(V(2) / fourth_root, fitted::airy0_modulus(q), angle, 0.25)
                       : sine_wave(V(2) * fourth_root, fitted::airy1_modulus(q), angle, -0.25);
  };
  const auto central = [&] {
    return kOrder == 0 ? fitted::airy0_central(x) : fitted::airy1_central(x);
  };

  const V result =
      branch(x > V(1), decaying, [&] { return branch(x < V(-2), oscillating, central); });
  return kOrder == 0 ? result : select(x == -infinity<V>(), nan<V>(), result);
}

}  // namespace ext::math::inline EXT_TARGET
