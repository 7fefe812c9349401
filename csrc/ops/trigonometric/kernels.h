#pragma once

#include "kernel/curvature.h"
#include "math/inverse_trigonometric.h"
#include "math/trigonometric.h"

namespace ext::ops::trigonometric::inline EXT_TARGET {

// The slope of tan in terms of its result y, which is all that ATen saves.
struct TanFromResult {
  static constexpr Cost cost = Cost::Copy;

  template <typename V>
  static EXT_INLINE V slope(V y) {
    return fma(y, y, V(1));
  }

  template <typename X>
  static EXT_INLINE X curvature(X y) {
    return y + y;
  }
};

EXT_FUNCTION(Sin, Light, math::sin(x), math::cos(x));
EXT_FUNCTION(Cos, Light, math::cos(x), -math::sin(x));
EXT_FUNCTION(Tan, Heavy, math::tan(x), math::tan_slope(x));
EXT_FUNCTION(Asin, Heavy, math::asin(x), math::asin_slope(x));
EXT_FUNCTION(Acos, Heavy, math::acos(x), -math::asin_slope(x));
EXT_FUNCTION(Atan, Light, math::atan(x), math::atan_slope(x));

EXT_CURVATURE(Sin) {
  return -value_of<Sin>(x);
}

EXT_CURVATURE(Cos) {
  return -value_of<Cos>(x);
}

EXT_CURVATURE(Tan) {
  const X y = value_of<Tan>(x);
  return (y + y) * fma(y, y, X(1));
}

EXT_CURVATURE(Asin) {
  const X slope = slope_of<Asin>(x);
  return x * slope * square(slope);
}

EXT_CURVATURE(Acos) {
  return -Asin::curvature(x);
}

EXT_CURVATURE(Atan) {
  const X slope = slope_of<Atan>(x);
  return X(-2) * (clamp(x, X(-1e200), X(1e200)) * slope) * slope;  // the slope is 0 by then
}

// Each derivative advances a wave by a quarter turn.
struct ShiftedSine {
  static constexpr Cost cost = Cost::Light;
  int quarter_turns;

  template <typename V>
  EXT_INLINE V curvature(V x) const {
    return math::shifted_sin(x, quarter_turns);
  }
};

inline ShiftedSine later_derivative(Sin, int order) {
  return {order};
}

inline ShiftedSine later_derivative(Cos, int order) {
  return {order + 1};
}

struct Atan2 {
  static constexpr Cost cost = Cost::Heavy;

  template <typename V>
  static EXT_INLINE V value(V y, V x) {
    return math::atan2(y, x);
  }

  template <typename V>
  static EXT_INLINE V slope_in_first(V y, V x) {
    return math::AngleDerivatives<V>(y, x).in_y();
  }

  template <typename V>
  static EXT_INLINE V slope_in_second(V y, V x) {
    return math::AngleDerivatives<V>(y, x).in_x();
  }
};

// A derivative of the second order or higher.
template <Floating T>
struct Atan2Partial : Widening<T, Cost::Heavy, double> {
  int in_y;
  int in_x;

  Atan2Partial(int in_y, int in_x) : in_y(in_y), in_x(in_x) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V y, V x) const {
    return chain(grad, math::AngleDerivatives<V>(y, x).of_order(in_y, in_x));
  }
};

using Kernels = KernelLists<UnaryKernels<Sin, Cos, Tan, Asin, Acos, Atan>, BinaryKernels<Atan2>,
                            KernelList<Atan2Partial, Unary<TanFromResult>::Backward>,
                            SecondOrderKernels<ShiftedSine, TanFromResult>,
                            FusedOrderKernels<Tan, TanFromResult, Asin, Acos, Atan>>;

template <typename Function, typename... Candidates>
concept OneOf = (std::same_as<Function, Candidates> || ...);

// These curvatures neither cancel nor pass through subnormal numbers.
template <typename Function>
concept HasPlainCurvature = OneOf<Function, Sin, Cos, ShiftedSine, Tan, TanFromResult, Asin, Acos>;

}  // namespace ext::ops::trigonometric::inline EXT_TARGET

template <ext::ops::trigonometric::HasPlainCurvature Function>
inline constexpr bool ext::ops::kCurvatureNeedsDouble<Function> = false;
