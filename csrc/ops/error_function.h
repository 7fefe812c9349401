#pragma once

#include "math/erfinv.h"
#include "ops/function.h"

namespace ext::ops::error_function {

EXT_FUNCTION(Erf, Heavy, math::erf(x), math::erf_slope(x));
EXT_FUNCTION(Erfc, Heavy, math::erfc(x), -math::erf_slope(x));
EXT_FUNCTION(Erfcx, Heavy, math::erfcx(x), math::erfcx_slope(x));
EXT_FUNCTION(Erfinv, Heavy, math::erfinv(x), math::erfinv_slope(x));
EXT_FUNCTION(Ndtr, Heavy, math::ndtr(x), math::normal_density(x));
EXT_FUNCTION(Ndtri, Heavy, math::ndtri(x), math::ndtri_slope(x));
EXT_FUNCTION(LogNdtr, Heavy, math::log_ndtr(x), math::log_ndtr_slope(x));
EXT_FUNCTION(Erfcinv, Heavy, math::erfcinv(x), math::erfcinv_slope(x));
EXT_FUNCTION(NdtriExp, Heavy, math::ndtri_exp(x), math::ndtri_exp_slope(x));

using Kernels = UnaryKernels<Erf, Erfc, Erfcx, Erfinv, Ndtr, Ndtri, LogNdtr, Erfcinv, NdtriExp>;

}  // namespace ext::ops::error_function
