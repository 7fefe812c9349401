// Derives the in-place and out schemas from the functional one, as ATen's conventions have them.
#include "registry/overload.h"

#include <torch/csrc/jit/frontend/function_schema_parser.h>

#include "registry/refusal.h"

namespace ext {
namespace {

// Tensor(a!) for the first output, Tensor(b!) for the second, and so on.
c10::Argument written_tensor(size_t output, std::string name, bool keyword_only) {
  const auto set = c10::Symbol::fromQualString(c10::str("alias::", char('a' + output)));
  c10::AliasInfo alias;
  alias.addBeforeSet(set);
  alias.addAfterSet(set);
  alias.setIsWrite(true);
  return {std::move(name), c10::TensorType::get(), std::nullopt, std::nullopt, keyword_only, alias};
}

c10::FunctionSchema functional_schema(const Operator& op) {
  const std::vector<std::string> results(op.outputs.size(), "Tensor");
  return torch::jit::parseSchema(
      c10::str("ext::", op.schema, " -> (", c10::Join(", ", results), ")"));
}

c10::FunctionSchema inplace_schema(const c10::FunctionSchema& functional, const Operator& op) {
  auto arguments = functional.arguments();
  arguments.erase(arguments.begin() + *functional.argumentIndexWithName("self"));
  arguments.insert(arguments.begin(), written_tensor(0, "self", false));
  return {functional.name() + "_",
          op.inplace_overload ? op.inplace_overload : functional.overload_name(),
          arguments,
          {written_tensor(0, "", false)}};
}

c10::FunctionSchema out_schema(const c10::FunctionSchema& functional, const Operator& op) {
  auto arguments = functional.arguments();
  if (op.kind == Kind::Factory) {
    arguments.erase(arguments.end() - kFactoryOptions, arguments.end());
  }
  std::vector<c10::Argument> results;
  for (size_t output = 0; output < op.outputs.size(); ++output) {
    arguments.push_back(written_tensor(output, op.outputs[output], true));
    results.push_back(written_tensor(output, "", false));
  }
  return {functional.name(), op.out_overload, arguments, results};
}

}  // namespace

std::vector<Overload> overloads_of(const Operator& op) {
  const c10::FunctionSchema functional = functional_schema(op);
  // The operator of a kernel may have the name of its function after an underscore.
  const std::string name =
      functional.name().substr(functional.name().find_first_not_of('_', std::strlen("ext::")));
  std::vector<Overload> overloads;
  const auto add = [&](Form form, c10::FunctionSchema schema) {
    schema.setAliasAnalysis(c10::AliasAnalysisKind::FROM_SCHEMA);
    overloads.push_back({&op, form, std::move(schema),
                         op.derivative_of.empty() ? name : op.derivative_of,
                         form == Form::Inplace ? *functional.argumentIndexWithName("self") : 0});
  };
  add(Form::Functional, functional);
  if (op.has_inplace) {
    add(Form::Inplace, inplace_schema(functional, op));
  }
  if (!op.out_overload.empty()) {
    add(Form::Out, out_schema(functional, op));
  }
  return overloads;
}

std::vector<c10::OperatorHandle> counterparts_of(const Overload& overload) {
  std::vector<c10::OperatorHandle> found;
  const auto add = [&](const std::string& name) {
    const auto handle =
        c10::Dispatcher::singleton().findSchema({"aten::" + name, overload.schema.overload_name()});
    const auto type = [](const c10::Argument& argument) { return argument.type()->kind(); };
    if (handle && std::ranges::equal(handle->schema().arguments(), overload.schema.arguments(), {},
                                     type, type)) {
      found.push_back(*handle);
    }
  };
  add(overload.unqualified_name());
  if (found.empty()) {
    add("special_" + overload.unqualified_name());
  }
  if (overload.op->aten.second_name && overload.form != Form::Inplace) {
    add(overload.op->aten.second_name);
  }
  return found;
}

void check_destination_dtype(const Overload& overload, size_t output, ScalarType result,
                             ScalarType destination) {
  EXT_CHECK(overload.op->casts() ? c10::canCast(result, destination) : result == destination,
            overload.schema.name(), ": result type ", result,
            " can't be cast to the desired output type ", destination, " of ",
            overload.form == Form::Out ? overload.op->outputs[output] : "self");
}

}  // namespace ext
