#pragma once

#include "math/bessel_i.h"
#include "ops/functor.h"

namespace ext::ops::bessel {

template <Floating T>
struct I0 : Pointwise<T, Cost::Heavy> {
  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return math::i0(x);
  }
};

template <Floating T>
struct I1 : Pointwise<T, Cost::Heavy> {
  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return math::i1(x);
  }
};

template <Floating T>
struct I0Backward : Pointwise<T, Cost::Heavy> {
  template <typename V>
  EXT_INLINE V operator()(V grad, V x) const {
    return grad * math::i1(x);
  }
};

template <Floating T>
struct I0HigherBackward : Pointwise<T, Cost::Heavy> {
  math::I0Derivative<Wide<T>> derivative;

  explicit I0HigherBackward(int order) : derivative(order) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V x) const {
    return grad * derivative(x);
  }
};

using Kernels = KernelList<I0, I1, I0Backward, I0HigherBackward>;

}  // namespace ext::ops::bessel
