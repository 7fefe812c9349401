// Hands a kernel's operands to the loop of their device, and makes ready what it writes.
#pragma once

#include <ATen/TensorIterator.h>
#include <c10/util/FunctionRef.h>

#include "exec/call.h"

namespace ext {

void run_loop(const BoundKernel& kernel, at::TensorIteratorBase& iter);
void run_loop(const BoundKernel& kernel, const Rows& rows, int64_t count, at::Device device);

// Throws unless the tensor is on the call's device.
void check_device(const Call& call, const Tensor& tensor);

// A new contiguous output.
Tensor allocate_output(at::IntArrayRef shape, const at::TensorOptions& options);

// For a tensor that was just allocated.
void prepare_fresh_output(const Tensor& output);

// ATen sets a tensor's sizes before it allocates, so a failure would leave an `out` without its
// memory.
void keeping_shapes_on_failure(at::TensorList outs, c10::function_ref<void()> resize);

}  // namespace ext
