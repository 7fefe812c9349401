// One thread's share of a launch: where its pieces lie, and their loads and stores.
#pragma once

#include "cuda/pieces.cuh"

namespace ext::cuda {

template <typename T, int kWidth, int kPieces, int kInputs, int kOutputs>
class Share {
 public:
  using Pieces = std::array<Piece<T, kWidth>, kPieces>;

  __device__ explicit Share(const Layout& layout)
      : layout_(layout),
        first_(blockIdx.x * (kThreads * kPieces) + threadIdx.x),
        dense_(kWidth > 1 && blockIdx.x < layout.dense_blocks) {
    if (!dense_) {
      find_offsets();
    }
  }

  __device__ bool is_empty() const { return first_ >= layout_.pieces; }

  // Of a piece's first element.
  __device__ int64_t first_index(int piece) const { return layout_.first + index(piece) * kWidth; }

  // Each input's pieces. All loads are under way before any is waited for.
  __device__ std::array<Pieces, kInputs> load() const {
    if (dense_) {
      return generate<kInputs>([&](int input) {
        return generate<kPieces>([&](int piece) { return dense(kOutputs + input, piece); });
      });
    }
    return generate<kInputs>([&](int input) {
      const Operand& operand = layout_.operands[kOutputs + input];
      if constexpr (kMayCast) {
        if (operand.dtype != c10::CppTypeToScalarType<T>::value) {
          return load_cast<T>(operand, offsets_[kOutputs + input]);
        }
      }
      return generate<kPieces>([&](int piece) {
        return cuda::load<T, kWidth>(operand, offsets_[kOutputs + input][piece], count(piece));
      });
    });
  }

  template <typename Value>
  __device__ void store(int output, const std::array<Value, kPieces * kWidth>& values) const {
    const Pieces pieces = generate<kPieces>(
        [&](int piece) { return round_to_piece<T, kWidth>(&values[piece * kWidth]); });
    if (dense_) {
#pragma unroll
      for (int piece = 0; piece < kPieces; ++piece) {
        dense(output, piece) = pieces[piece];
      }
      return;
    }
#pragma unroll
    for (int piece = 0; piece < kPieces; ++piece) {
      cuda::store<T, kWidth, kMayCast>(layout_.operands[output], offsets_[output][piece],
                                       pieces[piece], count(piece));
    }
  }

  // For a functor that is not uniform: single elements, of the type that the operand stores.
  template <typename Stored>
  __device__ Stored& element(int operand, int piece) const {
    static_assert(kWidth == 1);
    return *reinterpret_cast<Stored*>(layout_.operands[operand].data + offsets_[operand][piece]);
  }

 private:
  static constexpr bool kMayCast = kWidth == 1 && kInputs > 0;

  __device__ Piece<T, kWidth>& dense(int operand, int piece) const {
    auto* const pieces = reinterpret_cast<Piece<T, kWidth>*>(layout_.operands[operand].data);
    return (pieces + first_)[piece * kThreads];
  }

  // Past the end a thread does its first piece again, which spares each step a test.
  __device__ uint32_t index(int piece) const {
    const uint32_t index = first_ + piece * kThreads;
    return index < layout_.pieces ? index : first_;
  }

  __device__ uint32_t count(int piece) const {
    return index(piece) == layout_.pieces - 1 ? layout_.last_count : kWidth;
  }

  __device__ void find_offsets() {
    offsets_ = {};
    auto rest = generate<kPieces>([&](int piece) { return index(piece); });
    const auto advance = [&](const Dimension& dimension, auto take_steps) {
#pragma unroll
      for (int piece = 0; piece < kPieces; ++piece) {
        const uint32_t steps = take_steps(rest[piece]);
#pragma unroll
        for (int operand = 0; operand < kOutputs + kInputs; ++operand) {
          offsets_[operand][piece] += steps * dimension.strides[operand];
        }
      }
    };
#pragma unroll 1
    for (int dim = 0; dim < layout_.outermost; ++dim) {
      advance(layout_.dimensions[dim], [&](uint32_t& index) {
        const auto [quotient, remainder] = layout_.dimensions[dim].size.divmod(index);
        index = quotient;
        return remainder;
      });
    }
    advance(layout_.dimensions[layout_.outermost], [](uint32_t index) { return index; });
  }

  const Layout& layout_;
  uint32_t first_;
  bool dense_;
  std::array<std::array<uint32_t, kPieces>, kOutputs + kInputs> offsets_;  // in bytes, unless dense
};

}  // namespace ext::cuda
