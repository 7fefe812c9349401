#include "ops/multivariate_rows.h"

namespace ext::ops {
namespace {

c10::OperatorName backward_of(const std::string& name) {
  return {"ext::" + name + "_backward", ""};
}

std::string declare(const char* prefix, const std::vector<std::string>& names) {
  return prefix + c10::Join(c10::str(", ", prefix), names);
}

}  // namespace

Derivative first_partial(const std::string& name, size_t arity) {
  return [backward = backward_of(name), arity](const Partial& p) {
    std::vector<c10::IValue> arguments{p.vector};
    if (arity == 2) {  // either may be a number
      const auto [a, b] = operands_of(p.arguments);
      arguments.insert(arguments.end(), {a, b});
    } else {
      arguments.insert(arguments.end(), p.arguments.begin(), p.arguments.end());
    }
    for (size_t i = 0; i < arity; ++i) {
      arguments.emplace_back(int64_t{i == p.argument});
    }
    return call_operator(backward, std::move(arguments));
  };
}

Operator partial_row(const std::string& name, const std::vector<std::string>& inputs, Body body) {
  const auto next = [backward = backward_of(name), arity = inputs.size()](const Partial& p) {
    if (p.argument == 0) {
      return with_gradient(backward, p);
    }
    auto arguments = p.arguments.vec();
    arguments[0] = product_of_gradients(p.vector, arguments[0]);
    arguments[p.argument + arity] = arguments[p.argument + arity].toInt() + 1;
    return call_operator(backward, std::move(arguments));
  };
  return backward_row(c10::str(name, "_backward(Tensor grad_output, ", declare("Tensor ", inputs),
                               ", ", declare("int in_", inputs), ")"),
                      body, next);
}

void read_orders(const Call& call, std::span<int> orders, c10::function_ref<bool()> implemented) {
  const size_t first = call.arguments.size() - orders.size();
  for (size_t i = 0; i < orders.size(); ++i) {
    orders[i] = std::clamp<int64_t>(call.arguments[first + i].toInt(), -1, 1 << 20);
  }
  if (std::ranges::min(orders) < 0 || std::ranges::max(orders) == 0 || !implemented()) {
    std::vector<std::string> parts;
    for (size_t i = 0; i < orders.size(); ++i) {
      parts.push_back(c10::str(call.arguments[first + i].toInt(), " in ",
                               call.overload.schema.arguments()[1 + i].name()));
    }
    EXT_CHECK_SUPPORTED(false, call.name(), ": the derivative of order ", c10::Join(" and ", parts),
                        " is not implemented");
  }
}

Rows multivariate_rows(const std::string& name, const std::vector<std::string>& inputs, Body value,
                       Body partial) {
  return {{.schema = c10::str(name, "(", declare("Tensor ", inputs), ")"),
           .body = value,
           .promotion = Promotion::CommonFloat,
           .derivative = first_partial(name, inputs.size())},
          partial_row(name, inputs, partial)};
}

}  // namespace ext::ops
