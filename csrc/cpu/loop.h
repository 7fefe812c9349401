// The outer loop: threads, strides and tails, once for all operators and instruction sets.
#pragma once

#include <array>

#include "dispatch_stub.h"

namespace ext::cpu {

constexpr int kMaxOperands = 1 + kMaxInputs;

// Every operand already has the kernel's dtype.
void run(const CpuKernel& kernel, const void* functor, const at::TensorIteratorBase& iter);

// The first element of an operand, and the bytes from each to the next.
struct Row {
  char* data;
  int64_t stride;
};

using Rows = std::array<Row, kMaxOperands>;

// The same for operands of one dimension, which need no iterator. The output comes first.
void run(const CpuKernel& kernel, const void* functor, const Rows& rows, int64_t count);

}  // namespace ext::cpu
