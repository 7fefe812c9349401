// The operands of a kernel, as the loops see them: its outputs, and then its inputs.
#pragma once

#include <array>
#include <cstdint>

namespace ext {

// The most outputs and inputs that one kernel has together. Each costs a tile of stack on the CPU,
// and 156 bytes of launch parameters on CUDA.
constexpr int kMaxOperands = 8;

// Bit i is set if output i is wanted. One that is not has no tensor, and is no operand.
using OutputMask = uint32_t;

// An operand of one dimension: its first element, and the bytes from each to the next.
struct Row {
  char* data;
  int64_t stride;
};

using Rows = std::array<Row, kMaxOperands>;

struct PlaneShape {
  int64_t columns;
  int64_t rows;

  bool operator==(const PlaneShape&) const = default;
};

// An operand of two dimensions. Strides are in bytes.
struct Plane {
  char* data;
  int64_t column_stride;
  int64_t row_stride;

  [[gnu::always_inline]] char* at(int64_t column, int64_t row) const {
    return data + column * column_stride + row * row_stride;
  }

  Plane from(int64_t column, int64_t row) const {
    return {at(column, row), column_stride, row_stride};
  }

  bool is_dense(PlaneShape shape, int64_t element_size) const {
    return column_stride == element_size &&
           (shape.rows == 1 || row_stride == shape.columns * element_size);
  }
};

}  // namespace ext
