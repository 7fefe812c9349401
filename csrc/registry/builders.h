// What the builders of definitions share.
#pragma once

#include "registry/operator.h"

namespace ext {

Operators join(std::initializer_list<Operators> groups);

// Its signature gains `dtype`, `layout`, `device` and `pin_memory`.
Operator factory(Operator op);

// A fused derivative of a function: a gradient and the inputs in, a gradient out.
struct BackwardOptions {
  std::string schema;
  std::string derivative_of;
  Body body;
  Derivative derivative;
  BoxedHandle* handle;
  std::string out_overload = "grad_input";
};

Operator backward_operator(BackwardOptions options);

// Lets a holomorphic function f, or a backward operator of one, take complex tensors. As in ATen,
// that backward is grad conj(f'), and each `derivative` is written as for real numbers, with every
// derivative of f conjugated. This adds the conjugates that forward mode and higher orders need.
Operator holomorphic(Operator op);

// A backward operator is linear in its gradient, so its derivative there is itself.
Tensor with_gradient(const BoxedHandle& backward, const Partial& p);

// a b, but zero where either is, even if the other is not finite.
inline constinit Handle<Tensor, Tensor> product_of_gradients;

// The first two arguments as tensors. Either may be a number.
std::pair<Tensor, Tensor> operands_of(Arguments arguments);

}  // namespace ext
