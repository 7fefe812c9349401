#pragma once

#include "math/kaiser.h"
#include "ops/functor.h"

namespace ext::ops::windows {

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

}  // namespace ext::ops::windows
