#include "ops/rows.h"

namespace ext::ops {
namespace {

c10::OperatorName qualified(const std::string& name) {
  return {"ext::" + name, ""};
}

Tensor times_gradient(const Tensor& curvature, const Partial& p) {
  return curvature.mul(p.arguments[0].toTensor()).mul(p.vector);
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
          .out_overload = std::move(out_overload)};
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

Rows unary_rows(const UnaryRow& row, Body value, Body backward) {
  const auto first = [name = row.backward](const Partial& p) {
    auto arguments = p.arguments.vec();
    arguments.insert(arguments.begin(), p.vector);
    return call_operator(qualified(name), std::move(arguments));
  };
  const auto second = [name = row.backward, curvature = row.curvature](const Partial& p) {
    return p.argument == 0
               ? with_gradient(qualified(name), p)
               : times_gradient(curvature(in_double(p.arguments[1]), p.arguments.slice(2)), p);
  };
  return {{.schema = c10::str(row.name, "(Tensor ", row.input, row.parameters, ")"),
           .body = value,
           .promotion = row.promotion,
           .derivative = first,
           .has_inplace = row.has_inplace,
           .contiguous = row.contiguous},
          backward_row(c10::str(row.backward, "(Tensor grad_output, Tensor self",
                                row.backward_parameters, ")"),
                       backward, second)};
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
  TORCH_CHECK(argument == 0 || argument == 1, call.name(), ": argument must be 0 or 1, not ",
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
    const Tensor result = curvature(in_double(p.arguments[1]), in_double(p.arguments[2]), order);
    return result.defined() ? times_gradient(result, p) : result;
  };

  Rows rows = overload_rows(row, value, first);
  rows.push_back(backward_row(
      name + "(Tensor grad_output, Tensor self, Tensor other, int argument)", backward, second));
  return rows;
}

}  // namespace ext::ops
