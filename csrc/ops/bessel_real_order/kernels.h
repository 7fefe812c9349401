#pragma once

#include "kernel/multivariate.h"
#include "math/bessel_real_order.h"

namespace ext::ops::bessel_real_order::inline EXT_TARGET {

struct Bessel : math::RealOrderBessel {
  static constexpr size_t kArity = 2;
  using RealOrderBessel::RealOrderBessel;

  template <typename Result, typename V>
  EXT_INLINE V value(V v, V x) const {
    return RealOrderBessel::value(v, x);
  }

  template <typename Result, typename V>
  EXT_INLINE std::array<V, 2> gradient(OutputMask wanted, V v, V x) const {
    return RealOrderBessel::gradient(wanted, v, x);
  }
};

using Kernels = MultivariateKernels<Bessel>;

}  // namespace ext::ops::bessel_real_order::inline EXT_TARGET
