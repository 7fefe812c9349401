#pragma once

#include "kernel/functor.h"
#include "math/kaiser.h"

namespace ext::ops::windows::inline EXT_TARGET {

template <Floating T>
struct Kaiser : Generator<T, Cost::Light, double> {
  math::KaiserWindow window;

  Kaiser(double span, double beta) : window(span, beta, Limits<Wide<T>>::epsilon() / 64) {}

  template <typename V>
  EXT_INLINE V operator()(V i) const {
    return window(i);
  }
};

using Kernels = KernelList<Kaiser>;

}  // namespace ext::ops::windows::inline EXT_TARGET
