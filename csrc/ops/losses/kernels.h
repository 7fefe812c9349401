#pragma once

#include <atomic>

#include "kernel/function.h"
#include "math/cross_entropy.h"

namespace ext::ops::losses::inline EXT_TARGET {

// NaN unless both arguments are in [0, 1]. Given a flag, it also reports that, which spares the
// check a pass over memory. A GPU asserts instead, as in ATen, so that the host need not wait.
template <Floating T>
struct CrossEntropy : Pointwise<T, Cost::Heavy> {
  std::atomic<bool>* is_outside;

  explicit CrossEntropy(std::atomic<bool>* is_outside) : is_outside(is_outside) {}

  template <typename V>
  EXT_INLINE V operator()(V y, V p) const {
    const auto inside = y >= V(0) && y <= V(1) && p >= V(0) && p <= V(1);
    return select_rare(!inside, [&] { return report(), nan<V>(); }, math::cross_entropy(y, p));
  }

 private:
  EXT_INLINE void report() const {
#ifdef __CUDA_ARCH__
    CUDA_KERNEL_ASSERT(!is_outside && "all elements of input and target should be between 0 and 1");
#else
    if (is_outside) {
      is_outside->store(true, std::memory_order_relaxed);
    }
#endif
  }
};

template <Floating T>
struct CrossEntropyBackward : Pointwise<T, Cost::Copy> {
  Wide<T> scale;

  explicit CrossEntropyBackward(double scale) : scale(scale) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V y, V p) const {
    return chain(grad, math::cross_entropy_slope(y, p) * V(scale));
  }
};

template <Floating T>
struct CrossEntropyTargetBackward : Pointwise<T, Cost::Heavy> {
  Wide<T> scale;

  explicit CrossEntropyTargetBackward(double scale) : scale(scale) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V y, V p) const {
    return chain(grad, select(isnan(y), y, math::cross_entropy_target_slope(p) * V(scale)));
  }
};

template <Floating T>
struct LogisticLoss : Pointwise<T, Cost::Heavy> {
  template <typename V>
  EXT_INLINE V operator()(V y, V x) const {
    return math::logistic_loss(V(1) - y, y, x);
  }
};

template <Floating T>
struct LogisticLossBackward : Pointwise<T, Cost::Heavy> {
  template <typename V>
  EXT_INLINE V operator()(V grad, V y, V x) const {
    return chain(grad, math::logistic_loss_slope(V(1) - y, y, x));
  }
};

template <Floating T>
struct WeightedLogisticLoss : Pointwise<T, Cost::Heavy> {
  template <typename V>
  EXT_INLINE V operator()(V y, V pos_weight, V x) const {
    return math::logistic_loss(V(1) - y, pos_weight * y, x);
  }
};

template <Floating T>
struct WeightedLogisticLossBackward : Pointwise<T, Cost::Heavy> {
  template <typename V>
  EXT_INLINE V operator()(V grad, V y, V pos_weight, V x) const {
    return chain(grad, math::logistic_loss_slope(V(1) - y, pos_weight * y, x));
  }
};

using Kernels =
    KernelList<CrossEntropy, CrossEntropyBackward, CrossEntropyTargetBackward, LogisticLoss,
               LogisticLossBackward, WeightedLogisticLoss, WeightedLogisticLossBackward>;

}  // namespace ext::ops::losses::inline EXT_TARGET
