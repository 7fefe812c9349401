#include "ops/rows.h"

namespace ext::ops {
namespace {

c10::OperatorName qualified(const std::string& name) {
  return {"ext::" + name, ""};
}

Tensor in_double(const c10::IValue& tensor) {
  return tensor.toTensor().to(at::kDouble);
}

}  // namespace

Operator backward_row(std::string schema, Body body, Derivative derivative,
                      std::string out_overload) {
  return {.schema = std::move(schema),
          .body = body,
          .promotion = Promotion::Common,
          .derivative = derivative,
          .out_overload = std::move(out_overload),
          .out_argument = "grad_input"};
}

Operator factory_row(const std::string& signature, Body body, Promotion promotion,
                     std::string out_overload, Derivative derivative) {
  return {.schema = signature.substr(0, signature.size() - 1) +
                    ", *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, "
                    "bool? pin_memory=None)",
          .body = body,
          .promotion = promotion,
          .derivative = derivative,
          .out_overload = std::move(out_overload),
          .reads_values = signature.find("Tensor ") != signature.npos};  // the ends of a range
}

Tensor with_gradient(const c10::OperatorName& backward, const Partial& p) {
  auto arguments = p.arguments.vec();
  arguments[0] = p.vector;
  return call_operator(backward, std::move(arguments));
}

Rows join(std::initializer_list<Rows> groups) {
  Rows all;
  for (const Rows& group : groups) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

Operator double_backward_row(const std::string& name, const std::string& parameters, Body body) {
  const auto next = [op = qualified(name + "_double_backward")](const Partial& p) {
    auto arguments = p.arguments.vec();
    if (p.argument < 2) {
      arguments[p.argument] = p.vector;
    } else {
      arguments[0] = product_of_gradients(p.vector, arguments[0]);
      arguments[3] = arguments[3].toInt() + 1;
    }
    return call_operator(op, std::move(arguments));
  };
  return backward_row(
      c10::str(name, "_double_backward(Tensor grad, Tensor grad_output, Tensor self, int order",
               parameters, ")"),
      body, next);
}

Tensor double_backward(const std::string& name, const Partial& p, int64_t order,
                       Arguments parameters) {
  std::vector<c10::IValue> arguments{p.vector, p.arguments[0], p.arguments[p.argument], order};
  arguments.insert(arguments.end(), parameters.begin(), parameters.end());
  return call_operator(qualified(name + "_double_backward"), std::move(arguments));
}

int derivative_order(const Call& call, int limit) {
  const int64_t order = call.arguments[3].toInt();
  EXT_CHECK_SUPPORTED(2 <= order && order <= limit, call.name(), ": order must be from 2 to ",
                      limit, ", not ", order);
  return order;
}

Rows unary_rows(const UnaryRow& row, Body value, Body backward, Body higher) {
  const auto first = [name = row.backward](const Partial& p) {
    auto arguments = p.arguments.vec();
    arguments.insert(arguments.begin(), p.vector);
    return call_operator(qualified(name), std::move(arguments));
  };
  const auto second = [name = row.name, backward = qualified(row.backward)](const Partial& p) {
    return p.argument == 0 ? with_gradient(backward, p)
                           : double_backward(name, p, 2, p.arguments.slice(2));
  };
  return {{.schema = c10::str(row.name, "(Tensor ", row.input, row.parameters, ")"),
           .body = value,
           .promotion = row.promotion,
           .derivative = first,
           .has_inplace = row.has_inplace,
           .contiguous = row.contiguous},
          backward_row(c10::str(row.backward, "(Tensor grad_output, Tensor self",
                                row.backward_parameters, ")"),
                       backward, second),
          double_backward_row(row.name, row.backward_parameters, higher)};
}

std::pair<Tensor, Tensor> operands_of(Arguments arguments) {
  const auto operand = [](const c10::IValue& value, const c10::IValue& other) {
    return value.isTensor() ? value.toTensor()
                            : other.toTensor().new_ones({}, at::kDouble).mul(value.toScalar());
  };
  return {operand(arguments[0], arguments[1]), operand(arguments[1], arguments[0])};
}

bool is_first_argument(const Call& call) {
  const int64_t argument = call.arguments.back().toInt();
  EXT_CHECK(argument == 0 || argument == 1, call.name(), ": argument must be 0 or 1, not ",
            argument);
  return argument == 0;
}

Rows overload_rows(const BinaryRow& row, Body value, const Derivative& derivative) {
  constexpr std::array<std::array<const char*, 2>, 3> kTypes = {
      {{"Tensor", "Tensor"}, {"Scalar", "Tensor"}, {"Tensor", "Scalar"}}};
  Rows rows;
  for (size_t i = 0; i < row.overloads.size(); ++i) {
    const OverloadNames& names = row.overloads[i];
    rows.push_back({.schema = c10::str(row.name, names.functional.empty() ? "" : ".",
                                       names.functional, "(", kTypes[i][0], " ", row.inputs[0],
                                       ", ", kTypes[i][1], " ", row.inputs[1], ")"),
                    .body = value,
                    .promotion = row.promotion,
                    .derivative = derivative,
                    .has_inplace = names.has_inplace,
                    .out_overload = names.out});
  }
  return rows;
}

Rows binary_rows(const BinaryRow& row, Body value, Body backward) {
  const std::string name = row.name + "_backward";
  const auto first = [name](const Partial& p) {
    const auto [a, b] = operands_of(p.arguments);
    return call_operator(qualified(name), {p.vector, a, b, static_cast<int64_t>(p.argument)});
  };
  const auto second = [name, curvature = row.curvature](const Partial& p) {
    if (p.argument == 0) {
      return with_gradient(qualified(name), p);
    }
    const int64_t order = p.arguments[3].toInt() + (p.argument == 2);
    return curvature(product_of_gradients(p.vector.to(at::kDouble), in_double(p.arguments[0])),
                     in_double(p.arguments[1]), in_double(p.arguments[2]), order);
  };

  Rows rows = overload_rows(row, value, first);
  rows.push_back(backward_row(
      name + "(Tensor grad_output, Tensor self, Tensor other, int argument)", backward, second));
  return rows;
}

}  // namespace ext::ops
