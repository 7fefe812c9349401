// The outer loop: threads, strides and tails, once for all operators and instruction sets.
#pragma once

#include "kernel/dispatch_stub.h"

namespace at {
struct TensorIteratorBase;
}

namespace ext::cpu {

// Every operand already has the dtype that the kernel declares for it.
void run(const BoundKernel& kernel, const at::TensorIteratorBase& iter);

// The same for operands of one dimension, which need no iterator.
void run(const BoundKernel& kernel, const Rows& rows, int64_t count);

}  // namespace ext::cpu
