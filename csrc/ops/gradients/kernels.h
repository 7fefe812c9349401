// The kernels that apply gradients to a derivative that is already computed.
#pragma once

#include "kernel/function.h"

namespace ext::ops::gradients::inline EXT_TARGET {

template <Floating T>
struct Product : Pointwise<T, Cost::Copy> {
  template <typename V>
  EXT_INLINE V operator()(V a, V b) const {
    return gradient_product(a, b);
  }
};

struct Given {
  static constexpr Cost cost = Cost::Copy;

  template <typename V>
  static EXT_INLINE V curvature(V derivative) {
    return derivative;
  }
};

using Kernels = KernelLists<KernelList<Product>, SecondOrderKernels<Given>>;

}  // namespace ext::ops::gradients::inline EXT_TARGET
