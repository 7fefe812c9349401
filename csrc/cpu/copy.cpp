#include "cpu/copy.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace ext::cpu {
namespace {

constexpr int64_t kLargestPiece = 64;

// For a shorter row, the call of memcpy would cost more than the copy.
constexpr int64_t kLongRowBytes = 1024;

// Contiguous rows of at least kPiece bytes. The last piece may overlap the one before.
template <int64_t kPiece>
void copy_rows(Plane to, Plane from, int64_t bytes, int64_t rows) {
  for (; rows > 0; --rows, to.data += to.row_stride, from.data += from.row_stride) {
    std::memcpy(to.data, from.data, kPiece);
    for (int64_t i = kPiece; kPiece == kLargestPiece && i < bytes - kPiece; i += kPiece) {
      std::memcpy(to.data + i, from.data + i, kPiece);
    }
    std::memcpy(to.data + bytes - kPiece, from.data + bytes - kPiece, kPiece);
  }
}

// The same, where each row repeats one element.
template <int64_t kSize>
void fill_rows(Plane to, Plane from, int64_t bytes, int64_t rows) {
  constexpr int64_t kPiece = 16;
  for (; rows > 0; --rows, to.data += to.row_stride, from.data += from.row_stride) {
    char piece[kPiece];
#pragma GCC unroll 16
    for (int64_t i = 0; i < kPiece; i += kSize) {
      std::memcpy(piece + i, from.data, kSize);
    }
#pragma GCC unroll 4
    for (int64_t i = 0; i < bytes - kPiece; i += kPiece) {
      std::memcpy(to.data + i, piece, kPiece);
    }
    std::memcpy(to.data + bytes - kPiece, piece, kPiece);
  }
}

template <int64_t kSize>
void copy_elements(Plane to, Plane from, PlaneShape shape) {
  if (to.column_stride == kSize && from.column_stride == 0 && shape.columns * kSize >= 16) {
    return fill_rows<kSize>(to, from, shape.columns * kSize, shape.rows);
  }
  for (int64_t row = 0; row < shape.rows; ++row) {
    char* target = to.at(0, row);
    const char* source = from.at(0, row);
    // The offsets within a group do not wait on each other.
    int64_t left = shape.columns;
    for (; left >= 4; left -= 4, target += 4 * to.column_stride, source += 4 * from.column_stride) {
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        std::memcpy(target + i * to.column_stride, source + i * from.column_stride, kSize);
      }
    }
    for (int i = 0; i < left; ++i) {
      std::memcpy(target + i * to.column_stride, source + i * from.column_stride, kSize);
    }
  }
}

}  // namespace

void copy(Plane to, Plane from, PlaneShape shape, int64_t element_size) {
  constexpr std::array kBySizeLog2 = {copy_elements<1>, copy_elements<2>, copy_elements<4>,
                                      copy_elements<8>, copy_elements<16>};
  constexpr std::array kByPieceLog2 = {copy_rows<1>,  copy_rows<2>,  copy_rows<4>, copy_rows<8>,
                                       copy_rows<16>, copy_rows<32>, copy_rows<64>};
  if (to.column_stride != element_size || from.column_stride != element_size) {
    return kBySizeLog2[std::countr_zero<uint64_t>(element_size)](to, from, shape);
  }
  if (to.is_dense(shape, element_size) && from.is_dense(shape, element_size)) {
    shape = {shape.columns * shape.rows, 1};
  }
  const int64_t bytes = shape.columns * element_size;
  if (bytes >= kLongRowBytes) {
    for (int64_t row = 0; row < shape.rows; ++row) {
      std::memcpy(to.at(0, row), from.at(0, row), bytes);
    }
  } else if (bytes > 0) {
    const uint64_t piece = std::min(bytes, kLargestPiece);
    kByPieceLog2[std::bit_width(piece) - 1](to, from, bytes, shape.rows);
  }
}

}  // namespace ext::cpu
