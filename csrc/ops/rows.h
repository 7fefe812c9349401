// Builders of the table's rows.
//
// A smooth function has two: the operator, and its fused first derivative. The second derivative,
// or curvature, is written in operator calls, so every higher order follows from it. It is
// evaluated in double, which leaves it room for a few roundings.
#pragma once

#include "call.h"
#include "ops/function.h"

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

struct UnaryRow {
  std::string name;
  std::function<Tensor(const Tensor& x, Arguments parameters)> curvature;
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

Rows unary_rows(const UnaryRow& row, Body value, Body backward);

template <typename Function>
Rows unary(const UnaryRow& row) {
  return unary_rows(row, launch<Unary<Function>::template Value>,
                    launch<Unary<Function>::template Backward>);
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
  // `order` counts the derivatives in b.
  Tensor (*curvature)(const Tensor& a, const Tensor& b, int64_t order) = nullptr;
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
