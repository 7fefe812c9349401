// Derives the in-place and out schemas from the functional one, as ATen's conventions have them.
#include <torch/csrc/jit/frontend/function_schema_parser.h>

#include "operator.h"

namespace ext {
namespace {

c10::Argument written_tensor(std::string name, bool keyword_only) {
  c10::AliasInfo alias;
  alias.addBeforeSet(c10::Symbol::fromQualString("alias::a"));
  alias.addAfterSet(c10::Symbol::fromQualString("alias::a"));
  alias.setIsWrite(true);
  return {std::move(name), c10::TensorType::get(), std::nullopt, std::nullopt, keyword_only, alias};
}

c10::FunctionSchema inplace_schema(const c10::FunctionSchema& functional) {
  auto arguments = functional.arguments();
  arguments.erase(arguments.begin() + *functional.argumentIndexWithName("self"));
  arguments.insert(arguments.begin(), written_tensor("self", false));
  return {
      functional.name() + "_", functional.overload_name(), arguments, {written_tensor("", false)}};
}

c10::FunctionSchema out_schema(const c10::FunctionSchema& functional, const Operator& row) {
  auto arguments = functional.arguments();
  if (row.is_factory()) {
    arguments.erase(arguments.end() - kFactoryOptions, arguments.end());
  }
  arguments.push_back(written_tensor(row.out_argument, true));
  return {functional.name(), row.out_overload, arguments, {written_tensor("", false)}};
}

}  // namespace

const std::vector<Overload>& overloads() {
  static const auto all = [] {
    std::vector<Overload> result;
    for (const Operator& row : operator_table()) {
      const auto functional = torch::jit::parseSchema("ext::" + row.schema + " -> Tensor");
      const auto add = [&](Form form, c10::FunctionSchema schema) {
        schema.setAliasAnalysis(c10::AliasAnalysisKind::FROM_SCHEMA);
        result.push_back({&row, form, std::move(schema), functional.operator_name(),
                          form == Form::Inplace ? *functional.argumentIndexWithName("self") : 0});
      };
      add(Form::Functional, functional);
      if (row.has_inplace) {
        add(Form::Inplace, inplace_schema(functional));
      }
      if (!row.out_overload.empty()) {
        add(Form::Out, out_schema(functional, row));
      }
    }
    // torch.ops tries a name's overloads in turn, and each miss costs an exception.
    std::ranges::stable_sort(result, {}, &Overload::form);
    return result;
  }();
  return all;
}

}  // namespace ext
