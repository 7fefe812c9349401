// The functions of math/ are written in the terms of simd/ and numeric/. A header's own helpers are
// in `detail`, and the polynomials that tools/fitting generates are in `fitted`. Comments write u
// for the unit roundoff, and DLMF for NIST's Digital Library of Mathematical Functions.
#pragma once

#include "numeric/piecewise.h"
#include "numeric/polynomial.h"
#include "numeric/precision.h"
#include "numeric/two_part.h"

namespace ext::math::inline EXT_TARGET {

using namespace simd;
using namespace numeric;

}  // namespace ext::math::inline EXT_TARGET
