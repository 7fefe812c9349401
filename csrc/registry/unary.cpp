#include "registry/unary.h"

namespace ext {

Operator double_backward_operator(const std::string& name, const std::string& parameters, Body body,
                                  BoxedHandle* handle) {
  const auto next_order = [handle](const Partial& p) {
    auto arguments = p.arguments.vec();
    if (p.argument < 2) {
      arguments[p.argument] = p.vector;
    } else {
      arguments[0] = product_of_gradients(p.vector, arguments[0].toTensor());
      arguments[3] = arguments[3].toInt() + 1;
    }
    return handle->call(std::move(arguments)).only();
  };
  return backward_operator(
      {c10::str(name, "_double_backward(Tensor grad, Tensor grad_output, Tensor self, int order",
                parameters, ")"),
       name, std::move(body), next_order, handle});
}

Operators unary(const UnaryOptions& options, const UnaryBodies& bodies, UnaryHandles* handles) {
  BoxedHandle* const value = handles ? &handles->value : new_handle();
  BoxedHandle* const backward = handles ? &handles->backward : new_handle();
  BoxedHandle* const double_backward = handles ? &handles->double_backward : new_handle();
  const auto first = [backward](const Partial& p) {
    auto arguments = p.arguments.vec();
    arguments.insert(arguments.begin(), p.vector);
    return backward->call(std::move(arguments)).only();
  };
  const ComplexCurvature complex_curvature = options.complex_curvature;
  const auto second = [backward, double_backward, complex_curvature](const Partial& p) {
    if (p.argument == 0) {
      return with_gradient(*backward, p);
    }
    const Tensor &grad = p.arguments[0].toTensor(), &x = p.arguments[1].toTensor();
    if (grad.is_complex() || x.is_complex()) {
      return complex_curvature(product_of_gradients(p.vector, grad), x);
    }
    torch::jit::Stack arguments{p.vector, p.arguments[0], p.arguments[1], 2};
    arguments.insert(arguments.end(), p.arguments.begin() + 2, p.arguments.end());
    return double_backward->call(std::move(arguments)).only();
  };
  const std::string& name = options.name;
  Operators three{{.schema = c10::str(name, "(Tensor ", options.input, options.parameters, ")"),
                   .body = bodies.value,
                   .promotion = options.promotion,
                   .derivative = first,
                   .has_inplace = options.has_inplace,
                   .contiguous = options.contiguous,
                   .aten = options.aten,
                   .handle = value},
                  backward_operator({c10::str(options.backward, "(Tensor grad_output, Tensor self",
                                              options.backward_parameters, ")"),
                                     name, bodies.backward, second, backward}),
                  double_backward_operator(name, options.backward_parameters,
                                           bodies.double_backward, double_backward)};
  if (complex_curvature) {
    three[0] = holomorphic(three[0]);
    three[1] = holomorphic(three[1]);
  }
  return three;
}

}  // namespace ext
