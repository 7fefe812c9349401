// The quantile of a nearly normal beta or gamma distribution, as a series in the normal quantile z
// (Cornish and Fisher, "Moments and Cumulants in the Specification of Distributions", 1938). It
// gives the derivatives for large shapes, where a rounded quantile no longer tells its distance
// from the mean.
#pragma once

#include <array>

#include "math/dual_functions.h"

namespace ext::math::inline EXT_TARGET {

// From this shape on, skew z is under 0.15 for every probability, and the terms past this order
// change no derivative by 1e-12.
constexpr double kCornishFisherFrom = 0x1p16;
constexpr int kCornishFisherOrder = 8;

// With x = mean + deviation u, the density of u is e^(-integral of u / Q) / Q, for
// Q = 1 + skew u - flatness u^2.
template <typename A>
struct Spread {
  A mean;  // up to a constant
  A deviation;
  A skew;
  A flatness;
  A shift;  // deviation * skew, whose derivatives would cancel in the product
};

namespace detail::cornish_fisher {

// [n][j][k] is the coefficient of skew^(n - 2 j) flatness^j z^k. Plain arrays keep the evaluation
// within clang's limit on the steps of a constant expression.
using Term = double[kCornishFisherOrder / 2 + 1][kCornishFisherOrder + 2];
using Series = std::array<Term, kCornishFisherOrder + 1>;

// Of f g at [n][j][k].
constexpr double product(const Series& f, const Series& g, int n, int j, int k) {
  double sum = 0;
  for (int m = 0; m <= n; ++m) {
    for (int i = 0; i <= j && 2 * i <= m; ++i) {
      const double *left = f[m][i], *right = g[n - m][j - i];
      for (int l = 0; l <= k && l <= m + 1; ++l) {
        sum += left[l] * right[k - l];
      }
    }
  }
  return sum;
}

// u(z) obeys Q bend = u'^2 pull, with bend = u'' + z u' and pull = u + dQ/du. A new term P enters
// as P'' - z P' - P, which is solved for from its highest power down.
constexpr Series coefficients() {
  Series u{}, slope{}, square{}, bend{}, q{}, pull{};
  u[0][0][1] = 1;
  for (int n = 0; n <= kCornishFisherOrder; ++n) {
    const auto for_each = [n](auto body) {
      for (int j = 0; 2 * j <= n; ++j) {
        for (int k = n + 1; k >= 0; --k) {
          body(j, k);
        }
      }
    };
    const auto derivative = [&](int j, int k) { return k > n ? 0 : (k + 1) * u[n][j][k + 1]; };
    const auto update = [&] {
      for_each([&](int j, int k) {
        slope[n][j][k] = derivative(j, k);
        bend[n][j][k] = (k + 1) * derivative(j, k + 1) + k * u[n][j][k];
        pull[n][j][k] = u[n][j][k] + (n == 1 && k == 0) - (j > 0 ? 2 * u[n - 2][j - 1][k] : 0);
        q[n][j][k] =
            (n == 0 ? k == 0 : u[n - 1][j][k]) - (j > 0 ? product(u, u, n - 2, j - 1, k) : 0);
      });
      for_each([&](int j, int k) { square[n][j][k] = product(slope, slope, n, j, k); });
    };
    update();
    for_each([&](int j, int k) {
      const double residual = product(q, bend, n, j, k) - product(square, pull, n, j, k);
      u[n][j][k] += (residual + (k + 1) * derivative(j, k + 1)) / (k + 1);
    });
    update();
  }
  return u;
}

}  // namespace detail::cornish_fisher

// The x whose probability is that of z in the normal distribution, by Horner's rule in skew,
// flatness and z^2.
template <typename A>
EXT_OUTLINE A cornish_fisher_quantile(const Spread<A>& spread, const A& z) {
  static constexpr auto c = detail::cornish_fisher::coefficients();
  const A square = z * z;
  A skewed(0), term(0);
  EXT_KEEP_LOOP
  for (int i = kCornishFisherOrder; i >= 0; --i) {  // the power of skew
    skewed = fma(skewed, spread.skew, term);
    term = A(0);
    EXT_KEEP_LOOP
    for (int j = (kCornishFisherOrder - i) / 2; j >= 0; --j) {
      A polynomial(0);
      EXT_KEEP_LOOP
      for (int k = i + 2 * j + 1; k >= 0; k -= 2) {
        polynomial = polynomial * square + Plain<A>(c[i + 2 * j][j][k]);
      }
      term = fma(term, spread.flatness, polynomial);
    }
    term = i % 2 == 0 ? term * z : term;
  }
  return spread.mean + fma(spread.deviation, term, spread.shift * skewed);
}

}  // namespace ext::math::inline EXT_TARGET
