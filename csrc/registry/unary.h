// A smooth function of one tensor is three operators: itself, `name`_backward for its first
// derivative, and `name`_double_backward for the second and every later one. Each is one call
// however its gradient is masked, and linear in that gradient.
#pragma once

#include "registry/builders.h"

namespace ext {

// For other operators to call, where the function has no parameters.
struct UnaryHandles {
  Handle<Tensor> value;
  Handle<Tensor, Tensor> backward;
  Handle<Tensor, Tensor, Tensor, int64_t> double_backward;
};

// grad times the conjugate of the second derivative at a complex z, in operator calls.
using ComplexCurvature = Tensor (*)(const Tensor& grad, const Tensor& z);

struct UnaryOptions {
  std::string name;
  Promotion promotion = Promotion::CommonFloat;
  bool has_inplace = false;
  // What follows the tensor in the schema, and in that of the derivative.
  std::string parameters = "";
  std::string backward_parameters = "";
  std::string input = "self";
  // ATen's sigmoid_backward and its like take other arguments than ours, which is then named apart.
  std::string backward = name + "_backward";
  Contiguous contiguous = Contiguous::Never;
  Counterpart aten = {};
  // Of a holomorphic function, whose value and backward take complex tensors too.
  ComplexCurvature complex_curvature = nullptr;
};

struct UnaryBodies {
  Body value;
  Body backward;
  Body double_backward;
};

// The three, in that order.
Operators unary(const UnaryOptions& options, const UnaryBodies& bodies,
                UnaryHandles* handles = nullptr);

// `name`_double_backward(grad, grad_output, self, order, parameters...), which is
// grad * grad_output * the derivative of that order.
Operator double_backward_operator(const std::string& name, const std::string& parameters, Body body,
                                  BoxedHandle* handle);

}  // namespace ext
