// Complex numbers over a real lane.
#pragma once

#include "simd/primitives.h"

namespace ext::numeric::inline EXT_TARGET {

using namespace simd;

template <typename V>
struct Complex {
  V re;
  V im;
};

}  // namespace ext::numeric::inline EXT_TARGET
