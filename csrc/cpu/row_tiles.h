// Brings rows to a kernel. They are read where they lie if they can be, and else through a tile.
// Only the moves depend on the stored dtype, so the 16-bit floats share the kernels of float.
#pragma once

#include "kernel/row_functor.h"
#include "simd/rearrange.h"

namespace ext::cpu::EXT_TARGET {

// Some elements of some consecutive rows. In a tile, element i of the r-th is at i * lanes + r.
struct Patch {
  int64_t first_row;
  int64_t rows;
  int64_t first;
  int64_t count;
  int64_t lanes;
};

// Fills a tile from an operand, or else writes it to one.
template <bool kFills, typename T, typename Compute>
EXT_OUTLINE void move_patch(Compute* tile, const void* operand, const RowOperands& shape,
                            const Patch& patch) {
  const auto [first_row, rows, first, count, lanes] = patch;
  const int64_t length = shape.length, inner = shape.inner;
  T* const data = static_cast<T*>(const_cast<void*>(operand)) + first * inner;
  const auto move_run = [](Compute* near, T* far, int64_t size) {
    kFills ? convert_in_order(near, far, size) : convert_in_order(far, near, size);
  };
  const auto turn = [&](Compute* near, Compute* far, int64_t far_step, int64_t columns) {
    kFills ? transpose(near, patch.lanes, far, far_step, patch.rows, columns)
           : transpose(far, far_step, near, patch.lanes, columns, patch.rows);
  };

  if (inner > 1) {
    for (int64_t row = 0, run; row < rows; row += run) {
      run = std::min(rows - row, inner - (first_row + row) % inner);
      T* const start = data + shape.start_of(first_row + row);
      if (run >= register_width<Lanes<Compute>>) {
        for (int64_t i = 0; i < count; ++i) {
          move_run(tile + i * lanes + row, start + i * inner, run);
        }
        continue;
      }
      for (int64_t column = 0; column < run; ++column) {
        for (int64_t i = 0; i < count; ++i) {
          move_run(tile + i * lanes + row + column, start + i * inner + column, 1);
        }
      }
    }
  } else if (lanes == 1 || length == 1) {
    move_run(tile, data + first_row * length, count * rows);
  } else if constexpr (std::same_as<T, Compute>) {
    turn(tile, data + first_row * length, length, count);
  } else {
    constexpr int64_t kPiece = 64;
    alignas(64) Compute widened[width<Lanes<Compute>> * kPiece];
    for (int64_t i = 0; i < count; i += kPiece) {
      const int64_t columns = std::min(kPiece, count - i);
      const int64_t together = columns == length ? rows : 1;  // whole rows follow each other
      if (!kFills) {
        turn(tile + i * lanes, widened, columns, columns);
      }
      for (int64_t row = 0; row < rows; row += together) {
        move_run(widened + row * columns, data + (first_row + row) * length + i,
                 together * columns);
      }
      if (kFills) {
        turn(tile + i * lanes, widened, columns, columns);
      }
    }
  }
}

template <typename Compute>
struct PatchMoves {
  template <typename T>
  static constexpr PatchMoves of() {
    return {move_patch<true, T, Compute>, move_patch<false, T, Compute>, !std::same_as<T, Compute>};
  }

  using Move = void (*)(Compute*, const void*, const RowOperands&, const Patch&);
  Move fill;
  Move drain;
  bool converts;
};

// Room for the inputs. The output takes the place of the first. Together they fit in any L2 cache.
template <typename Compute, int kInputs>
struct Tiles {
  static constexpr int64_t kSize = 128 * 1024 / kInputs / sizeof(Compute);
  // A cache line apart, since a load waits for any store a multiple of 4 KiB away.
  alignas(64) Compute data[kInputs][kSize + 64 / sizeof(Compute)];
};

// Consecutive elements of up to kLanes rows, as a kernel reads and writes them.
template <typename Compute, int kInputs>
struct Window {
  std::array<const Compute*, kInputs> inputs;
  Compute* output;
  int64_t step;
  int64_t count;

  // function(read(input)...)
  template <typename Function, typename Read>
  auto apply(Function&& function, Read read) const {
    if constexpr (kInputs == 1) {
      return function(read(inputs[0]));
    } else {
      return function(read(inputs[0]), read(inputs[1]));
    }
  }
};

// Up to kLanes consecutive rows.
template <typename Compute, int kInputs, int kLanes>
class Strip {
 public:
  Strip(const RowOperands& operands, const PatchMoves<Compute>& moves,
        Tiles<Compute, kInputs>& tiles, int64_t first_row, int64_t rows)
      : operands_(operands), moves_(moves), tiles_(tiles), first_row_(first_row), rows_(rows) {
    const int64_t inner = operands.inner;
    in_place_ = !moves.converts && rows == kLanes &&
                (kLanes == 1 ? inner == 1 : inner > 1 && first_row % inner + kLanes <= inner);
    if (in_place_) {
      start_ = operands.start_of(first_row);
    } else if (is_whole()) {
      fill(0, operands.length);
    }
  }

  // Whether one window holds it all, so that what one pass writes there is left for the next.
  bool is_whole() const { return in_place_ || operands_.length <= kCapacity; }

  // Calls visit(window) along the rows. All windows but the last are whole blocks of a sum.
  template <typename Visit>
  void for_each_window(bool writes, Visit visit) {
    const int64_t length = operands_.length;
    for (int64_t first = 0, count; first < length; first += count) {
      count = is_whole() ? length : std::min(kStreamed, length - first);
      if (!is_whole()) {
        fill(first, count);
      }
      visit(window(count));
      if (writes && !in_place_) {
        moves_.drain(tiles_.data[0], operands_.output, operands_, patch(first, count));
      }
    }
  }

  // For the operands with an element per row. `values` has kLanes.
  void read_per_row(Compute* values) const {
    std::fill_n(values, kLanes, Compute(0));
    moves_.fill(values, operands_.per_row, kOnePerRow, patch(0, 1));
  }
  void write_per_row(Compute* values) const {
    moves_.drain(values, operands_.output, kOnePerRow, patch(0, 1));
  }

 private:
  static constexpr int64_t kCapacity = Tiles<Compute, kInputs>::kSize / kLanes;
  // What does not fit passes through a part that stays in the L1 cache, if a block can.
  static constexpr int64_t kStreamed =
      std::max<int64_t>(kCapacity / 16, numeric::kBlockLength<Compute>);
  static_assert(kStreamed % numeric::kBlockLength<Compute> == 0 && kStreamed <= kCapacity);
  static constexpr RowOperands kOnePerRow{.length = 1, .inner = 1};

  Patch patch(int64_t first, int64_t count) const {
    return {first_row_, rows_, first, count, kLanes};
  }

  void fill(int64_t first, int64_t count) {
    for (int k = 0; k < kInputs; ++k) {
      if (rows_ < kLanes) {  // what idle lanes held before might be slow to compute with
        std::fill_n(tiles_.data[k], count * kLanes, Compute(0));
      }
      moves_.fill(tiles_.data[k], operands_.inputs[k], operands_, patch(first, count));
    }
  }

  Window<Compute, kInputs> window(int64_t count) const {
    Window<Compute, kInputs> window;
    for (int k = 0; k < kInputs; ++k) {
      window.inputs[k] =
          in_place_ ? static_cast<const Compute*>(operands_.inputs[k]) + start_ : tiles_.data[k];
    }
    window.output = in_place_ ? static_cast<Compute*>(operands_.output) + start_ : tiles_.data[0];
    window.step = in_place_ ? operands_.inner : kLanes;
    window.count = count;
    return window;
  }

  const RowOperands& operands_;
  const PatchMoves<Compute>& moves_;
  Tiles<Compute, kInputs>& tiles_;
  int64_t first_row_;
  int64_t rows_;
  bool in_place_;
  int64_t start_ = 0;
};

}  // namespace ext::cpu::EXT_TARGET
