// The passes of kernel/row_functor.h on CUDA, in two ways that give the same bits: with a thread
// for each row, and with a block of threads for each.
#pragma once

#include "cuda/rows.h"
#include "kernel/row_functor.h"

namespace ext::cuda {

// What the two ways share. A thread takes the elements first, first + step, ...
template <typename Functor, typename Way>
class Passes {
 public:
  using T = typename Functor::stored_t;
  using Value = typename Functor::compute_t;

  __device__ Passes(const RowOperands& operands, int64_t row, int first, int step)
      : operands_(operands),
        row_(row),
        start_(operands.start_of(row)),
        first_(first),
        step_(step) {}

  template <typename Result>
  __device__ void write(Result&& result) const {
    for (int64_t i = first_; i < operands_.length; i += step_) {
      static_cast<T*>(operands_.output)[offset(i)] = round_to<T>(at(i, result));
    }
  }

  // Computing a term again costs less than a trip to memory.
  template <typename Term>
  __device__ Value sum_and_keep(const Term& term) const {
    return static_cast<const Way*>(this)->sum(term);
  }

  template <typename Term, typename Finish>
  __device__ void write_kept(const Term& term, const Finish& finish) const {
    write([&](Value x) { return finish(term(x)); });
  }

  __device__ Value per_row() const {
    return static_cast<Value>(static_cast<const T*>(operands_.per_row)[row_]);
  }

  __device__ void write_per_row(Value value) const {
    if (first_ == 0) {
      static_cast<T*>(operands_.output)[row_] = round_to<T>(value);
    }
  }

 protected:
  __device__ int64_t length() const { return operands_.length; }

  template <typename Function>
  __device__ Value at(int64_t i, Function&& function) const {
    if constexpr (Functor::row_inputs == 1) {
      return function(input(0, i));
    } else {
      return function(input(0, i), input(1, i));
    }
  }

  __device__ Value greatest_of_thread() const {
    Value top = -infinity<Value>();
    for (int64_t i = first_; i < operands_.length; i += step_) {
      top = at_least(top, input(0, i));
    }
    return top;
  }

 private:
  __device__ int64_t offset(int64_t i) const { return start_ + i * operands_.inner; }

  __device__ Value input(int k, int64_t i) const {
    return static_cast<Value>(static_cast<const T*>(operands_.inputs[k])[offset(i)]);
  }

  const RowOperands& operands_;
  int64_t row_;
  int64_t start_;
  int first_;
  int step_;
};

template <typename Functor, typename S = typename Functor::compute_t>
struct ThreadPerRow : Passes<Functor, ThreadPerRow<Functor>> {
  __device__ ThreadPerRow(const RowOperands& operands, int64_t row)
      : Passes<Functor, ThreadPerRow>(operands, row, 0, 1) {}

  __device__ S greatest() const { return this->greatest_of_thread(); }

  template <typename Term>
  __device__ S sum(const Term& term) const {
    constexpr int kBlock = numeric::kBlockLength<S>;
    numeric::SumOfBlocks<S> total;
    for (int64_t first = 0; first < this->length(); first += kBlock) {
      const int64_t left = this->length() - first;
      total.add(numeric::sum_of_block<S>(left < kBlock ? left : kBlock,
                                         [&](int i) { return this->at(first + i, term); }));
    }
    return total.value();
  }

  template <typename A, typename B, typename C, typename D>
  __device__ void scan(A a, B b, C c, D d) const {
    this->write([&](auto... x) { return call_with(d, call_with(c, call_with(b, a(x...)))); });
  }
};

// A team has a thread for each strand. All threads end a pass with the same number, so a functor's
// branches never part them.
template <typename Functor, typename S = typename Functor::compute_t>
struct BlockPerRow : Passes<Functor, BlockPerRow<Functor>> {
  static constexpr int kTeam = numeric::kStrands<S>;

  __device__ BlockPerRow(const RowOperands& operands, int64_t row)
      : Passes<Functor, BlockPerRow>(operands, row, threadIdx.x, blockDim.x) {}

  __device__ S greatest() const {
    const auto greater = [](S a, S b) { return at_least(a, b); };
    S top = -infinity<S>();
    for_each_team(this->greatest_of_thread(), greater,
                  [&](int, S of_team) { top = greater(top, of_team); });
    return top;
  }

  // Each team sums one block of the row at a time.
  template <typename Term>
  __device__ S sum(const Term& term) const {
    constexpr int kBlock = numeric::kBlockLength<S>;
    const int64_t length = this->length();
    numeric::SumOfBlocks<S> total;
    for (int64_t first = 0; first < length; first += blockDim.x / kTeam * kBlock) {
      const int64_t own = first + threadIdx.x / kTeam * kBlock + threadIdx.x % kTeam;
      S strand = 0;
      for (int64_t i = own; i < own + kBlock && i < length; i += kTeam) {
        strand = strand + this->at(i, term);
      }
      for_each_team(
          strand, [](S a, S b) { return a + b; },
          [&](int team, S block) {
            if (first + team * kBlock < length) {
              total.add(block);
            }
          });
    }
    return total.value();
  }

 private:
  // Folds each team's values in halves. Every thread then visits the results in order.
  template <typename Combine, typename Visit>
  static __device__ void for_each_team(S value, Combine combine, Visit visit) {
    __shared__ S results[kMostThreadsPerRow / kTeam];
    for (int half = kTeam / 2; half > 0; half /= 2) {
      value = combine(value, __shfl_xor_sync(0xffffffff, value, half));
    }
    if (threadIdx.x % kTeam == 0) {
      results[threadIdx.x / kTeam] = value;
    }
    __syncthreads();
    for (int team = 0; team < blockDim.x / kTeam; ++team) {
      visit(team, results[team]);
    }
    __syncthreads();
  }
};

template <typename Functor>
__global__ void __launch_bounds__(kMostThreadsPerRow)
    thread_per_row(const __grid_constant__ RowOperands operands) {
  const int64_t threads = int64_t{gridDim.x} * blockDim.x;
  for (int64_t row = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; row < operands.rows;
       row += threads) {
    ThreadPerRow<Functor> passes(operands, row);
    Functor()(passes);
  }
}

template <typename Functor>
__global__ void __launch_bounds__(kMostThreadsPerRow)
    block_per_row(const __grid_constant__ RowOperands operands) {
  for (int64_t row = blockIdx.x; row < operands.rows; row += gridDim.x) {
    BlockPerRow<Functor> passes(operands, row);
    Functor()(passes);
  }
}

template <typename Functor>
void install_row_kernels(RowKernels& kernels) {
  kernels.thread_per_row = reinterpret_cast<const void*>(&thread_per_row<Functor>);
  if constexpr (Functor::long_row != kScanned) {
    kernels.block_per_row = reinterpret_cast<const void*>(&block_per_row<Functor>);
  }
}

}  // namespace ext::cuda
