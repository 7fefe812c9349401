// The modified Bessel functions of the first kind, of orders 0 and 1, for any x.
//   |x| < 4   a polynomial in x^2 (DLMF 10.25(ii))
//   beyond    I(x) = e^x sqrt(t) (1 + C(t)) with t = 5 / (32 x) (DLMF 10.40(i))
// Since 5/32 is close to 1 / (2 pi), C is small, and so is its rounding error.
#pragma once

#include "math/coefficients/bessel_i.h"
#include "math/exp.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// The polynomial magnifies the rounding of x^2 by about x / 2, which here reaches 2.
constexpr double kBesselISeriesBelow = 4;

// e^x sqrt(t) (1 + correction(t)), for x >= 4. The cap keeps t from vanishing at infinity.
template <typename V, typename Correction>
EXT_INLINE V bessel_i_large(V x, Correction correction) {
  x = at_most(x, exp_limit<V>());
  const V t = V(5.0 / 32) / x;
  return exp_parts(x).times(sqrt(t), correction(t));
}

}  // namespace detail

// I0(x), which is even.
template <typename V>
EXT_INLINE V i0(V x) {
  const V square = x * x;
  return branch(
      abs(x) < V(detail::kBesselISeriesBelow),
      [&] { return fma(square, fitted::i0_remainder(square), V(1)); },
      [&] { return detail::bessel_i_large(abs(x), [](V t) { return fitted::i0_correction(t); }); });
}

// I1(x), which is odd.
template <typename V>
EXT_INLINE V i1(V x) {
  const V square = x * x;
  const V half = x * V(0.5);
  return branch(
      abs(x) < V(detail::kBesselISeriesBelow),
      [&] { return fma(half, square * fitted::i1_remainder(square), half); },
      [&] {
        return copysign(
            detail::bessel_i_large(abs(x), [](V t) { return fitted::i1_correction(t); }), x);
      });
}

// e^-|x| I0(x) or e^-|x| I1(x). Below 4, e^-|x| would add its error to that of I, so each is a
// rational function that is right within a tenth, with a correction.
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
  const V result = branch(a < V(detail::kBesselISeriesBelow), near, far);
  return kOrder == 0 ? result : copysign(result, x);
}

// Their slopes. As differences of i0e and i1e these would cancel, so they are fits: over
// (1 + |x|)^2 below 4, and over |x|^1.5 beyond. At the kink of i0e, the slope is zero.
template <int kOrder, typename V>
EXT_INLINE V scaled_bessel_i_slope(V x) {
  const V a = abs(x);
  const V slope = branch(
      a < V(detail::kBesselISeriesBelow),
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

// The highest derivative of I0 for which the recurrence below is accurate down to x = 4.
constexpr int kMaxI0Order = 10;

// The n-th derivative of I0, for 2 <= n <= kMaxI0Order: its Taylor series below 4, and beyond, a
// recurrence from I0 and I1.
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
        size < V(detail::kBesselISeriesBelow),
        [&] { return horner<0, 1>(x * x, taylor_) * (order_ % 2 ? size : V(1)); },
        [&] { return detail::bessel_i_large(size, [&](V t) { return correction(t); }); });
    return order_ % 2 ? copysign(result, x) : result;
  }

 private:
  // At x = 4, the terms after these are under u / 100 of the sum.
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
