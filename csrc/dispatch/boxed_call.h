// A call as the dispatcher passes it. One boxed kernel per dispatch key serves every overload.
#pragma once

#include "registry/overload.h"

namespace ext::dispatch {

struct BoxedCall {
  const Overload& overload;
  const c10::OperatorHandle& handle;
  c10::DispatchKeySet keys;
  torch::jit::Stack& stack;

  // With each `out`, if this form has them.
  c10::IValue* begin() const { return end() - overload.schema.arguments().size(); }
  c10::IValue* end() const { return stack.data() + stack.size(); }

  Arguments arguments() const { return Arguments(begin(), end()); }

  // What this form writes: nothing, `self`, or each `out`.
  Outputs destinations() const {
    Outputs written;
    const size_t count = overload.form == Form::Functional ? 0 : overload.op->outputs.size();
    const c10::IValue* const first = overload.form == Form::Inplace ? begin() : end() - count;
    for (size_t output = 0; output < count; ++output) {
      written.push_back(first[output].toTensor());
    }
    return written;
  }

  // Once the call is made.
  Arguments results() const { return torch::jit::last(stack, overload.op->outputs.size()); }

  // Whether no mode, transform or subclass lies beneath autograd and the version counters.
  bool is_backend_next() const {
    const auto next = (keys & c10::after_ADInplaceOrView_keyset).highestPriorityTypeId();
    return next == c10::DispatchKey::CPU || next == c10::DispatchKey::CUDA;
  }

  void redispatch_below(c10::DispatchKey key) const {
    handle.redispatchBoxed(keys & c10::DispatchKeySet(c10::DispatchKeySet::FULL_AFTER, key),
                           &stack);
  }

  // Replaces the arguments with a tensor for each output.
  void finish(Outputs&& results) const {
    const size_t first = begin() - stack.data();
    stack.resize(first + results.size());
    std::ranges::move(results, stack.begin() + first);
  }
};

void autocast(const BoxedCall& boxed, c10::DeviceType device);
void autograd(const BoxedCall& boxed);
void bump_versions(const BoxedCall& boxed);
void functionalize(const BoxedCall& boxed);

}  // namespace ext::dispatch
