// Launches a CUDA kernel over any layout, once for all operators.
#pragma once

#include <c10/core/Device.h>

#include "kernel/dispatch_stub.h"

namespace at {
struct TensorIteratorBase;
}

namespace ext::cuda {

// Operands may have any dtype, and an input may be a 0-d tensor on the CPU.
void run(const BoundKernel& kernel, at::TensorIteratorBase& iter);

// The same for operands of one dimension and the kernel's dtype, which need no iterator.
void run(const BoundKernel& kernel, const Rows& rows, int64_t count, c10::Device device);

}  // namespace ext::cuda
