#include "cpu/loop.h"

#include <ATen/TensorIterator.h>
#include <ATen/ceil_div.h>

#include <algorithm>
#include <array>
#include <bit>

#include "cpu/threads.h"

namespace ext::cpu {
namespace {

// Small enough that all operands' tiles share the L1 cache.
constexpr int64_t kTileBytes = 4096;

// A tile of short rows may grow to this, so as to hold whole vectors.
constexpr int64_t kMaxTileBytes = 4 * kTileBytes;

// A multiple of every kernel's width, so that a thread's share has no tail of its own.
constexpr int64_t kShareMultiple = 256;

// Feeds one thread's share to the kernel. The kernel takes only whole contiguous vectors, so tails,
// strided data and short rows are packed into tiles for it. Every element thus meets the same
// instructions, and gets the same bits, wherever it lies. A kernel that rounds nothing may do
// without: see CpuKernel::unpacked.
class Feeder {
 public:
  using Planes = std::array<Plane, kMaxOperands>;

  Feeder(const CpuKernel& kernel, const void* functor)
      : kernel_(kernel), functor_(functor), operands_(1 + kernel.inputs) {}

  // `first` is the index of the first element. It is kept up only along a single row.
  void feed(const Planes& planes, Shape shape, int64_t first) {
    const int64_t size = kernel_.element_size;
    const auto contiguous = [&](const Plane& p) { return p.column_stride == size; };
    const bool all_contiguous = std::all_of(planes.begin(), planes.begin() + operands_, contiguous);
    int64_t direct = all_contiguous ? shape.columns & -kernel_.width : 0;
    if (direct == shape.columns) {
      return feed_rows(planes, 0, shape, first);
    }
    if (kernel_.unpacked && (shape.rows > 1 || !all_contiguous)) {
      return kernel_.unpacked(functor_, planes.data(), shape);
    }
    // A short row is quicker to pack whole than to split.
    direct = shape.rows > 1 && direct < 2 * kernel_.width ? 0 : direct;

    const int64_t capacity = kTileBytes >> std::countr_zero<uint64_t>(size);
    const int64_t columns = std::min(shape.columns - direct, capacity);
    int64_t rows = shape.rows == 1 ? 1 : capacity / columns;
    // A tile of whole vectors needs no padding, so a contiguous operand is used where it lies.
    const int64_t period =
        std::max<int64_t>(kernel_.width >> std::countr_zero<uint64_t>(columns), 1);
    if (period * columns * size <= kMaxTileBytes) {
      rows = std::max(rows & -period, period);
    }
    for (int64_t row = 0; row < shape.rows; row += rows) {
      const int64_t height = std::min(rows, shape.rows - row);
      feed_rows(planes, row, {direct, height}, first);
      for (int64_t column = direct; column < shape.columns; column += columns) {
        const Shape tile{std::min(columns, shape.columns - column), height};
        feed_tile(planes, column, row, tile, first + column);
      }
    }
  }

 private:
  struct Tile {
    alignas(64) char bytes[kMaxTileBytes];
    // What was last packed here. A broadcast input is often the same from tile to tile.
    const char* source = nullptr;
    Shape shape;
  };

  // Whole vectors, where they lie.
  void feed_rows(const Planes& planes, int64_t top, Shape shape, int64_t first) {
    for (int64_t row = top; shape.columns > 0 && row < top + shape.rows; ++row) {
      std::array<char*, kMaxOperands> data;
      for (int operand = 0; operand < operands_; ++operand) {
        data[operand] = planes[operand].at(0, row);
      }
      kernel_.block(functor_, data.data(), first, shape.columns);
    }
  }

  void feed_tile(const Planes& planes, int64_t column, int64_t row, Shape shape, int64_t first) {
    const int64_t size = kernel_.element_size;
    const int64_t count = shape.columns * shape.rows;
    const int64_t padded = (count + kernel_.width - 1) & -kernel_.width;
    const auto packed = [&](char* bytes) { return Plane{bytes, size, shape.columns * size}; };

    std::array<char*, kMaxOperands> data;
    for (int operand = 0; operand < operands_; ++operand) {
      const Plane plane = planes[operand].from(column, row);
      Tile& tile = tiles_[operand];
      const bool usable_in_place = count == padded && plane.is_dense(shape, size);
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
      copy(planes[0].from(column, row), packed(data[0]), shape, size);
    }
  }

  const CpuKernel& kernel_;
  const void* functor_;
  int operands_;
  Tile tiles_[kMaxOperands];
};

// Calls work(begin, end) on as many of torch's threads as `count` elements repay.
template <typename Work>
void share_out(int64_t count, int64_t grain, bool scattered, Work work) {
  // Gathering an element costs as much as a heavy function.
  grain = scattered ? std::min(grain, static_cast<int64_t>(Cost::Heavy)) : grain;
  if (count < 2 * grain) {
    work(0, count);
    return;
  }
  parallel_for(at::ceil_div(count, kShareMultiple), grain / kShareMultiple,
               [&](int64_t begin, int64_t end) {
                 work(begin * kShareMultiple, std::min(end * kShareMultiple, count));
               });
}

}  // namespace

void run(const CpuKernel& kernel, const void* functor, const at::TensorIteratorBase& iter) {
  const int operands = iter.ntensors();
  bool scattered = false;
  for (int operand = 0; operand < operands && iter.ndim() > 0; ++operand) {
    scattered |= iter.strides(operand)[0] > kernel.element_size;
  }
  share_out(iter.numel(), kernel.grain, scattered, [&](int64_t begin, int64_t end) {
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
  const bool scattered = std::any_of(rows.begin(), rows.begin() + 1 + kernel.inputs,
                                     [&](Row row) { return row.stride > kernel.element_size; });
  share_out(count, kernel.grain, scattered, [&](int64_t begin, int64_t end) {
    Feeder::Planes planes;
    for (int operand = 0; operand <= kernel.inputs; ++operand) {
      planes[operand] = {rows[operand].data + begin * rows[operand].stride, rows[operand].stride,
                         0};
    }
    Feeder(kernel, functor).feed(planes, {end - begin, 1}, begin);
  });
}

}  // namespace ext::cpu
