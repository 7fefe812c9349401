// The short way to a kernel. Where nothing is cast, resized or reordered, each operand is one
// row of evenly spaced elements, and a TensorIterator would only add its cost.
#pragma once

#include "call.h"
#include "cpu/loop.h"

namespace ext {

// Returns the output, or an undefined tensor, having done nothing, if the call needs an iterator.
Tensor run_in_one_row(const Call& call, const DispatchStub& stub, const void* functor);

void run_rows(const DispatchStub& stub, const void* functor, const Rows& rows, int64_t count,
              at::Device device);

}  // namespace ext
