// A function of several tensors is three operators, besides its overloads on numbers:
//   name(a, b)
//   name_backward(grad_output, a, b, ...)           one partial derivative, chosen by integers
//   name_gradients(grad_output, a, b, output_mask)  several first derivatives from one kernel
#pragma once

#include "registry/builders.h"

namespace ext {

// ATen spells the overloads of a function differently from one to the next.
struct OverloadOptions {
  std::string name = "";
  std::string out = "out";
  bool has_inplace = false;
  Counterpart aten = {};
  const char* inplace = nullptr;  // if not `name`
};

// The spelling of ATen's special_* operators.
std::vector<OverloadOptions> special_overloads(const std::string& first, const std::string& second,
                                               const std::array<Counterpart, 3>& aten = {});

struct MultivariateOptions {
  std::string name;
  std::vector<std::string> inputs = {"self", "other"};
  Promotion promotion = Promotion::CommonFloat;
  // On tensors alone, and then any on (number, tensor) and (tensor, number).
  std::vector<OverloadOptions> overloads = {{}};
  // For a curvature that calls the function on tensors, or its backward operator.
  BoxedHandle* handle = new_handle();
  BoxedHandle* backward = new_handle();
};

struct MultivariateBodies {
  Body value;
  Body backward;
  Body gradients;
};

// The overloads of the function itself.
Operators function_overloads(const MultivariateOptions& options, Body body, Derivative derivative,
                             const BoxedHandle* gradients = nullptr);

// The backward operator ends with the order in each input, `int in_a, int in_b`. One kernel
// computes each mixed derivative, so differentiating it raises a count.
Operators multivariate(const MultivariateOptions& options, const MultivariateBodies& bodies);

// grad times a second derivative of f(a, b), in operator calls. `order` counts the derivatives in
// b.
using BinaryCurvature = Tensor (*)(const Tensor& grad, const Tensor& a, const Tensor& b,
                                   int64_t order);

// The backward operator ends with `int argument`, and has first derivatives alone.
Operators binary(const MultivariateOptions& options, const MultivariateBodies& bodies,
                 BinaryCurvature curvature);

}  // namespace ext
