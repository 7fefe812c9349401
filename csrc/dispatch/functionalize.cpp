// Rewrites an in-place or out call as the functional one. Without this, torch.compile would treat
// the returned tensor as a new one, and lose later writes to it.
#include <ATen/FunctionalTensorWrapper.h>
#include <ATen/ops/_assert_async.h>

#include "dispatch/keys.h"

namespace ext::keys {
namespace {

namespace impl = at::functionalization::impl;

bool is_wrapped(const c10::IValue& value) {
  return is_tensor(value) && impl::isFunctionalTensor(value.toTensor());
}

// The functional result as the destination would have held it.
Tensor fit(const Invocation& call, Tensor result, const Tensor& destination) {
  check_destination_dtype(call.overload, result.scalar_type(), destination.scalar_type());
  if (call.overload.form == Form::Inplace) {
    TORCH_CHECK(result.sym_sizes() == destination.sym_sizes(), "output with shape ",
                destination.sym_sizes(), " doesn't match the broadcast shape ", result.sym_sizes());
  } else if (call.overload.row->is_factory() &&
             TORCH_GUARD_OR_TRUE(result.sym_numel().sym_eq(destination.sym_numel()))) {
    result = result.reshape_symint(destination.sym_sizes());
  }
  Tensor cast = result.to(destination.scalar_type());
  if (narrows_integer(result.scalar_type(), cast.scalar_type())) {
    at::_assert_async(cast.eq(result).all(), "the result cannot be converted without overflow");
  }
  return cast;
}

}  // namespace

void functionalize(const Invocation& call) {
  const Tensor destination = call.destination();
  const bool any_wrapped = std::ranges::any_of(call, is_wrapped);
  TORCH_CHECK(!any_wrapped || impl::isFunctionalTensor(destination), call.overload.schema.name(),
              ": mutating a non-functional tensor with a functional tensor is not allowed");
  if (!any_wrapped) {
    const c10::impl::ExcludeDispatchKeyGuard guard(c10::DispatchKey::Functionalize);
    call.handle.callBoxed(call.stack);
    return;
  }

  std::vector<c10::IValue> arguments(call.begin(), call.end());
  call.overload.reorder(arguments.data());
  for (c10::IValue& argument : arguments) {
    if (is_wrapped(argument)) {
      impl::sync(argument.toTensor());
      argument = impl::from_functional_tensor(argument.toTensor());
    }
  }
  const Tensor current = impl::from_functional_tensor(destination);
  if (call.overload.form == Form::Out) {
    arguments.pop_back();
    if (call.overload.row->is_factory()) {
      arguments.insert(arguments.end(),
                       {current.scalar_type(), current.layout(), current.device(), {}});
    }
  }
  Tensor result;
  {
    const c10::impl::ExcludeDispatchKeyGuard guard(c10::DispatchKey::Functionalize);
    result = fit(call, call_operator(call.overload.functional, std::move(arguments)), current);
  }
  impl::replace_(destination, result);
  impl::commit_update(destination);
  impl::sync(destination);
  call.finish(destination);
}

}  // namespace ext::keys
