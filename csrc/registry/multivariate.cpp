#include "registry/multivariate.h"

namespace ext {
namespace {

// The integers by which a backward operator chooses the first derivative in one input.
using Selector = std::function<void(size_t input, torch::jit::Stack& arguments)>;

std::string declare(const char* prefix, const std::vector<std::string>& names) {
  return prefix + c10::Join(c10::str(", ", prefix), names);
}

// Each output is the backward operator in one input, and so has that one's derivatives.
Operator gradients_operator(const MultivariateOptions& options, Body body, Selector select,
                            Derivative of_backward) {
  std::vector<std::string> outputs;
  for (const std::string& input : options.inputs) {
    outputs.push_back("grad_" + input);
  }
  const auto derivative = [select, of_backward](const Partial& p) {
    auto arguments = p.arguments.slice(0, p.arguments.size() - 1).vec();
    select(p.output, arguments);
    return of_backward({.vector = p.vector,
                        .arguments = arguments,
                        .argument = p.argument,
                        .is_tangent = p.is_tangent});
  };
  return {.schema = c10::str(options.name, "_gradients(Tensor grad_output, ",
                             declare("Tensor ", options.inputs), ", bool[", outputs.size(),
                             "] output_mask)"),
          .outputs = outputs,
          .has_output_mask = true,
          .body = std::move(body),
          .promotion = Promotion::Common,
          .derivative = derivative,
          .derivative_of = options.name};
}

Operators with_derivatives(const MultivariateOptions& options, const MultivariateBodies& bodies,
                           const Operator& backward, Selector select) {
  const auto first = [handle = backward.handle, select](const Partial& p) {
    torch::jit::Stack arguments{p.vector};
    if (p.arguments.size() == 2) {
      const auto [a, b] = operands_of(p.arguments);
      arguments.insert(arguments.end(), {a, b});
    } else {
      arguments.insert(arguments.end(), p.arguments.begin(), p.arguments.end());
    }
    select(p.argument, arguments);
    return handle->call(std::move(arguments)).only();
  };
  const Operator gradients =
      gradients_operator(options, bodies.gradients, select, backward.derivative);
  return join(
      {function_overloads(options, bodies.value, first, gradients.handle), {backward, gradients}});
}

}  // namespace

std::vector<OverloadOptions> special_overloads(const std::string& first, const std::string& second,
                                               const std::array<Counterpart, 3>& aten) {
  return {{.aten = aten[0]},
          {.name = first + "_scalar", .out = first + "_scalar_out", .aten = aten[1]},
          {.name = second + "_scalar", .out = second + "_scalar_out", .aten = aten[2]}};
}

Operators function_overloads(const MultivariateOptions& options, Body body, Derivative derivative,
                             const BoxedHandle* gradients) {
  Operators overloads;
  for (const OverloadOptions& overload : options.overloads) {
    std::vector<std::string> parameters;
    for (const std::string& input : options.inputs) {
      const bool is_number = parameters.size() + 1 == overloads.size();
      parameters.push_back((is_number ? "Scalar " : "Tensor ") + input);
    }
    overloads.push_back({.schema = c10::str(options.name, overload.name.empty() ? "" : ".",
                                            overload.name, "(", c10::Join(", ", parameters), ")"),
                         .body = body,
                         .promotion = options.promotion,
                         .derivative = derivative,
                         .gradients = overloads.empty() ? gradients : nullptr,
                         .has_inplace = overload.has_inplace,
                         .inplace_overload = overload.inplace,
                         .out_overload = overload.out,
                         .aten = overload.aten,
                         .handle = overloads.empty() ? options.handle : new_handle()});
  }
  return overloads;
}

Operators multivariate(const MultivariateOptions& options, const MultivariateBodies& bodies) {
  const size_t arity = options.inputs.size();
  BoxedHandle* const handle = options.backward;
  const auto next_order = [handle, arity](const Partial& p) {
    if (p.argument == 0) {
      return with_gradient(*handle, p);
    }
    auto arguments = p.arguments.vec();
    arguments[0] = product_of_gradients(p.vector, arguments[0].toTensor());
    arguments[p.argument + arity] = arguments[p.argument + arity].toInt() + 1;
    return handle->call(std::move(arguments)).only();
  };
  const Operator backward = backward_operator(
      {c10::str(options.name, "_backward(Tensor grad_output, ", declare("Tensor ", options.inputs),
                ", ", declare("int in_", options.inputs), ")"),
       options.name, bodies.backward, next_order, handle});
  return with_derivatives(options, bodies, backward, [arity](size_t input, auto& arguments) {
    for (size_t i = 0; i < arity; ++i) {
      arguments.emplace_back(int64_t{i == input});
    }
  });
}

Operators binary(const MultivariateOptions& options, const MultivariateBodies& bodies,
                 BinaryCurvature curvature) {
  BoxedHandle* const handle = options.backward;
  const auto second = [handle, curvature](const Partial& p) {
    if (p.argument == 0) {
      return with_gradient(*handle, p);
    }
    const auto widened = [](const Tensor& t) {
      return t.to(c10::promoteTypes(t.scalar_type(), at::kDouble));
    };
    const auto in_double = [&](size_t i) { return widened(p.arguments[i].toTensor()); };
    const int64_t order = p.arguments[3].toInt() + (p.argument == 2);
    return curvature(product_of_gradients(widened(p.vector), in_double(0)), in_double(1),
                     in_double(2), order);
  };
  const Operator backward = backward_operator(
      {options.name + "_backward(Tensor grad_output, Tensor self, Tensor other, int argument)",
       options.name, bodies.backward, second, handle});
  return with_derivatives(options, bodies, backward, [](size_t input, auto& arguments) {
    arguments.emplace_back(static_cast<int64_t>(input));
  });
}

}  // namespace ext
