#include "ops/bessel.h"

#include "call.h"

namespace ext::ops::bessel {
namespace {

Tensor i0_backward(const Call& call, const Tensor&, const Tensor&, int64_t order) {
  TORCH_CHECK_NOT_IMPLEMENTED(1 <= order && order <= math::kMaxI0Order, call.name(),
                              ": order must be from 1 to ", math::kMaxI0Order, ", not ", order);
  return order == 1 ? launch<I0Backward>(call) : launch<I0HigherBackward>(call, order);
}

// I0' = I1, so the derivatives of both are derivatives of I0.
template <int kOrder>
Tensor derivative_of_order(const Partial& p) {
  return call_operator({"ext::i0_backward", ""}, {p.vector, p.arguments[0], kOrder});
}

Tensor i0_backward_derivative(const Partial& p) {
  const bool in_grad = p.argument == 0;
  return call_operator({"ext::i0_backward", ""},
                       {in_grad ? p.vector : p.vector.mul(p.arguments[0].toTensor()),
                        p.arguments[1], p.arguments[2].toInt() + !in_grad});
}

}  // namespace

std::vector<Operator> rows() {
  install_kernels<Kernels>();
  return {
      {.schema = "i0(Tensor self)",
       .body = launch<I0>,
       .promotion = Promotion::CommonFloat,
       .derivative = derivative_of_order<1>,
       .has_inplace = true},
      {.schema = "i1(Tensor self)",
       .body = launch<I1>,
       .promotion = Promotion::CommonFloat,
       .derivative = derivative_of_order<2>},
      backward_row("i0_backward(Tensor grad_output, Tensor self, int order=1)", typed<i0_backward>,
                   i0_backward_derivative),
  };
}

}  // namespace ext::ops::bessel
