#pragma once

#include "kernel/operands.h"

namespace ext::cpu {

// Between any two layouts. The element size is a power of two, up to 16.
void copy(Plane to, Plane from, PlaneShape shape, int64_t element_size);

}  // namespace ext::cpu
