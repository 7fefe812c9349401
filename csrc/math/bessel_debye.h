// Debye's expansions of I_v(x) and K_v(x), for v >= 0 (DLMF 10.41.3 and 10.41.4). With
// R^2 = v^2 + x^2, p = v / R and sinh(t) = v / x,
//   I_v(x) ~ e^(R - v t) S(p^2, 1 / R) / sqrt(2 pi R),
//   K_v(x) ~ e^(v t - R) S(p^2, -1 / R) sqrt(pi / (2 R)),
// where S(p^2, z) is the sum of u_k(p) (z / p)^k. Its terms are polynomials in p^2 over powers of
// R, so it serves wherever R is large, even at v = 0.
#pragma once

#include <array>

#include "math/bessel_form.h"

namespace ext::math::inline EXT_TARGET::detail {

// The first term left out is largest at p = 0, where it is 8.3e5 / R^15: 2^-54 at R = 30.
constexpr double kDebyeFrom = 30;
constexpr int kDebyeTerms = 15;

template <typename V>
EXT_INLINE auto within_debye(V v, V x) {
  return !(fma(v, v, x * x) < V(kDebyeFrom * kDebyeFrom));
}

// u_k(p) is the sum of c[k][j] p^(k + 2 j), by the recurrence of DLMF 10.41.9.
constexpr auto debye_coefficients() {
  std::array<std::array<double, kDebyeTerms>, kDebyeTerms> c{{{1}}};
  for (int k = 0; k + 1 < kDebyeTerms; ++k) {
    for (int j = 0; j <= k; ++j) {
      const double n = k + 2 * j;
      c[k + 1][j] += c[k][j] * (n / 2 + 1 / (8 * (n + 1)));
      c[k + 1][j + 1] -= c[k][j] * (n / 2 + 5 / (8 * (n + 3)));
    }
  }
  return c;
}

// S(p^2, z)
template <typename A>
EXT_OUTLINE A debye_series(const A& p_squared, const A& z) {
  static constexpr auto c = debye_coefficients();
  A sum(0);
  EXT_KEEP_LOOP
  for (int k = kDebyeTerms - 1; k >= 0; --k) {
    A term(c[k][k]);
    EXT_KEEP_LOOP
    for (int j = k - 1; j >= 0; --j) {
      term = fma(term, p_squared, A(c[k][j]));
    }
    sum = fma(sum, z, term);
  }
  return sum;
}

// S, and its derivatives in p^2 and in z. In Horner's rule, each waits for no FMA but its own.
template <typename V>
EXT_OUTLINE std::array<V, 3> debye_series_with_gradient(const V& p_squared, const V& z) {
  static constexpr auto c = debye_coefficients();
  V sum(0), in_p_squared(0), in_z(0);
  EXT_KEEP_LOOP
  for (int k = kDebyeTerms - 1; k >= 0; --k) {
    V term(c[k][k]), slope(0);
    EXT_KEEP_LOOP
    for (int j = k - 1; j >= 0; --j) {
      slope = fma(slope, p_squared, term);
      term = fma(term, p_squared, V(c[k][j]));
    }
    in_p_squared = fma(in_p_squared, z, slope);
    in_z = fma(in_z, z, sum);
    sum = fma(sum, z, term);
  }
  return {sum, in_p_squared, in_z};
}

// The right triangle with the legs v and x, formed without their squares, which may overflow.
template <typename A>
struct DebyeTriangle {
  using V = Plain<A>;

  A larger;  // leg
  A cosine;  // larger / R
  A p;       // v / R
  A q;       // x / R
  A gap;     // R - x
  A w;       // e^t - 1

  EXT_INLINE DebyeTriangle(const A& v, const A& x) {
    const auto v_is_less = plain(v) < plain(x);
    larger = select(v_is_less, x, v);
    const A slant = select(v_is_less, v, x) / larger;
    cosine = A(1) / sqrt(fma(slant, slant, A(1)));
    const A sine = slant * cosine;
    p = select(v_is_less, sine, cosine);
    q = select(v_is_less, cosine, sine);
    const A half_tangent = p / (q + V(1));
    gap = v * half_tangent;
    w = v / x * (half_tangent + V(1));
  }

  // What `gap` lacks of x w^2 / (2 (1 + w)) = x (cosh(t) - 1), where t = log(1 + w).
  EXT_INLINE V gap_error(V x) const {
    const auto sum = two_sum(V(1), plain(w));
    const V share = plain(w) / sum.hi;
    const V share_error = fma(-share, sum.lo, fma(-share, sum.hi, plain(w))) / sum.hi;
    const auto exact = multiply(two_product(V(0.5) * x, plain(w)), {share, share_error});
    return (exact.hi - plain(gap)) + exact.lo;
  }

  // The expansion less its series, from R - x - v t.
  EXT_INLINE Scaled<A> prefactor(const Extended<A>& excess, const A& x, int sign,
                                 bool scaled) const {
    const Extended<A> exponent = scaled ? excess : excess + x;
    const double norm = sign > 0 ? kOneOverSqrt2Pi : kOneOverSqrt2Pi * std::numbers::pi;
    return {sign > 0 ? exponent : -exponent, sqrt(cosine) / sqrt(larger) * V(norm)};
  }
};

// I_v(x) for sign = 1 and K_v(x) for sign = -1. `scaled` leaves out e^(sign x).
template <typename A>
EXT_OUTLINE Scaled<A> debye(const A& v, const BesselArgument<A>& at, int sign, bool scaled) {
  using V = Plain<A>;
  const DebyeTriangle<A> triangle(v, at.x);

  // Here e^t is 2 v / x to the last bit, and w, or its square in a derivative, may soon overflow.
  const auto far = plain(at.x) < plain(v) * V(0x1p-400);
  const Extended<A> t = select_rare(
      far, [&] { return log_extended(v) + A(std::numbers::ln2) - at.log_x; },
      log_of_sum(A(1), triangle.w));
  // The exponent is x cosh(t) - v t at sinh(t) = v / x, where it is least. So the rounding of t
  // does no harm, if both terms are evaluated at the same t.
  const Extended<A> gap{triangle.gap, select(far, V(0), triangle.gap_error(plain(at.x)))};

  const A z = triangle.cosine / triangle.larger * V(sign);
  return triangle.prefactor(gap - v * t, at.x, sign, scaled)
      .times(debye_series(triangle.p * triangle.p, z));
}

// The same with its gradient, where v / x does not overflow. The exponent R - v t has the slopes
// -t in v and R / x in x. The rest depends on them through R and p alone.
template <typename V>
EXT_OUTLINE LogGradient<V> debye_gradient(const V& v, const V& x, int sign, BesselForm form) {
  const DebyeTriangle<V> triangle(v, x);
  const V p = triangle.p, q = triangle.q;
  const Extended<V> t = log_of_sum(V(1), triangle.w);
  const V reciprocal = triangle.cosine / triangle.larger;  // of R
  const V z = reciprocal * V(sign);
  const auto [series, in_p_squared, in_z] = debye_series_with_gradient(p * p, z);
  const V per_series = V(1) / series;
  const V radial = fma(z * in_z, per_series, V(0.5));
  const V angular = (in_p_squared + in_p_squared) * per_series;

  const bool scaled = form == BesselForm::Scaled;
  const V growth = triangle.gap / x + V(int{!scaled});
  LogGradient<V> result;
  result.in_v = fma(p * reciprocal, fma(angular, q * q, -radial), t.hi * V(-sign));
  result.in_x = fma(-q * reciprocal, fma(angular, p * p, radial), growth * V(sign));
  if (form != BesselForm::Log) {
    const Extended<V> gap{triangle.gap, triangle.gap_error(x)};
    result.value = triangle.prefactor(gap - v * t, x, sign, scaled).times(series);
  }
  return result;
}

}  // namespace ext::math::inline EXT_TARGET::detail
