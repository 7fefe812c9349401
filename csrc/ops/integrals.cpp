#include "ops/integrals.h"

#include "ops/curvature.h"
#include "ops/rows.h"

namespace ext::ops::integrals {
namespace {

Tensor expi_curvature(const Tensor& x, Arguments) {
  return slope_of("expi", x) * (1 - x.reciprocal());
}

Tensor exp1_curvature(const Tensor& x, Arguments) {
  return -slope_of("exp1", x) * (1 + x.abs().reciprocal());
}

// Of (pi / 2) F(a, 1/2; 1; m), which is K for a = 1/2 and E for a = -1/2. Its differential equation
// is 0 / 0 at m = 0, so the series serves near there.
Tensor elliptic_curvature(const std::string& name, double a, const Tensor& m) {
  std::vector<double> coefficients;
  double term = std::numbers::pi / 2;
  for (int n = 1; n < 12; ++n) {
    term *= (a + n - 1) * (n - 0.5) / (n * n);
    coefficients.push_back(term * n * (n - 1));
  }
  return piecewise(
      m, m.abs() < 0.01, 0,
      [&](const Tensor& m) { return series(m, c10::ArrayRef(coefficients).slice(1)); }, 0.5,
      [&](const Tensor& m) {
        const Tensor slope = slope_of(name, m);
        return (0.5 * a * value_of(name, m) / m + (a + 1.5 - m.reciprocal()) * slope) / (1 - m);
      });
}

}  // namespace

Rows rows() {
  install_kernels<Kernels>();
  return join({
      unary<Expi>({"expi", expi_curvature}),
      unary<Exp1>({"exp1", exp1_curvature}),
      unary<Ellipk>({"ellipk", [](const Tensor& m,
                                  Arguments) { return elliptic_curvature("ellipk", 0.5, m); }}),
      unary<Ellipe>({"ellipe", [](const Tensor& m,
                                  Arguments) { return elliptic_curvature("ellipe", -0.5, m); }}),
  });
}

}  // namespace ext::ops::integrals
