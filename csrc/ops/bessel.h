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

using Kernels = KernelList<I0>;

}  // namespace ext::ops::bessel
