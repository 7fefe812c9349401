#include "registry/handle.h"

#include <algorithm>
#include <deque>

namespace ext {

void BoxedHandle::resolve(const c10::OperatorHandle& op) {
  TORCH_INTERNAL_ASSERT(op_ == nullptr, op.operator_name(), " has the handle of ", name());
  const auto is_type_of = [](const c10::TypePtr& type, const c10::Argument& declared) {
    return *type == *declared.type();
  };
  TORCH_INTERNAL_ASSERT(
      !parameter_types_ ||
          std::ranges::equal(parameter_types_(), op.schema().arguments(), is_type_of),
      "the parameters of a handle are not those of ", op.schema());
  op_ = new c10::OperatorHandle(op);
}

Outputs BoxedHandle::call(torch::jit::Stack arguments) const {
  op_->callBoxed(arguments);
  Outputs outputs;
  for (c10::IValue& result : arguments) {
    outputs.push_back(result.isNone() ? Tensor() : std::move(result).toTensor());
  }
  return outputs;
}

BoxedHandle* new_handle() {
  static auto& handles = *new std::deque<BoxedHandle>;
  return &handles.emplace_back();
}

}  // namespace ext
