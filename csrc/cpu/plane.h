// The operands of a two-dimensional loop.
#pragma once

#include <cstdint>

namespace ext::cpu {

struct Shape {
  int64_t columns;
  int64_t rows;

  bool operator==(const Shape&) const = default;
};

// Strides are in bytes.
struct Plane {
  char* data;
  int64_t column_stride;
  int64_t row_stride;

  char* at(int64_t column, int64_t row) const {
    return data + column * column_stride + row * row_stride;
  }

  Plane from(int64_t column, int64_t row) const {
    return {at(column, row), column_stride, row_stride};
  }

  bool is_dense(Shape shape, int64_t element_size) const {
    return column_stride == element_size &&
           (shape.rows == 1 || row_stride == shape.columns * element_size);
  }
};

// Between any two layouts. The element size is a power of two, up to 16.
void copy(Plane to, Plane from, Shape shape, int64_t element_size);

}  // namespace ext::cpu
