#pragma once

#include "kernel/curvature.h"
#include "math/erfinv.h"

namespace ext::ops::error_function::inline EXT_TARGET {

EXT_FUNCTION(Erf, Heavy, math::erf(x), math::erf_slope(x));
EXT_FUNCTION(Erfc, Heavy, math::erfc(x), -math::erf_slope(x));
EXT_FUNCTION(Erfcx, Heavy, math::erfcx(x), math::erfcx_slope(x));
EXT_FUNCTION(Erfinv, Heavy, math::erfinv(x), math::erfinv_slope(x));
EXT_FUNCTION(Ndtr, Heavy, math::ndtr(x), math::normal_density(x));
EXT_FUNCTION(Ndtri, Heavy, math::ndtri(x), math::ndtri_slope(x));
EXT_FUNCTION(LogNdtr, Heavy, math::log_ndtr(x), math::log_ndtr_slope(x));
EXT_FUNCTION(Erfcinv, Heavy, math::erfcinv(x), math::erfcinv_slope(x));
EXT_FUNCTION(NdtriExp, Heavy, math::ndtri_exp(x), math::ndtri_exp_slope(x));

template <typename X>
EXT_INLINE X exponent_of_slope(Erf, X x) {
  return -x * x;
}

template <typename X>
EXT_INLINE X exponent_of_slope(Ndtr, X x) {
  return X(-0.5) * x * x;
}

EXT_CURVATURE(Erf) {
  x = finite(x);
  return X(-2) * x * slope_of<Erf>(x);
}

EXT_CURVATURE(Erfc) {
  return -Erf::curvature(x);
}

// The differential equation cancels as x^2 with each order, so the asymptotic series takes over as
// soon as it is good to the last bit.
EXT_CURVATURE(Erfcx) {
  const auto asymptotic = [&] {
    const X t = X(1) / x;
    const auto ratio = [](double k) { return -(2 * k + 1) * (k + 1) / (2 * k); };
    return series(t * t, 18, ratio) * X(math::kTwoOverSqrtPi) * t * t * t;
  };
  return branch(x > X(10), asymptotic,
                [&] { return X(2) * fma(x, slope_of<Erfcx>(x), value_of<Erfcx>(x)); });
}

EXT_CURVATURE(Erfinv) {
  return X(2) * value_of<Erfinv>(x) * square(slope_of<Erfinv>(x));
}

EXT_CURVATURE(Ndtr) {
  x = finite(x);
  return -x * slope_of<Ndtr>(x);
}

EXT_CURVATURE(Ndtri) {
  return value_of<Ndtri>(x) * square(slope_of<Ndtri>(x));
}

// -m (x + m) for the slope m. Below zero that cancels, and m = sqrt(2 / pi) / erfcx(-x / sqrt(2)).
EXT_CURVATURE(LogNdtr) {
  x = finite(x);
  const auto below_zero = [&] {
    const X z = x * X(-1 / std::numbers::sqrt2);
    return X(std::numbers::inv_sqrtpi) * slope_of<Erfcx>(z) / square(value_of<Erfcx>(z));
  };
  return branch(x < X(0), below_zero, [&] {
    const X slope = slope_of<LogNdtr>(x);
    return -slope * (x + slope);
  });
}

EXT_CURVATURE(Erfcinv) {
  return X(2) * value_of<Erfcinv>(x) * square(slope_of<Erfcinv>(x));
}

// That of an inverse function. In this order, no product overflows early.
EXT_CURVATURE(NdtriExp) {
  const X slope = slope_of<NdtriExp>(x);
  return -LogNdtr::curvature(value_of<NdtriExp>(x)) * slope * slope * slope;
}

// The slope of ndtri in terms of its result y, 1 / density(y), which is all that ATen saves.
struct NdtriFromResult {
  static constexpr Cost cost = Cost::Heavy;

  template <typename V>
  static EXT_INLINE V slope(V y) {
    return math::exp_of_square(y, 0.5).times(V(1 / math::kOneOverSqrt2Pi));
  }

  template <typename X>
  static EXT_INLINE X curvature(X y) {
    return y / slope_of<Ndtr>(y);
  }
};

using Functions = NamedFunctions<Named<"erfcinv", Erfcinv>, Named<"ndtri_exp", NdtriExp>>;

using Kernels =
    KernelLists<Functions, UnaryKernels<Erf, Erfc, Erfcx, Erfinv, Ndtr, Ndtri, LogNdtr>,
                KernelList<Unary<NdtriFromResult>::Backward>, SecondOrderKernels<NdtriFromResult>,
                FusedOrderKernels<Erf, Erfc, Erfcx, Erfinv, LogNdtr, NdtriFromResult>>;

}  // namespace ext::ops::error_function::inline EXT_TARGET

template <>
inline constexpr bool ext::ops::kCurvatureNeedsDouble<ext::ops::error_function::Erfinv> = false;
