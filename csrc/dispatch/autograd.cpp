#include "dispatch/autograd.h"

#include <ATen/ops/zeros_like.h>
#include <torch/csrc/autograd/VariableTypeUtils.h>

namespace ext::dispatch {
namespace {

// The sum of each of an output's partial derivatives times its argument's tangent.
Tensor tangent_of(const Operator& op, Arguments arguments, size_t output, const Tensor& result) {
  std::vector<c10::IValue> primals = arguments.vec();
  for (c10::IValue& primal : primals) {
    if (has_tangent(primal)) {
      primal = primal.toTensor()._fw_primal(kLevel);
    }
  }
  Tensor sum;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (has_tangent(arguments[i])) {
      const Tensor& tangent = arguments[i].toTensor()._fw_grad(kLevel);
      const Tensor term = partial(op, {.vector = tangent,
                                       .arguments = primals,
                                       .argument = i,
                                       .output = output,
                                       .is_tangent = true});
      // A slope of 1 gives back the tangent, which the result must not share.
      sum = sum_of_terms(sum, term.is_same(tangent) ? term.clone() : term);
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

bool is_recorded(const BoxedCall& boxed) {
  const auto requires_grad = [](const c10::IValue& value) {
    return is_tensor(value) && value.toTensor().requires_grad();
  };
  return std::ranges::any_of(boxed, requires_grad) && at::GradMode::is_enabled();
}

void run_below_autograd(const BoxedCall& boxed) {
  const at::AutoDispatchBelowAutograd guard;
  boxed.handle.redispatchBoxed(boxed.keys & c10::after_autograd_keyset, &boxed.stack);
}

void differentiate(const BoxedCall& boxed, c10::function_ref<Recording(ArgumentList&)> make_node) {
  const bool recorded = is_recorded(boxed);
  const bool forward = std::ranges::any_of(boxed, has_tangent);
  const bool inplace = boxed.overload.form == Form::Inplace;
  ArgumentList arguments(boxed.begin(), boxed.end());
  const c10::IValue self = arguments.front();
  boxed.overload.reorder(arguments.data());

  if (inplace) {
    torch::autograd::check_inplace(self.toTensor(), recorded);
  }
  const auto [node, backward] = recorded ? make_node(arguments) : Recording();
  if (inplace && (forward || (node && backward->keeps_self()))) {
    arguments[boxed.overload.self_position] = self.toTensor().clone();
  }
  if (node) {
    backward->save_inputs(arguments);
  }

  run_below_autograd(boxed);
  if (inplace) {  // torch.func returns a new wrapper, but the history belongs to the caller's
    boxed.stack.back() = self;
  }
  const Arguments results = boxed.results();
  const Tensor& first = std::ranges::find_if(results, is_tensor)->toTensor();
  if (!torch::autograd::isDifferentiableType(first.scalar_type())) {
    return;
  }
  for (size_t output = 0; output < results.size(); ++output) {
    const Tensor none;
    const Tensor& result = results[output].isTensor() ? results[output].toTensor() : none;
    if (node && inplace) {
      torch::autograd::rebase_history(result, node);
    } else if (node) {
      torch::autograd::set_history(result, node);
    }
    if (forward && result.defined()) {
      set_tangent(result, tangent_of(*boxed.overload.op, arguments, output, result), inplace);
    }
  }
  if (node) {
    backward->save_result(first, inplace);
  }
}

void autograd(const BoxedCall& boxed) {
  if (!is_differentiated(boxed)) {
    // Going straight to the next kernel saves a twentieth of a small call.
    const bool writes = boxed.overload.form != Form::Functional;
    (writes && boxed.is_backend_next() ? bump_versions : run_below_autograd)(boxed);
  } else if (boxed.overload.form != Form::Out) {
    differentiate(boxed,
                  [&](Arguments arguments) { return make_own_node(boxed.overload, arguments); });
  } else {
    const std::string& name = boxed.overload.schema.name();
    TORCH_CHECK_NOT_IMPLEMENTED(is_recorded(boxed), "Trying to use forward AD with ", name,
                                ", which does not support it because it is an out= function");
    torch::autograd::throw_error_out_requires_grad(name.c_str());
  }
}

void bump_versions(const BoxedCall& boxed) {
  const Outputs destinations = boxed.destinations();
  {
    const at::AutoDispatchBelowADInplaceOrView guard;
    boxed.redispatch_below(c10::DispatchKey::ADInplaceOrView);
  }
  std::ranges::for_each(destinations, torch::autograd::impl::bump_version);
}

}  // namespace ext::dispatch
