// Rewrites an in-place or out call as the functional one. Without this, torch.compile would treat
// the returned tensor as a new one, and lose later writes to it.
#include <ATen/FunctionalTensorWrapper.h>
#include <ATen/ops/_assert_async.h>

#include "dispatch/boxed_call.h"

namespace ext::dispatch {
namespace {

namespace impl = at::functionalization::impl;

bool is_wrapped(const c10::IValue& value) {
  return is_tensor(value) && impl::isFunctionalTensor(value.toTensor());
}

// The functional result as the destination would have held it.
Tensor fit(const BoxedCall& boxed, size_t output, Tensor result, const Tensor& destination) {
  check_destination_dtype(boxed.overload, output, result.scalar_type(), destination.scalar_type());
  if (boxed.overload.form == Form::Inplace) {
    TORCH_CHECK(result.sym_sizes() == destination.sym_sizes(), "output with shape ",
                destination.sym_sizes(), " doesn't match the broadcast shape ", result.sym_sizes());
  } else if (boxed.overload.op->kind == Kind::Factory &&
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

void functionalize(const BoxedCall& boxed) {
  Outputs destinations = boxed.destinations();
  const bool any_wrapped = std::ranges::any_of(boxed, is_wrapped);
  TORCH_CHECK(!any_wrapped || std::ranges::all_of(destinations, is_wrapped),
              boxed.overload.schema.name(),
              ": mutating a non-functional tensor with a functional tensor is not allowed");
  if (!any_wrapped) {
    const c10::impl::ExcludeDispatchKeyGuard guard(c10::DispatchKey::Functionalize);
    boxed.handle.callBoxed(boxed.stack);
    return;
  }

  std::vector<c10::IValue> arguments(boxed.begin(), boxed.end());
  boxed.overload.reorder(arguments.data());
  for (c10::IValue& argument : arguments) {
    if (is_wrapped(argument)) {
      impl::sync(argument.toTensor());
      argument = impl::from_functional_tensor(argument.toTensor());
    }
  }
  const Operator& op = *boxed.overload.op;
  if (boxed.overload.form == Form::Out) {
    arguments.resize(arguments.size() - op.outputs.size());
    if (op.kind == Kind::Factory) {
      const Tensor out = impl::from_functional_tensor(destinations[0]);
      arguments.insert(arguments.end(), {out.scalar_type(), out.layout(), out.device(), {}});
    }
  }
  Outputs results;
  {
    const c10::impl::ExcludeDispatchKeyGuard guard(c10::DispatchKey::Functionalize);
    results = op.handle->call(std::move(arguments));
    for (size_t i = 0; i < results.size(); ++i) {
      if (results[i].defined()) {
        results[i] = fit(boxed, i, results[i], impl::from_functional_tensor(destinations[i]));
      }
    }
  }
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i].defined()) {
      impl::replace_(destinations[i], results[i]);
      impl::commit_update(destinations[i]);
      impl::sync(destinations[i]);
    }
  }
  boxed.finish(std::move(destinations));
}

}  // namespace ext::dispatch
