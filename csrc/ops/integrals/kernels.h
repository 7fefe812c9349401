#pragma once

#include "kernel/curvature.h"
#include "math/elliptic.h"
#include "math/exponential_integral.h"

namespace ext::ops::integrals::inline EXT_TARGET {

EXT_FUNCTION(Expi, Heavy, math::expi(x), math::expi_slope(x));
EXT_FUNCTION(Exp1, Heavy, math::exp1(x), select(x < V(0), nan<V>(), math::expi_slope(-abs(x))));
EXT_FUNCTION(Ellipk, Heavy, math::Elliptic(x).k(), math::Elliptic(x).k_slope());
EXT_FUNCTION(Ellipe, Heavy, math::Elliptic(x).e(), math::Elliptic(x).e_slope());

EXT_CURVATURE(Expi) {
  return slope_of<Expi>(x) * (X(1) - X(1) / x);
}

EXT_CURVATURE(Exp1) {
  return -slope_of<Exp1>(x) * (X(1) + X(1) / abs(x));
}

// Of (pi / 2) F(a, 1/2; 1; m), which is K for a = 1/2 and E for a = -1/2. Its differential equation
// is 0 / 0 at m = 0, so the series serves near there.
template <typename Function, typename X>
EXT_INLINE X elliptic_curvature(double a, X m) {
  const auto near_zero = [&] {
    const auto ratio = [a](double k) { return (a + k + 1) * (k + 1.5) / ((k + 2) * k); };
    return X(std::numbers::pi * 3 / 16 * a * (a + 1)) * series(m, 13, ratio);
  };
  return branch(abs(m) < X(0.05), near_zero, [&] {
    const X from_slope = (X(a + 1.5) - X(1) / m) * slope_of<Function>(m);
    return fma(X(0.5 * a), value_of<Function>(m) / m, from_slope) / (X(1) - m);
  });
}

EXT_CURVATURE(Ellipk) {
  return elliptic_curvature<Ellipk>(0.5, x);
}

EXT_CURVATURE(Ellipe) {
  return elliptic_curvature<Ellipe>(-0.5, x);
}

using Functions = NamedFunctions<Named<"expi", Expi>, Named<"exp1", Exp1>, Named<"ellipk", Ellipk>,
                                 Named<"ellipe", Ellipe>>;

using Kernels = Functions;

}  // namespace ext::ops::integrals::inline EXT_TARGET
