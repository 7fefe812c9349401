#pragma once

#include "math/elliptic.h"
#include "math/exponential_integral.h"
#include "ops/function.h"

namespace ext::ops::integrals {

EXT_FUNCTION(Expi, Heavy, math::expi(x), math::expi_slope(x));
EXT_FUNCTION(Exp1, Heavy, math::exp1(x), select(x < V(0), nan<V>(), math::expi_slope(-abs(x))));
EXT_FUNCTION(Ellipk, Heavy, math::Elliptic(x).k(), math::Elliptic(x).k_slope());
EXT_FUNCTION(Ellipe, Heavy, math::Elliptic(x).e(), math::Elliptic(x).e_slope());

using Kernels = UnaryKernels<Expi, Exp1, Ellipk, Ellipe>;

}  // namespace ext::ops::integrals
