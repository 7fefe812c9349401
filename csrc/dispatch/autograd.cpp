#include "dispatch/autograd.h"

#include <ATen/ops/zeros_like.h>
#include <torch/csrc/autograd/VariableTypeUtils.h>

namespace ext::keys {
namespace {

// The sum of each partial derivative times its argument's tangent.
Tensor tangent_of(const Operator& row, Arguments arguments, const Tensor& result) {
  std::vector<c10::IValue> primals = arguments.vec();
  for (c10::IValue& primal : primals) {
    if (has_tangent(primal)) {
      primal = primal.toTensor()._fw_primal(kLevel);
    }
  }
  Tensor sum;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (has_tangent(arguments[i])) {
      const Tensor term =
          partial(row, {arguments[i].toTensor()._fw_grad(kLevel), primals, i, false});
      sum = sum.defined() && term.defined() ? sum.add(term) : (term.defined() ? term : sum);
    }
  }
  return sum.defined() ? sum.to(result.options()).expand_symint(result.sym_sizes())
                       : at::zeros_like(result);
}

void set_tangent(const Tensor& result, const Tensor& tangent, bool inplace) {
  const Tensor& current = result._fw_grad(kLevel);
  result._set_fw_grad(current.defined() ? current.copy_(tangent) : tangent, kLevel, inplace);
}

}  // namespace

bool is_recorded(const Invocation& call) {
  const auto requires_grad = [](const c10::IValue& value) {
    return is_tensor(value) && value.toTensor().requires_grad();
  };
  return std::ranges::any_of(call, requires_grad) && at::GradMode::is_enabled();
}

void run_below_autograd(const Invocation& call) {
  const at::AutoDispatchBelowAutograd guard;
  call.handle.redispatchBoxed(call.keys & c10::after_autograd_keyset, &call.stack);
}

void differentiate(const Invocation& call, c10::function_ref<Recording(ArgumentList&)> make_node) {
  const bool recorded = is_recorded(call);
  const bool forward = std::ranges::any_of(call, has_tangent);
  const bool inplace = call.overload.form == Form::Inplace;
  ArgumentList arguments(call.begin(), call.end());
  const c10::IValue self = arguments.front();
  call.overload.reorder(arguments.data());

  if (inplace) {
    torch::autograd::check_inplace(call.destination(), recorded);
  }
  const auto [node, backward] = recorded ? make_node(arguments) : Recording();
  if (inplace && (forward || (node && backward->keeps_self()))) {
    arguments[call.overload.self_position] = call.destination().clone();
  }
  if (node) {
    backward->save_inputs(arguments);
  }

  run_below_autograd(call);
  if (inplace) {  // torch.func returns a new wrapper, but the history belongs to the caller's
    call.stack.back() = self;
  }
  const Tensor& result = call.stack.back().toTensor();
  if (!torch::autograd::isDifferentiableType(result.scalar_type())) {
    return;
  }
  if (node && inplace) {
    torch::autograd::rebase_history(result, node);
  } else if (node) {
    torch::autograd::set_history(result, node);
  }
  if (forward) {
    set_tangent(result, tangent_of(*call.overload.row, arguments, result), inplace);
  }
  if (node) {
    backward->save_result(result, inplace);
  }
}

void autograd(const Invocation& call) {
  if (!is_differentiated(call)) {
    run_below_autograd(call);
  } else if (call.overload.form != Form::Out) {
    differentiate(call,
                  [&](Arguments arguments) { return make_own_node(call.overload, arguments); });
  } else {
    const std::string& name = call.overload.schema.name();
    TORCH_CHECK_NOT_IMPLEMENTED(is_recorded(call), "Trying to use forward AD with ", name,
                                ", which does not support it because it is an out= function");
    torch::autograd::throw_error_out_requires_grad(name.c_str());
  }
}

void bump_version(const Invocation& call) {
  const Tensor destination = call.destination();
  {
    const at::AutoDispatchBelowADInplaceOrView guard;
    call.redispatch_below(c10::DispatchKey::ADInplaceOrView);
  }
  torch::autograd::increment_version(destination);
}

}  // namespace ext::keys
