// A smooth function of one tensor, from its struct in a family's kernels.h.
#pragma once

#include "exec/derivatives.h"
#include "registry/unary.h"

namespace ext::ops {

template <typename Function>
inline constinit UnaryHandles handles_of;

template <typename Function>
UnaryBodies unary_bodies() {
  return {launch<Unary<Function>::template Value>, launch<Unary<Function>::template Backward>,
          [](const Call& call) { return launch_curvature(call, Function()); }};
}

// For a formula of several operator calls, which is rounded to 16 bits only at the end.
inline Tensor at_least_float(const Tensor& x) {
  return c10::isReducedFloatingType(x.scalar_type()) ? x.to(at::kFloat) : x;
}

// For an operator whose last argument chooses between two functions.
UnaryBodies either(bool (*chooses_first)(const Call&), UnaryBodies first, UnaryBodies second);

using ext::unary;

template <typename Function>
Operators unary(const UnaryOptions& options) {
  return unary(options, unary_bodies<Function>(), &handles_of<Function>);
}

// A holomorphic function, from its statements for real and for complex lanes.
template <typename Function, typename ComplexFunction>
Operators unary(const UnaryOptions& options) {
  using Real = Unary<Function>;
  using Complex = Holomorphic<ComplexFunction>;
  TORCH_INTERNAL_ASSERT(options.complex_curvature);
  UnaryBodies bodies = unary_bodies<Function>();
  bodies.value = launch_either<Real::template Value, Complex::template Value>;
  bodies.backward = launch_either<Real::template Backward, Complex::template Backward>;
  return unary(options, bodies, &handles_of<Function>);
}

// Complex curvatures: f'' = sign g', for a function g.
template <typename Other, int kSign = 1>
Tensor slope_of_other(const Tensor& grad, const Tensor& z) {
  return handles_of<Other>.backward(kSign < 0 ? grad.neg() : grad, z);
}

// f'' = -f'^2, as of a logarithm.
template <typename Function>
Tensor minus_squared_slope(const Tensor& grad, const Tensor& z) {
  return handles_of<Function>.backward(slope_of_other<Function, -1>(grad, z), z);
}

// f'' = factor f f', as of a tangent.
template <typename Function, int kFactor>
Tensor value_times_slope(const Tensor& grad, const Tensor& z) {
  const UnaryHandles& handles = handles_of<Function>;
  return handles.backward(product_of_gradients(grad.mul(kFactor), handles.value(z).conj()), z);
}

// `of_input`, whose derivative takes `of_result`'s where a node has saved only the result.
Operators with_result_derivatives(Operators of_input, Operators of_result);

// For a function of which ATen saves only the result. FromResult has `slope(y)` and `curvature(y)`
// in terms of that, which become `name`_backward and `name`_double_backward.
template <typename FromResult>
Operators with_result_derivatives(const Operators& of_input, const std::string& name) {
  const UnaryBodies bodies{nullptr, launch<Unary<FromResult>::template Backward>,
                           [](const Call& call) { return launch_curvature(call, FromResult()); }};
  return with_result_derivatives(of_input, unary({name}, bodies));
}

// Functions that have nothing to declare but their names.
template <OperatorName... kNames, typename... Functions>
Operators unary(NamedFunctions<Named<kNames, Functions>...>) {
  return join({unary<Functions>({kNames.letters})...});
}

}  // namespace ext::ops
