// The short way to a kernel. Where nothing is cast, resized or reordered, each operand is one
// row of evenly spaced elements, and a TensorIterator would only add its cost.
#pragma once

#include "exec/call.h"

namespace ext {

// Returns the outputs, or none, having done nothing, if the call needs an iterator.
Outputs run_in_one_row(const Call& call, const BoundKernel& kernel);

}  // namespace ext
