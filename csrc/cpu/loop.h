// The outer loop: threads, strides and tails, once for all operators and instruction sets.
#pragma once

#include "dispatch_stub.h"

namespace ext::cpu {

// The output and up to four inputs.
constexpr int kMaxOperands = 5;

// Every operand already has the kernel's dtype.
void run(const CpuKernel& kernel, const void* functor, const at::TensorIteratorBase& iter);

// The same for contiguous operands, which need no iterator. data[0] is the output.
void run(const CpuKernel& kernel, const void* functor, char* const* data, int64_t count);

}  // namespace ext::cpu
