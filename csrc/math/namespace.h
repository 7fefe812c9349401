// The functions of math/ are written in the terms of simd/ and numeric/.
#pragma once

#include "numeric/polynomial.h"
#include "numeric/two_part.h"

namespace ext::math::inline EXT_TARGET {

using namespace simd;
using namespace numeric;

}  // namespace ext::math::inline EXT_TARGET
