// The kernels that work along a dimension, and their operands.
#pragma once

#include <array>
#include <cstdint>

namespace ext {

// Each is contiguous, with the shape (rows / inner, length, inner). A row is the `length` elements
// that differ only in the middle index, and rows are numbered in the order of the other two.
// An operand with one element per row has them in that order. The output may be an input.
struct RowOperands {
  void* output;
  std::array<const void*, 2> inputs;
  const void* per_row;
  int64_t rows;
  int64_t length;
  int64_t inner;

  // The offset of a row's first element. The others follow at steps of `inner`.
  constexpr int64_t start_of(int64_t row) const {
    return inner == 1 ? row * length : row / inner * length * inner + row % inner;
  }
};

struct RowKernels {
  // Computes the rows from `begin` to `end`.
  void (*cpu)(const RowOperands& operands, int64_t begin, int64_t end);
  // __global__ functions of the operands. A scan has only the first.
  const void* thread_per_row;
  const void* block_per_row;
};

}  // namespace ext
