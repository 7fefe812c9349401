// The rows of a function of several arguments. `name`_backward(grad_output, a, b, in_a, in_b) is a
// mixed partial derivative. One kernel computes each of them, so differentiating it raises a count.
#pragma once

#include <span>

#include "kernel/multivariate.h"
#include "ops/rows.h"

namespace ext::ops {

// The derivative of the function's own rows.
Derivative first_partial(const std::string& name, size_t arity);

Operator partial_row(const std::string& name, const std::vector<std::string>& inputs, Body body);

// Reads the counts that end a backward operator's arguments. It throws unless `implemented` holds
// of them, and they ask for some derivative.
void read_orders(const Call& call, std::span<int> orders, c10::function_ref<bool()> implemented);

template <typename Function>
Body value_body(Function function) {
  return [=](const Call& call) {
    return launch<Multivariate<Function>::template Value>(call, function);
  };
}

// Unless Function has `implements(orders)`, derivatives go up to the second.
template <typename Function>
Body partial_body(Function function) {
  return [=](const Call& call) {
    Orders<Function::kArity> orders;
    read_orders(call, orders.in, [&] {
      if constexpr (requires { Function::implements(orders); }) {
        return Function::implements(orders);
      } else {
        return orders.total() <= 2;
      }
    });
    return launch<Multivariate<Function>::template Backward>(call, function, orders);
  };
}

Rows multivariate_rows(const std::string& name, const std::vector<std::string>& inputs, Body value,
                       Body partial);

// A function that ATen lacks, with tensors for all its arguments.
template <typename Function>
Rows multivariate(const std::string& name, const std::vector<std::string>& inputs,
                  Function function) {
  return multivariate_rows(name, inputs, value_body(function), partial_body(function));
}

// One of two arguments, with the overloads of its ATen twin.
template <typename Function>
Rows multivariate(const BinaryRow& row, Function function, Body partial) {
  Rows rows = overload_rows(row, value_body(function), first_partial(row.name, 2));
  rows.push_back(partial_row(row.name, {row.inputs[0], row.inputs[1]}, partial));
  return rows;
}

}  // namespace ext::ops
