// Debye's expansions of I_v(x) and K_v(x) (DLMF 10.41). Their terms are polynomials in p^2 over
// powers of R, where R^2 = v^2 + x^2 and p = v / R, so they serve wherever R is large, even at v =
// 0.
#pragma once

#include <array>

#include "math/scaled.h"

namespace ext::math::inline EXT_TARGET {

constexpr double kDebyeFrom = 30;
constexpr int kDebyeTerms = 15;

template <typename A>
struct BesselArgument {
  A x;
  Extended<A> log_x;
};

// The sum of u_k(p) (t / p)^k.
template <typename A>
EXT_OUTLINE A debye_series(const A& p_squared, const A& t) {
  // u_k(p) is the sum of c[k][j] p^(k + 2 j), by the recurrence of DLMF 10.41.9.
  static constexpr auto c = [] {
    std::array<std::array<double, kDebyeTerms>, kDebyeTerms> table{{{1}}};
    for (int k = 0; k + 1 < kDebyeTerms; ++k) {
      for (int j = 0; j <= k; ++j) {
        const double n = k + 2 * j;
        table[k + 1][j] += table[k][j] * (n / 2 + 1 / (8 * (n + 1)));
        table[k + 1][j + 1] -= table[k][j] * (n / 2 + 5 / (8 * (n + 3)));
      }
    }
    return table;
  }();

  A sum(0);
  EXT_KEEP_LOOP
  for (int k = kDebyeTerms - 1; k >= 0; --k) {
    A term(c[k][k]);
    EXT_KEEP_LOOP
    for (int j = k - 1; j >= 0; --j) {
      term = fma(term, p_squared, A(c[k][j]));
    }
    sum = fma(sum, t, term);
  }
  return sum;
}

// What `gap` lacks of x w^2 / (2 (1 + w)) = x (cosh(t) - 1), where t = log(1 + w).
template <typename V>
EXT_INLINE V debye_gap_error(V x, V w, V gap) {
  const auto sum = two_sum(V(1), w);
  const V share = w / sum.hi;
  const V share_error = fma(-share, sum.lo, fma(-share, sum.hi, w)) / sum.hi;
  const auto exact = multiply(two_product(V(0.5) * x, w), {share, share_error});
  return (exact.hi - gap) + exact.lo;
}

// I_v(x) for sign = 1 and K_v(x) for sign = -1, with v >= 0. `scaled` leaves out e^(sign x).
template <typename A>
EXT_OUTLINE Scaled<A> debye(const A& v, const BesselArgument<A>& at, int sign, bool scaled) {
  using V = Plain<A>;
  const auto v_is_less = plain(v) < plain(at.x);
  const A larger = select(v_is_less, at.x, v);
  const A slant = select(v_is_less, v, at.x) / larger;
  const A cosine = A(1) / sqrt(fma(slant, slant, A(1)));
  const A p = select(v_is_less, slant * cosine, cosine);
  const A half_tangent = p / (select(v_is_less, cosine, slant * cosine) + V(1));

  // The exponent is x cosh(t) - v t at sinh(t) = v / x, where it is least. So the rounding of t
  // does no harm, if both terms are evaluated at the same t.
  const A gap = v * half_tangent;  // R - x
  const A w = v / at.x * (half_tangent + V(1));
  const auto far = plain(at.x) < plain(v) * V(0x1p-400);
  const Extended<A> t = unless(
      far, [&] { return log_extended(v) + A(std::numbers::ln2) - at.log_x; }, log_of_sum(A(1), w));
  const V gap_error = select(far, V(0), debye_gap_error(plain(at.x), plain(w), plain(gap)));
  Extended<A> exponent = Extended<A>{gap, gap_error} - v * t;
  exponent = scaled ? exponent : exponent + at.x;

  const A reciprocal = cosine / larger;  // of R
  const double norm = sign > 0 ? kOneOverSqrt2Pi : kOneOverSqrt2Pi * std::numbers::pi;
  return {sign > 0 ? exponent : -exponent,
          sqrt(cosine) / sqrt(larger) * V(norm) * debye_series(p * p, reciprocal * V(sign))};
}

}  // namespace ext::math::inline EXT_TARGET
