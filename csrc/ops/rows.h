// Builders of the table's rows.
//
// A smooth function has three: the operator, `name`_backward for its first derivative, and
// `name`_double_backward for the second and every later one. Each is one call however its gradient
// is masked, and linear in that gradient.
#pragma once

#include "call.h"
#include "ops/taylor.h"

namespace ext::ops {

using Rows = std::vector<Operator>;

constexpr bool kInplace = true;

Rows join(std::initializer_list<Rows> groups);

// The row of a fused derivative: a gradient and the inputs in, a gradient out.
Operator backward_row(std::string schema, Body body, Derivative derivative,
                      std::string out_overload = "grad_input");

// The row of a factory. Its signature gains `dtype`, `layout`, `device` and `pin_memory`.
Operator factory_row(const std::string& signature, Body body, Promotion promotion,
                     std::string out_overload, Derivative derivative = nullptr);

// A backward operator is linear in its gradient, so its derivative there is itself.
Tensor with_gradient(const c10::OperatorName& backward, const Partial& p);

// a b, but zero where either is, even if the other is not finite.
Tensor product_of_gradients(const Tensor& a, const c10::IValue& b);

// The body of an operator whose first inputs are one or two gradients. It multiplies them by the
// derivative that is computed from the other inputs, in double.
Tensor with_derivative(const Call& call,
                       c10::function_ref<Tensor(c10::ArrayRef<Tensor>)> derivative,
                       size_t gradients);

// The row of `name`_double_backward(grad, grad_output, self, order, parameters...), which is
// grad * grad_output * the derivative of that order.
Operator double_backward_row(const std::string& name, const std::string& parameters, Body body);

// That operator as the derivative of a backward operator in its `self`.
Tensor double_backward(const std::string& name, const Partial& p, int64_t order,
                       Arguments parameters);

// Its `order`, which must be from 2 to the limit.
int derivative_order(const Call& call, int limit = kMaxDerivativeOrder);

// A body for it, from a function with a curvature.
template <typename Function>
Tensor launch_curvature(const Call& call, const Function& function) {
  using Fused = FusedOrders<Function>;
  const int order = derivative_order(call);
  if (order == 2) {
    return launch<SecondOrder<Function>::template DoubleBackward>(call, function);
  }
  if (order <= 4 && is_compiled<typename Fused::template DoubleBackward<double>>()) {
    return launch<Fused::template DoubleBackward>(call, function, order);
  }
  const auto by_series = [&](c10::ArrayRef<Tensor> x) {
    return in_blocks(x[0], [&](const Tensor& block) {
      return function.curvature(Taylor::variable(block, order - 2)).derivative(order - 2);
    });
  };
  return with_derivative(call, by_series, /*gradients=*/2);
}

struct UnaryRow {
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
};

Rows unary_rows(const UnaryRow& row, Body value, Body backward, Body higher);

template <typename Function>
Rows unary(const UnaryRow& row) {
  return unary_rows(row, launch<Unary<Function>::template Value>,
                    launch<Unary<Function>::template Backward>,
                    [](const Call& call) { return launch_curvature(call, Function()); });
}

// The overload names of (tensor, tensor), (number, tensor) and (tensor, number), each with its out
// form. ATen spells them differently from operator to operator.
struct OverloadNames {
  std::string functional;
  std::string out;
  bool has_inplace = false;
};

// The spelling of ATen's special_* operators.
inline std::vector<OverloadNames> special_overloads(const std::string& first,
                                                    const std::string& second) {
  return {{"", "out"},
          {first + "_scalar", first + "_scalar_out"},
          {second + "_scalar", second + "_scalar_out"}};
}

struct BinaryRow {
  std::string name;
  // grad times a second derivative. `order` counts the derivatives in b.
  Tensor (*curvature)(const Tensor& grad, const Tensor& a, const Tensor& b,
                      int64_t order) = nullptr;
  Promotion promotion = Promotion::Operands;
  std::vector<OverloadNames> overloads = {{"", "out"}};
  std::array<std::string, 2> inputs = {"self", "other"};
};

// The rows of the function itself.
Rows overload_rows(const BinaryRow& row, Body value, const Derivative& derivative);

// With these, the derivative `name`_backward(grad_output, a, b, argument).
Rows binary_rows(const BinaryRow& row, Body value, Body backward);

// Both arguments of a binary operator as tensors.
std::pair<Tensor, Tensor> operands_of(Arguments arguments);

// The `argument` of a binary backward operator.
bool is_first_argument(const Call& call);

template <typename Function>
Rows binary(const BinaryRow& row) {
  return binary_rows(row, launch<Binary<Function>::template Value>, [](const Call& call) {
    return launch<Binary<Function>::template Backward>(call, is_first_argument(call));
  });
}

}  // namespace ext::ops
