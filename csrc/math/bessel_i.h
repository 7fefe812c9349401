// The modified Bessel functions of the first kind.
//
// Below 4, a polynomial in x^2. It magnifies the rounding of x^2 by about x / 2, which sets the
// split. Above, I(x) = e^x sqrt(t) (1 + C(t)) with t = 5 / (32 x). Since 5/32 is close to
// 1 / (2 pi), C is small, and so is its rounding error.
#pragma once

#include "math/coefficients/bessel_i.h"
#include "math/coefficients/bessel_ie.h"
#include "math/exp.h"

namespace ext::math::inline EXT_TARGET {

constexpr double kBesselISplit = 4;

// The highest derivative of I0 for which the recurrence below is accurate at the split.
constexpr int kMaxI0Order = 10;

template <typename V, typename Correction>
EXT_INLINE V bessel_i_large(V x, Correction correction) {
  x = at_most(x, exp_limit<V>());
  const V t = V(5.0 / 32) / x;
  return exp_parts(x).times(sqrt(t), correction(t));
}

template <typename V>
EXT_INLINE V i0(V x) {
  const V square = x * x;
  return branch(
      abs(x) < V(kBesselISplit), [&] { return fma(square, fitted::i0_remainder(square), V(1)); },
      [&] { return bessel_i_large(abs(x), [](V t) { return fitted::i0_correction(t); }); });
}

template <typename V>
EXT_INLINE V i1(V x) {
  const V square = x * x;
  const V half = x * V(0.5);
  return branch(
      abs(x) < V(kBesselISplit),
      [&] { return fma(half, square * fitted::i1_remainder(square), half); },
      [&] {
        return copysign(bessel_i_large(abs(x), [](V t) { return fitted::i1_correction(t); }), x);
      });
}

// e^-|x| I0(x) or e^-|x| I1(x). Below the split, e^-|x| would add its error to that of I, so these
// have fits of their own.
template <int kOrder, typename V>
EXT_INLINE V scaled_bessel_i(V x) {
  const V a = abs(x);
  const auto near = [&] {
    return kOrder == 0
               ? Corrected<V>{V(1) / (V(1) + a), fitted::i0e_near(a)}.value()
               : Corrected<V>{a / fma(a, fma(a, V(0.875), V(1.5)), V(2)), fitted::i1e_near(a)}
                     .value();
  };
  const auto far = [&] {
    const V t = V(160) / a;  // 1024 times the usual t, which could be subnormal
    const V usual = t * V(1.0 / 1024);
    return Corrected<V>{sqrt(t) * V(1.0 / 32),
                        kOrder == 0 ? fitted::i0_correction(usual) : fitted::i1_correction(usual)}
        .value();
  };
  const V result = branch(a < V(kBesselISplit), near, far);
  return kOrder == 0 ? result : copysign(result, x);
}

// As differences of i0e and i1e, the slopes would cancel. At the kink of i0e, the slope is zero.
template <int kOrder, typename V>
EXT_INLINE V scaled_bessel_i_slope(V x) {
  const V a = abs(x);
  const V slope = branch(
      a < V(kBesselISplit),
      [&] {
        return (kOrder == 0 ? fitted::i0e_slope_near(a) : fitted::i1e_slope_near(a)) /
               fma(a, a + V(2), V(1));
      },
      [&] {
        return (kOrder == 0 ? fitted::i0e_slope_far(V(1) / a) : fitted::i1e_slope_far(V(1) / a)) /
               sqrt(a) / a;
      });
  return kOrder == 0 ? select(x == V(0), V(0), copysign(slope, -x)) : slope;
}

// The n-th derivative of I0, for 2 <= n <= kMaxI0Order.
template <typename T>
class I0Derivative {
 public:
  // The Taylor series has the terms x^m / m! times the (n + m)-th derivative at zero, which for
  // even j = n + m is 1/2 3/4 ... (j - 1)/j.
  explicit I0Derivative(int order) : order_(order) {
    double term = 1;
    for (int j = 2; j <= order + order % 2; j += 2) {
      term *= (j - 1.0) / j;
    }
    for (int i = 0, m = order % 2; i < kTerms; ++i, m += 2) {
      taylor_[i] = static_cast<T>(term);
      term *= (order + m + 1.0) / (order + m + 2) / ((m + 1) * (m + 2));
    }
  }

  template <typename V>
  EXT_INLINE V operator()(V x) const {
    const V size = abs(x);
    const V result = branch(
        size < V(kBesselISplit),
        [&] { return horner<0, 1>(x * x, taylor_) * (order_ % 2 ? size : V(1)); },
        [&] { return bessel_i_large(size, [&](V t) { return correction(t); }); });
    return order_ % 2 ? copysign(result, x) : result;
  }

 private:
  static constexpr int kTerms = is_single<T> ? 11 : 17;

  // Bessel's equation differentiated n times: y[n+2] = y[n] + (n y[n-1] - (n + 1) y[n+1]) / x.
  template <typename V>
  EXT_INLINE V correction(V t) const {
    const V reciprocal = t * V(32.0 / 5);
    V before(0), current = V(1) + fitted::i0_correction(t), next = V(1) + fitted::i1_correction(t);
    for (int n = 0; n + 2 <= order_; ++n) {
      const V after = fma(fma(V(n), before, -V(n + 1) * next), reciprocal, current);
      before = current, current = next, next = after;
    }
    return next - V(1);
  }

  int order_;
  T taylor_[kTerms];
};

}  // namespace ext::math::inline EXT_TARGET
