// One boxed kernel per dispatch key serves every overload in the table.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include "operator.h"

namespace ext::keys {

struct Invocation {
  const Overload& overload;
  const c10::OperatorHandle& handle;
  c10::DispatchKeySet keys;
  torch::jit::Stack& stack;

  // With `out`, if this form has one.
  c10::IValue* begin() const { return end() - overload.schema.arguments().size(); }
  c10::IValue* end() const { return stack.data() + stack.size(); }

  Arguments arguments() const { return Arguments(begin(), end()); }

  // `self` or `out`, in the forms that write.
  const Tensor& destination() const {
    return (overload.form == Form::Inplace ? begin() : end() - 1)->toTensor();
  }

  void redispatch_below(c10::DispatchKey key) const {
    handle.redispatchBoxed(keys & c10::DispatchKeySet(c10::DispatchKeySet::FULL_AFTER, key),
                           &stack);
  }

  void finish(Tensor result) const {
    torch::jit::drop(stack, end() - begin());
    stack.emplace_back(std::move(result));
  }
};

void autocast_to_float32(const Invocation& call, c10::DeviceType device);
void autograd(const Invocation& call);
void bump_version(const Invocation& call);
void functionalize(const Invocation& call);

}  // namespace ext::keys
