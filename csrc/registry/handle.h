// How one operator calls another through the dispatcher. A definition names its handle, which is
// resolved once, when the operator is registered. So no call spells out a name.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include "registry/arguments.h"

namespace ext {

// For code that passes arguments on, such as a builder between the operators that it defines.
class BoxedHandle {
 public:
  using ParameterTypes = std::vector<c10::TypePtr> (*)();

  constexpr explicit BoxedHandle(ParameterTypes parameter_types = nullptr)
      : parameter_types_(parameter_types) {}

  // Checks the types of a typed handle against the schema.
  void resolve(const c10::OperatorHandle& op);

  const c10::OperatorName& name() const { return op_->operator_name(); }

  // Takes every argument of the schema. An output that is not wanted is undefined.
  Outputs call(torch::jit::Stack arguments) const;

 private:
  ParameterTypes parameter_types_;
  const c10::OperatorHandle* op_ = nullptr;
};

// One that lasts as long as the process.
BoxedHandle* new_handle();

// The handle of an operator with these parameters and one output. Declare it `constinit`.
template <typename... Parameters>
class Handle : public BoxedHandle {
 public:
  constexpr Handle() : BoxedHandle(parameter_types) {}

  Tensor operator()(const Parameters&... arguments) const { return call({arguments...}).only(); }

 private:
  static std::vector<c10::TypePtr> parameter_types() {
    return {c10::getFakeTypePtrCopy<Parameters>()...};
  }
};

}  // namespace ext
