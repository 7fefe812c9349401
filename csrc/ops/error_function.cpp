#include "ops/error_function.h"

#include "ops/curvature.h"
#include "ops/rows.h"

namespace ext::ops::error_function {
namespace {

Tensor erf_curvature(const Tensor& x, Arguments) {
  return -2 * finite(x) * slope_of("erf", x);
}

Tensor erfc_curvature(const Tensor& x, Arguments parameters) {
  return -erf_curvature(x, parameters);
}

// The differential equation cancels as x^2, so the asymptotic series takes over.
Tensor erfcx_curvature(const Tensor& x, Arguments) {
  return piecewise(
      x, x > 50, 100,
      [](const Tensor& x) {
        const Tensor t = x.reciprocal();
        return series(t * t, {2, -6, 22.5, -105, 590.625}) * std::numbers::inv_sqrtpi * t * t * t;
      },
      0, [](const Tensor& x) { return 2 * (value_of("erfcx", x) + x * slope_of("erfcx", x)); });
}

Tensor erfinv_curvature(const Tensor& x, Arguments) {
  return 2 * value_of("erfinv", x) * slope_of("erfinv", x).square();
}

Tensor ndtr_curvature(const Tensor& x, Arguments) {
  return -finite(x) * slope_of("ndtr", x);
}

Tensor ndtri_curvature(const Tensor& p, Arguments) {
  return value_of("ndtri", p) * slope_of("ndtri", p).square();
}

// -m (x + m) for the slope m. Below zero that cancels, and m = sqrt(2 / pi) / erfcx(-x / sqrt(2)).
Tensor log_ndtr_curvature(const Tensor& x, Arguments) {
  return piecewise(
      finite(x), x < 0, -1,
      [](const Tensor& x) {
        const Tensor z = x / -std::numbers::sqrt2;
        return std::numbers::inv_sqrtpi * slope_of("erfcx", z) / value_of("erfcx", z).square();
      },
      1,
      [](const Tensor& x) {
        const Tensor slope = slope_of("log_ndtr", x);
        return -slope * (x + slope);
      });
}

Tensor erfcinv_curvature(const Tensor& q, Arguments) {
  return 2 * value_of("erfcinv", q) * slope_of("erfcinv", q).square();
}

// That of an inverse function. In this order, no product overflows early.
Tensor ndtri_exp_curvature(const Tensor& y, Arguments parameters) {
  const Tensor slope = slope_of("ndtri_exp", y);
  return -log_ndtr_curvature(value_of("ndtri_exp", y), parameters) * slope * slope * slope;
}

}  // namespace

Rows rows() {
  install_kernels<Kernels>();
  using enum Promotion;
  return join({
      unary<Erf>({"erf", erf_curvature, CommonFloat, kInplace}),
      unary<Erfc>({"erfc", erfc_curvature, CommonFloat, kInplace}),
      unary<Erfcx>({"erfcx", erfcx_curvature}),
      unary<Erfinv>({"erfinv", erfinv_curvature, CommonFloat, kInplace}),
      unary<Ndtr>({"ndtr", ndtr_curvature}),
      unary<Ndtri>({"ndtri", ndtri_curvature}),
      unary<LogNdtr>({"log_ndtr", log_ndtr_curvature}),
      unary<Erfcinv>({"erfcinv", erfcinv_curvature}),
      unary<NdtriExp>({"ndtri_exp", ndtri_exp_curvature}),
  });
}

}  // namespace ext::ops::error_function
