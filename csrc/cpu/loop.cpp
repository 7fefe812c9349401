#include "cpu/loop.h"

#include <ATen/Parallel.h>
#include <ATen/TensorIterator.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace ext::cpu {
namespace {

// Small enough that all operands' tiles share the L1 cache.
constexpr int64_t kTileBytes = 4096;

// A multiple of every kernel's width, so that a thread's share has no tail of its own.
constexpr int64_t kShareMultiple = 256;

struct Shape {
  int64_t columns;
  int64_t rows;

  bool operator==(const Shape&) const = default;
};

// One operand of a two-dimensional loop. Strides are in bytes.
struct Plane {
  char* data;
  int64_t column_stride;
  int64_t row_stride;

  char* at(int64_t column, int64_t row) const {
    return data + column * column_stride + row * row_stride;
  }
};

// Rows of kPiece to 2 kPiece bytes, each in two pieces that may overlap. A call of memcpy per row
// would cost more than the kernel.
template <int64_t kPiece>
void copy_short_rows(Plane to, Plane from, int64_t bytes, int64_t rows) {
  for (; rows > 0; --rows, to.data += to.row_stride, from.data += from.row_stride) {
    std::memcpy(to.data, from.data, kPiece);
    std::memcpy(to.data + bytes - kPiece, from.data + bytes - kPiece, kPiece);
  }
}

template <int64_t kSize>
void copy_elements(Plane to, Plane from, Shape shape) {
  constexpr std::array kByBytesLog2 = {copy_short_rows<1>, copy_short_rows<2>,  copy_short_rows<4>,
                                       copy_short_rows<8>, copy_short_rows<16>, copy_short_rows<32>,
                                       copy_short_rows<64>};
  const uint64_t bytes = shape.columns * kSize;
  if (to.column_stride == kSize && from.column_stride == kSize && bytes > 0 && bytes < 128) {
    return kByBytesLog2[std::bit_width(bytes) - 1](to, from, bytes, shape.rows);
  }
  for (int64_t row = 0; row < shape.rows; ++row) {
    char* target = to.at(0, row);
    const char* source = from.at(0, row);
    if (to.column_stride == kSize && from.column_stride == kSize) {
      std::memcpy(target, source, shape.columns * kSize);
    } else if (to.column_stride == kSize && from.column_stride == 0) {
      std::array<char, kSize> value;
      std::memcpy(&value, source, kSize);
      for (int64_t column = 0; column < shape.columns; ++column) {
        std::memcpy(target + column * kSize, &value, kSize);
      }
    } else {
      // The offsets within a group do not wait on each other.
      int64_t left = shape.columns;
      for (; left >= 4;
           left -= 4, target += 4 * to.column_stride, source += 4 * from.column_stride) {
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
}

void copy(Plane to, Plane from, Shape shape, int64_t element_size) {
  constexpr std::array kBySizeLog2 = {copy_elements<1>, copy_elements<2>, copy_elements<4>,
                                      copy_elements<8>, copy_elements<16>};
  kBySizeLog2[std::countr_zero<uint64_t>(element_size)](to, from, shape);
}

// Feeds one thread's share to the kernel. The kernel takes only whole contiguous vectors, so tails,
// strided data and short rows are packed into tiles for it. Every element thus meets the same
// instructions, and gets the same bits, wherever it lies.
class Feeder {
 public:
  using Planes = std::array<Plane, kMaxOperands>;

  Feeder(const CpuKernel& kernel, const void* functor)
      : kernel_(kernel), functor_(functor), operands_(1 + kernel.inputs) {}

  // `first` is the index of the first element. It is kept up only along a single row.
  void feed(const Planes& planes, Shape shape, int64_t first) {
    const auto contiguous = [&](const Plane& p) { return p.column_stride == kernel_.element_size; };
    int64_t direct = 0;
    if (std::all_of(planes.begin(), planes.begin() + operands_, contiguous)) {
      direct = shape.columns & -kernel_.width;
    }
    for (int64_t row = 0; direct > 0 && row < shape.rows; ++row) {
      std::array<char*, kMaxOperands> data;
      for (int operand = 0; operand < operands_; ++operand) {
        data[operand] = planes[operand].at(0, row);
      }
      kernel_.block(functor_, data.data(), first, direct);
    }
    if (direct == shape.columns) {
      return;
    }

    const int64_t capacity = kTileBytes >> std::countr_zero<uint64_t>(kernel_.element_size);
    const int64_t columns = std::min(shape.columns - direct, capacity);
    int64_t rows = shape.rows == 1 ? 1 : capacity / columns;
    // A tile of whole vectors needs no padding, so a contiguous operand is used where it lies.
    const int64_t period =
        std::max<int64_t>(kernel_.width >> std::countr_zero<uint64_t>(columns), 1);
    rows = rows < period ? rows : rows & -period;
    for (int64_t row = 0; row < shape.rows; row += rows) {
      for (int64_t column = direct; column < shape.columns; column += columns) {
        const Shape tile{std::min(columns, shape.columns - column),
                         std::min(rows, shape.rows - row)};
        feed_tile(planes, column, row, tile, first + column);
      }
    }
  }

 private:
  struct Tile {
    alignas(64) char bytes[kTileBytes];
    // What was last packed here. A broadcast input is often the same from tile to tile.
    const char* source = nullptr;
    Shape shape;
  };

  void feed_tile(const Planes& planes, int64_t column, int64_t row, Shape shape, int64_t first) {
    const int64_t size = kernel_.element_size;
    const int64_t count = shape.columns * shape.rows;
    const int64_t padded = (count + kernel_.width - 1) & -kernel_.width;
    const auto corner = [&](const Plane& plane) {
      return Plane{plane.at(column, row), plane.column_stride, plane.row_stride};
    };
    const auto packed = [&](char* bytes) { return Plane{bytes, size, shape.columns * size}; };

    std::array<char*, kMaxOperands> data;
    for (int operand = 0; operand < operands_; ++operand) {
      const Plane plane = corner(planes[operand]);
      Tile& tile = tiles_[operand];
      const bool usable_in_place = count == padded && plane.column_stride == size &&
                                   (shape.rows == 1 || plane.row_stride == shape.columns * size);
      data[operand] = usable_in_place ? plane.data : tile.bytes;
      if (operand == 0 || usable_in_place || (tile.source == plane.data && tile.shape == shape)) {
        continue;
      }
      copy(packed(tile.bytes), plane, shape, size);
      // Padding with a real element sends no lane into a region that the data does not need.
      copy(packed(tile.bytes + count * size), {tile.bytes, 0, 0}, {padded - count, 1}, size);
      tile.source = plane.data;
      tile.shape = shape;
    }

    kernel_.block(functor_, data.data(), first, padded);
    if (data[0] == tiles_[0].bytes) {
      copy(corner(planes[0]), packed(data[0]), shape, size);
    }
  }

  const CpuKernel& kernel_;
  const void* functor_;
  int operands_;
  Tile tiles_[kMaxOperands];
};

// Calls work(begin, end) on as many of torch's threads as `count` elements repay.
template <typename Work>
void share_out(int64_t count, int64_t grain, Work work) {
  if (count < 2 * grain) {
    work(0, count);
    return;
  }
  at::parallel_for(0, at::divup(count, kShareMultiple), grain / kShareMultiple,
                   [&](int64_t begin, int64_t end) {
                     work(begin * kShareMultiple, std::min(end * kShareMultiple, count));
                   });
}

}  // namespace

void run(const CpuKernel& kernel, const void* functor, const at::TensorIteratorBase& iter) {
  const int operands = iter.ntensors();
  share_out(iter.numel(), kernel.grain, [&](int64_t begin, int64_t end) {
    Feeder feeder(kernel, functor);
    int64_t index = begin;
    const auto loop = [&](char** data, const int64_t* strides, int64_t columns, int64_t rows) {
      Feeder::Planes planes;
      for (int operand = 0; operand < operands; ++operand) {
        planes[operand] = {data[operand], strides[operand], strides[operands + operand]};
      }
      if (kernel.inputs > 0) {
        feeder.feed(planes, {columns, rows}, 0);
        return;
      }
      for (int64_t row = 0; row < rows; ++row, index += columns) {
        feeder.feed(planes, {columns, 1}, index);
        planes[0].data += planes[0].row_stride;
      }
    };
    iter.serial_for_each(loop, {begin, end});
  });
}

void run(const CpuKernel& kernel, const void* functor, const Rows& rows, int64_t count) {
  share_out(count, kernel.grain, [&](int64_t begin, int64_t end) {
    Feeder::Planes planes;
    for (int operand = 0; operand <= kernel.inputs; ++operand) {
      planes[operand] = {rows[operand].data + begin * rows[operand].stride, rows[operand].stride,
                         0};
    }
    Feeder(kernel, functor).feed(planes, {end - begin, 1}, begin);
  });
}

}  // namespace ext::cpu
