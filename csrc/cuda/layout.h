// What a CUDA kernel is told about its operands. Threads work on pieces: single elements, or
// vectors of consecutive ones along the innermost dimension.
#pragma once

#include <c10/core/ScalarType.h>

#include <ATen/cuda/detail/IntegerDivider.cuh>

#include "kernel/operands.h"

namespace ext::cuda {

constexpr int kThreads = 128;
constexpr int kVectorBytes = 16;
// A launch has under 2^31 elements, and no dimension of size one.
constexpr int kMaxDimensions = 31;

struct Operand {
  char* data;       // null for a number from the host
  uint64_t number;  // as the kernel's dtype
  uint32_t stride;  // between the elements of a vector
  bool aligned;     // each vector is one access
  c10::ScalarType dtype;
  uint8_t element_size;
};

// The size is in pieces, and the strides are in bytes.
struct Dimension {
  at::cuda::detail::IntDivider<uint32_t> size;
  uint32_t strides[kMaxOperands];
};

struct Layout {
  uint32_t pieces;
  uint32_t dense_blocks;  // in these, the first, every operand is a run of whole vectors
  uint32_t last_count;    // of the elements in the last piece
  int64_t first;          // the index of the first element, which only a factory reads
  int outermost;
  Operand
      operands[kMaxOperands];  // every output of the functor, wanted or not, and then its inputs
  Dimension dimensions[kMaxDimensions];
};

}  // namespace ext::cuda
