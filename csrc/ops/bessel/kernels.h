#pragma once

#include "kernel/curvature.h"
#include "math/airy.h"
#include "math/bessel_jy.h"
#include "math/bessel_k.h"

namespace ext::ops::bessel::inline EXT_TARGET {

// clang-format off
EXT_FUNCTION(I0e, Heavy, math::scaled_bessel_i<0>(x), math::scaled_bessel_i_slope<0>(x));
EXT_FUNCTION(I1e, Heavy, math::scaled_bessel_i<1>(x), math::scaled_bessel_i_slope<1>(x));
EXT_FUNCTION(K0, Heavy, math::bessel_k<0>(x), -math::bessel_k<1>(x));
EXT_FUNCTION(K1, Heavy, math::bessel_k<1>(x), math::bessel_k1_slope(x));
EXT_FUNCTION(K0e, Heavy, math::scaled_bessel_k<0>(x), math::scaled_bessel_k0_slope(x));
EXT_FUNCTION(K1e, Heavy, math::scaled_bessel_k<1>(x), math::scaled_bessel_k1_slope(x));
EXT_FUNCTION(J0, Heavy, math::bessel_j<0>(x), -math::bessel_j<1>(x));
EXT_FUNCTION(J1, Heavy, math::bessel_j<1>(x), math::bessel_j1_slope(x));
EXT_FUNCTION(Y0, Heavy, math::bessel_y<0>(x), -math::bessel_y<1>(x));
EXT_FUNCTION(Y1, Heavy, math::bessel_y<1>(x), math::bessel_y1_slope(x));
EXT_FUNCTION(SphericalJ0, Heavy, math::spherical_bessel_j0(x), math::spherical_bessel_j0_slope(x));
EXT_FUNCTION(AiryAi, Heavy, math::airy<0>(x), math::airy<1>(x));
// clang-format on

// The exponentially scaled functions' curvatures cancel for large x. From 50 on they come from the
// asymptotic series, sum a_k (sign / x)^k / sqrt(x) (DLMF 10.40), differentiated term by term.
template <int kOrder, int kSign, typename X, typename Moderate>
EXT_INLINE X scaled_curvature(X x, Moderate moderate) {
  const auto asymptotic = [&] {
    const auto ratio = [](double k) {
      return kSign * (4 * kOrder - (2 * k - 1) * (2 * k - 1)) / (8 * k) * (k + 1.5) / (k - 0.5);
    };
    const X t = X(1) / x;
    // a_0 is sqrt(pi / 2) for K, and 1 / sqrt(2 pi) for I.
    constexpr double kLeading = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
    const X leading(0.75 * kLeading * (kSign > 0 ? std::numbers::pi : 1));
    return series(t, 14, ratio) * leading / sqrt(x) * t * t;
  };
  return branch(x > X(50), asymptotic, moderate);
}

// i0e' is zero at its kink, so this takes the limit from the right there.
EXT_CURVATURE(I0e) {
  x = abs(x);
  return scaled_curvature<0, -1>(
      x, [&] { return slope_of<I1e>(x) + value_of<I0e>(x) - value_of<I1e>(x); });
}

// The differential equation cancels as 1 / x^2, so near zero this is (x / 2) M(3/2, 3, -2 x). The
// curvature jumps from 1 to -1 at zero, where it is taken as 0.
EXT_CURVATURE(I1e) {
  const X a = abs(x);
  const auto near_zero = [&] {
    return -series(a, 14,
                   [](double k) { return -(2 * k + 3) * (k + 2) / ((k + 3) * (k + 1) * k); });
  };
  const auto by_equation = [&] {
    const X slope = slope_of<I1e>(a);
    return slope_of<I0e>(a) - slope - (slope - value_of<I1e>(a) / a) / a;
  };
  const X right =
      scaled_curvature<1, -1>(a, [&] { return branch(a < X(0.2), near_zero, by_equation); });
  return select(x == X(0), right + X(1), select(x < X(0), -right, right));
}

// Bessel's equation of order 1, modified for kSign = 1: f'' = (kSign + 1 / x^2) f - f' / x.
template <typename Function, int kSign, typename X>
EXT_INLINE X order_one_curvature(X x) {
  const X value = value_of<Function>(x);
  return fma(X(kSign), value, (value / abs(x) - slope_of<Function>(x)) / abs(x));
}

EXT_CURVATURE(K0) {
  return -slope_of<K1>(x);
}

EXT_CURVATURE(K1) {
  return order_one_curvature<K1, 1>(x);
}

EXT_CURVATURE(K0e) {
  return scaled_curvature<0, 1>(x,
                                [&] { return fma(X(2), slope_of<K0e>(x), value_of<K1e>(x) / x); });
}

EXT_CURVATURE(K1e) {
  return scaled_curvature<1, 1>(x, [&] {
    const X slope = slope_of<K1e>(x);
    return fma(X(2), slope, (value_of<K1e>(x) * (X(1) + X(1) / x) - slope) / x);
  });
}

EXT_CURVATURE(J0) {
  return -slope_of<J1>(x);
}

// It is odd. The equation cancels as 1 / x^2, so the power series serves near zero.
EXT_CURVATURE(J1) {
  const auto ratio = [](double k) { return -(2 * k + 3) / ((2 * k + 1) * 4 * k * (k + 2)); };
  return branch(
      abs(x) < X(0.5), [&] { return x * X(-3.0 / 8) * series(x * x, 8, ratio); },
      [&] { return order_one_curvature<J1, -1>(abs(x)) * select(x < X(0), X(-1), X(1)); });
}

EXT_CURVATURE(Y0) {
  return -slope_of<Y1>(x);
}

// For a tiny x the equation's terms overflow with opposite signs. The pole alone counts there.
EXT_CURVATURE(Y1) {
  return branch(
      x >= X(0) && x < X(1e-100), [&] { return X(-2 * math::kTwoOverPi) / x / x / abs(x); },
      [&] { return order_one_curvature<Y1, -1>(x); });
}

EXT_CURVATURE(SphericalJ0) {
  return sine_ratio_curvature<SphericalJ0>(x, 1);
}

EXT_CURVATURE(AiryAi) {
  return at_most(x, X(1e100)) * value_of<AiryAi>(x);
}

// I0' = I1, so the derivatives of both are derivatives of I0.
EXT_FUNCTION(I0, Heavy, math::i0(x), math::i1(x));

template <Floating T>
struct I1 : Pointwise<T, Cost::Heavy> {
  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return math::i1(x);
  }
};

template <Floating T>
struct I0HigherBackward : Pointwise<T, Cost::Heavy> {
  math::I0Derivative<Wide<T>> derivative;

  explicit I0HigherBackward(int order) : derivative(order) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V x) const {
    return chain(grad, derivative(x));
  }
};

template <Floating T>
struct I0DoubleBackward : I0HigherBackward<T> {
  using I0HigherBackward<T>::I0HigherBackward;

  template <typename V>
  EXT_INLINE V operator()(V grad, V grad_output, V x) const {
    return I0HigherBackward<T>::operator()(gradient_product(grad, grad_output), x);
  }
};

using Functions = NamedFunctions<Named<"modified_bessel_k0", K0>, Named<"modified_bessel_k1", K1>,
                                 Named<"bessel_j0", J0>, Named<"bessel_j1", J1>,
                                 Named<"bessel_y0", Y0>, Named<"bessel_y1", Y1>>;

using Kernels = KernelLists<
    Functions, UnaryKernels<I0e, I1e, K0e, K1e, SphericalJ0, AiryAi>,
    KernelList<Unary<I0>::Value, Unary<I0>::Backward, I1, I0HigherBackward, I0DoubleBackward>,
    FusedOrderKernels<I0e, I1e>>;

}  // namespace ext::ops::bessel::inline EXT_TARGET
