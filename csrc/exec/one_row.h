// The short way to a kernel. Where nothing is cast, resized or reordered, each operand is one
// row of evenly spaced elements, and a TensorIterator would only add its cost.
#pragma once

#include "exec/call.h"

namespace ext {

// Appends the outputs, or does nothing and returns false if the call needs an iterator.
bool run_in_one_row(const Call& call, const BoundKernel& kernel, Outputs& outputs);

}  // namespace ext
