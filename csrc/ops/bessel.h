#pragma once

#include "math/airy.h"
#include "math/bessel_jy.h"
#include "math/bessel_k.h"
#include "ops/function.h"

namespace ext::ops::bessel {

// clang-format off
EXT_FUNCTION(I0, Heavy, math::i0(x), math::i1(x));
EXT_FUNCTION(I0e, Heavy, math::scaled_bessel_i<0>(x), math::scaled_bessel_i_slope<0>(x));
EXT_FUNCTION(I1e, Heavy, math::scaled_bessel_i<1>(x), math::scaled_bessel_i_slope<1>(x));
EXT_FUNCTION(K0, Heavy, math::bessel_k<0>(x), -math::bessel_k<1>(x));
EXT_FUNCTION(K1, Heavy, math::bessel_k<1>(x), math::bessel_k1_slope(x));
EXT_FUNCTION(K0e, Heavy, math::scaled_bessel_k<0>(x), math::scaled_bessel_k0_slope(x));
EXT_FUNCTION(K1e, Heavy, math::scaled_bessel_k<1>(x), math::scaled_bessel_k1_slope(x));
EXT_FUNCTION(J0, Heavy, math::bessel_j<0>(x), -math::bessel_j<1>(x));
EXT_FUNCTION(J1, Heavy, math::bessel_j<1>(x), math::bessel_j1_slope(x));
EXT_FUNCTION(Y0, Heavy, math::bessel_y<0>(x), -math::bessel_y<1>(x));
EXT_FUNCTION(Y1, Heavy, math::bessel_y<1>(x), math::bessel_y1_slope(x));
EXT_FUNCTION(SphericalJ0, Heavy, math::spherical_bessel_j0(x), math::spherical_bessel_j0_slope(x));
EXT_FUNCTION(AiryAi, Heavy, math::airy<0>(x), math::airy<1>(x));
// clang-format on

template <Floating T>
struct I1 : Pointwise<T, Cost::Heavy> {
  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return math::i1(x);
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

using Kernels =
    KernelLists<UnaryKernels<I0, I0e, I1e, K0, K1, K0e, K1e, J0, J1, Y0, Y1, SphericalJ0, AiryAi>,
                KernelList<I1, I0HigherBackward>>;

}  // namespace ext::ops::bessel
