#pragma once

#include "kernel/curvature.h"
#include "math/hyperbolic.h"

namespace ext::ops::hyperbolic::inline EXT_TARGET {

EXT_FUNCTION(Sinh, Heavy, math::sinh(x), math::cosh(x));
EXT_FUNCTION(Cosh, Heavy, math::cosh(x), math::sinh(x));
EXT_FUNCTION(Asinh, Heavy, math::asinh(x), math::asinh_slope(x));
EXT_FUNCTION(Acosh, Heavy, math::acosh(x), math::acosh_slope(x));
EXT_FUNCTION(Atanh, Heavy, math::atanh(x), math::atanh_slope(x));

EXT_CURVATURE(Sinh) {
  return value_of<Sinh>(x);
}

EXT_CURVATURE(Cosh) {
  return value_of<Cosh>(x);
}

// The derivatives of sinh and cosh alternate between the two.
struct SinhOrCosh {
  static constexpr Cost cost = Cost::Heavy;
  bool is_sinh;

  template <typename V>
  EXT_INLINE V curvature(V x) const {
    return is_sinh ? value_of<Sinh>(x) : value_of<Cosh>(x);
  }
};

inline SinhOrCosh later_derivative(Sinh, int order) {
  return {order % 2 == 0};
}

inline SinhOrCosh later_derivative(Cosh, int order) {
  return {order % 2 == 1};
}

// Of a function whose slope is s = 1 / sqrt(x^2 +- 1), it is -x s^3. x s is taken first, since s^3
// underflows long before the result does.
template <typename Function, typename X>
EXT_INLINE X reciprocal_root_curvature(X x) {
  const X largest(std::numeric_limits<double>::max());
  const X slope = slope_of<Function>(x);
  return -(clamp(x, -largest, largest) * slope) * slope * slope;
}

EXT_CURVATURE(Asinh) {
  return reciprocal_root_curvature<Asinh>(x);
}

EXT_CURVATURE(Acosh) {
  return reciprocal_root_curvature<Acosh>(x);
}

EXT_CURVATURE(Atanh) {
  return (x + x) * square(slope_of<Atanh>(x));
}

using Kernels = KernelLists<UnaryKernels<Sinh, Cosh, Asinh, Acosh, Atanh>,
                            SecondOrderKernels<SinhOrCosh>, FusedOrderKernels<Asinh>>;

}  // namespace ext::ops::hyperbolic::inline EXT_TARGET

// These curvatures are values of sinh or cosh, which are accurate in any precision.
template <>
inline constexpr bool ext::ops::kCurvatureNeedsDouble<ext::ops::hyperbolic::Sinh> = false;
template <>
inline constexpr bool ext::ops::kCurvatureNeedsDouble<ext::ops::hyperbolic::Cosh> = false;
template <>
inline constexpr bool ext::ops::kCurvatureNeedsDouble<ext::ops::hyperbolic::SinhOrCosh> = false;
