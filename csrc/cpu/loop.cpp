#include "cpu/loop.h"

#include <ATen/TensorIterator.h>
#include <ATen/ceil_div.h>

#include <algorithm>
#include <array>
#include <bit>

#include "cpu/copy.h"
#include "cpu/threads.h"

namespace ext::cpu {
namespace {

// Small enough that all operands' tiles share the L1 cache.
constexpr int64_t kTileBytes = 4096;

// A tile of short rows may grow to this, so as to hold whole vectors.
constexpr int64_t kMaxTileBytes = 4 * kTileBytes;

// A multiple of every kernel's width, so that a thread's share has no tail of its own.
constexpr int64_t kShareMultiple = 256;

// Runs the kernel on one thread's share. The kernel takes only whole contiguous vectors, so tails,
// strided data and short rows are packed into tiles for it. Every element thus meets the same
// instructions, and gets the same bits, wherever it lies. A kernel that rounds nothing may do
// without: see CpuKernel::unpacked.
class Tiler {
 public:
  using Planes = std::array<Plane, kMaxOperands>;

  explicit Tiler(const BoundKernel& kernel)
      : kernel_(kernel.stub.cpu),
        functor_(kernel.functor),
        widest_(kernel.stub.element_size),
        outputs_(kernel.outputs),
        operands_(kernel.operands()) {
    for (int operand = 0; operand < operands_; ++operand) {
      sizes_[operand] = kernel.type_of(operand).size;
    }
  }

  // `first` is the index of the first element. It is kept up only along a single row.
  void run(const Planes& planes, PlaneShape shape, int64_t first) {
    const int64_t size = widest_;
    bool all_contiguous = true;
    for (int operand = 0; operand < operands_; ++operand) {
      all_contiguous &= planes[operand].column_stride == sizes_[operand];
    }
    int64_t direct = all_contiguous ? shape.columns & -kernel_.width : 0;
    if (direct == shape.columns) {
      return run_rows(planes, 0, shape, first);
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
      run_rows(planes, row, {direct, height}, first);
      for (int64_t column = direct; column < shape.columns; column += columns) {
        const PlaneShape tile{std::min(columns, shape.columns - column), height};
        run_tile(planes, column, row, tile, first + column);
      }
    }
  }

 private:
  // What was last packed into a tile. A broadcast input is often the same from one to the next.
  struct Packed {
    const char* source = nullptr;
    PlaneShape shape;
  };

  // Whole vectors, where they lie.
  void run_rows(const Planes& planes, int64_t top, PlaneShape shape, int64_t first) {
    for (int64_t row = top; shape.columns > 0 && row < top + shape.rows; ++row) {
      std::array<char*, kMaxOperands> data;
      for (int operand = 0; operand < operands_; ++operand) {
        data[operand] = planes[operand].at(0, row);
      }
      kernel_.block(functor_, data.data(), first, shape.columns);
    }
  }

  void run_tile(const Planes& planes, int64_t column, int64_t row, PlaneShape shape,
                int64_t first) {
    const int64_t count = shape.columns * shape.rows;
    const int64_t padded = (count + kernel_.width - 1) & -kernel_.width;
    const auto packed = [&](char* bytes, int64_t size) {
      return Plane{bytes, size, shape.columns * size};
    };

    std::array<char*, kMaxOperands> data;
    for (int operand = 0; operand < operands_; ++operand) {
      const Plane plane = planes[operand].from(column, row);
      const int64_t size = sizes_[operand];
      char* const tile = tiles_[operand];
      Packed& last = packed_[operand];
      const bool usable_in_place = count == padded && plane.is_dense(shape, size);
      data[operand] = usable_in_place ? plane.data : tile;
      if (operand < outputs_ || usable_in_place ||
          (last.source == plane.data && last.shape == shape)) {
        continue;
      }
      copy(packed(tile, size), plane, shape, size);
      // Padding with a real element sends no lane into a region that the data does not need.
      copy(packed(tile + count * size, size), {tile, 0, 0}, {padded - count, 1}, size);
      last = {plane.data, shape};
    }

    kernel_.block(functor_, data.data(), first, padded);
    for (int output = 0; output < outputs_; ++output) {
      if (data[output] == tiles_[output]) {
        const int64_t size = sizes_[output];
        copy(planes[output].from(column, row), packed(data[output], size), shape, size);
      }
    }
  }

  const CpuKernel& kernel_;
  const void* functor_;
  int64_t widest_;
  int outputs_;
  int operands_;
  uint8_t sizes_[kMaxOperands];
  Packed packed_[kMaxOperands];
  // A cache line apart, since a load waits for any store a multiple of 4 KiB away.
  alignas(64) char tiles_[kMaxOperands][kMaxTileBytes + 64];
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

void run(const BoundKernel& kernel, const at::TensorIteratorBase& iter) {
  const int operands = iter.ntensors();
  bool scattered = false;
  for (int operand = 0; operand < operands && iter.ndim() > 0; ++operand) {
    scattered |= iter.strides(operand)[0] > kernel.stub.element_size;
  }
  share_out(iter.numel(), kernel.stub.cpu.grain, scattered, [&](int64_t begin, int64_t end) {
    Tiler tiler(kernel);
    int64_t index = begin;
    const auto loop = [&](char** data, const int64_t* strides, int64_t columns, int64_t rows) {
      Tiler::Planes planes;
      for (int operand = 0; operand < operands; ++operand) {
        planes[operand] = {data[operand], strides[operand], strides[operands + operand]};
      }
      if (kernel.stub.inputs > 0) {
        tiler.run(planes, {columns, rows}, 0);
        return;
      }
      for (int64_t row = 0; row < rows; ++row, index += columns) {
        tiler.run(planes, {columns, 1}, index);
        planes[0].data += planes[0].row_stride;
      }
    };
    iter.serial_for_each(loop, {begin, end});
  });
}

void run(const BoundKernel& kernel, const Rows& rows, int64_t count) {
  const bool scattered = std::any_of(rows.begin(), rows.begin() + kernel.operands(), [&](Row row) {
    return row.stride > kernel.stub.element_size;
  });
  share_out(count, kernel.stub.cpu.grain, scattered, [&](int64_t begin, int64_t end) {
    Tiler::Planes planes;
    for (int operand = 0; operand < kernel.operands(); ++operand) {
      planes[operand] = {rows[operand].data + begin * rows[operand].stride, rows[operand].stride,
                         0};
    }
    Tiler(kernel).run(planes, {end - begin, 1}, begin);
  });
}

}  // namespace ext::cpu
