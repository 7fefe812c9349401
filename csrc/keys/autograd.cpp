// Backward, forward mode and higher orders, all from the one `derivative` of an operator's row.
#include <ATen/ops/real.h>
#include <ATen/ops/zeros_like.h>
#include <torch/csrc/autograd/VariableTypeUtils.h>
#include <torch/csrc/dynamo/compiled_autograd.h>

#include "compat.h"
#include "keys/keys.h"

namespace ext::keys {
namespace {

using torch::autograd::SavedVariable;
using torch::autograd::variable_list;
namespace compiled = torch::dynamo::autograd;

// The level of forward mode. PyTorch has only this one; torch.func nests by other means.
constexpr uint64_t kLevel = 0;

bool has_tangent(const c10::IValue& value) {
  return is_tensor(value) && value.toTensor()._fw_grad(kLevel).defined();
}

bool requires_grad(const c10::IValue& value) {
  return is_tensor(value) && value.toTensor().requires_grad();
}

bool is_recorded(const Invocation& call) {
  return std::ranges::any_of(call, requires_grad) && at::GradMode::is_enabled();
}

Tensor partial(const Operator& row, const Partial& request) {
  TORCH_CHECK_NOT_IMPLEMENTED(row.derivative != nullptr, "the derivative of ext::", row.schema,
                              " is not implemented");
  return row.derivative(request);
}

// What a backward pass needs besides tensors. Compiled autograd keeps a copy in its graph.
struct Recipe {
  const Operator* row;
  std::vector<c10::IValue> arguments;  // None in the places of tensors
  std::vector<size_t> tensor_positions;
  bool self_is_result = false;

  // The engine sums each gradient over broadcast dimensions, and casts it.
  variable_list gradients(const Tensor& grad, const variable_list& tensors,
                          const std::vector<bool>& wanted) const {
    auto all = arguments;
    for (size_t i = 0; i < tensors.size(); ++i) {
      all[tensor_positions[i]] = tensors[i];
    }
    variable_list results(tensors.size());
    for (size_t i = 0; grad.defined() && i < tensors.size(); ++i) {
      if (wanted[i]) {
        const Tensor result = partial(*row, {grad, all, tensor_positions[i], self_is_result});
        const bool drops_imag = result.defined() && result.is_complex() && !tensors[i].is_complex();
        results[i] = drops_imag ? at::real(result) : result;
      }
    }
    return results;
  }
};

class Backward final : public torch::autograd::TraceableFunction {
 public:
  // Connects to the arguments' histories, so it must precede an in-place operation.
  Backward(const Overload& overload, Arguments arguments)
      : overload_(overload), recipe_{overload.row, arguments.vec(), {}} {
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (is_tensor(arguments[i])) {
        add_next_edge(torch::autograd::impl::gradient_edge(arguments[i].toTensor()));
        recipe_.tensor_positions.push_back(i);
        recipe_.arguments[i] = c10::IValue();
      }
    }
  }

  void save(Arguments arguments, bool self_is_result) {
    recipe_.self_is_result = self_is_result;
    for (const size_t position : recipe_.tensor_positions) {
      const Tensor& tensor = arguments[position].toTensor();
      const bool is_output = is_result(saved_.size());
      saved_.emplace_back(tensor, is_output, is_output && tensor.is_view());
    }
  }

  // ext::clamp_min_ has the node ExtClampMinBackward.
  std::string name() const override {
    std::string name;
    bool starts_word = true;
    for (const char letter : overload_.schema.name()) {
      if (std::isalnum(letter)) {
        name += starts_word ? std::toupper(letter) : letter;
      }
      starts_word = !std::isalnum(letter);
    }
    return name + "Backward";
  }

  void release_variables() override {
    const std::lock_guard lock(mutex_);
    std::ranges::for_each(saved_, &SavedVariable::reset_data);
  }

  void compiled_args(compiled::CompiledNodeArgs& args) const override {
    args.collect(c10::toString(overload_.schema.operator_name()));
    args.collect(recipe_.self_is_result);
    for (const c10::IValue& argument : recipe_.arguments) {
      args.collect(argument, /*nested=*/true);  // by value, since the graph holds them as constants
    }
    for (size_t i = 0; i < saved_.size(); ++i) {
      args.collect(saved_[i], is_result(i));
    }
  }

  variable_list apply_with_saved(const variable_list& grads,
                                 compiled::SwapSavedVariables& swap) override {
    const auto& compiler = compiled::getPyCompilerInterface();
    const auto function = compiler->bind_function(
        swap.get_py_compiler(), name(),
        [recipe = recipe_, wanted = wanted()](const variable_list& grads,
                                              const std::vector<c10::IValue>& packed) {
          return recipe.gradients(grads[0], packed[0].toTensorVector(), wanted);
        },
        {c10::ListType::ofTensors()}, /*is_custom_function=*/true);

    swap.before(saved_);
    const auto metadata = compiled::get_input_metadata(next_edges());
    auto results = compiler->call_function(
        swap.get_py_compiler(), "apply_functional", function, grads, {unpack()},
        compiled::IValuePacker<std::remove_const_t<decltype(metadata)>>::pack(metadata));
    swap.after(saved_);
    return results;
  }

 private:
  variable_list apply(variable_list&& grads) override {
    const std::lock_guard lock(mutex_);
    return recipe_.gradients(grads[0], unpack(), wanted());
  }

  bool is_result(size_t index) const { return index == 0 && recipe_.self_is_result; }

  variable_list unpack() {
    variable_list tensors;
    for (const SavedVariable& saved : saved_) {
      tensors.push_back(saved.unpack(getptr()));
    }
    return tensors;
  }

  std::vector<bool> wanted() const {
    std::vector<bool> wanted;
    for (size_t i = 0; i < num_outputs(); ++i) {
      wanted.push_back(task_should_compute_output(i));
    }
    return wanted;
  }

  const Overload& overload_;
  Recipe recipe_;
  std::vector<SavedVariable> saved_;
};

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

void run_below_autograd(const Invocation& call) {
  const at::AutoDispatchBelowAutograd guard;
  call.handle.redispatchBoxed(call.keys & c10::after_autograd_keyset, &call.stack);
}

void differentiate(const Invocation& call, bool backward, bool forward) {
  const Operator& row = *call.overload.row;
  const bool inplace = call.overload.form == Form::Inplace;
  std::vector<c10::IValue> arguments(call.begin(), call.end());
  const c10::IValue self = arguments.front();
  call.overload.reorder(arguments.data());

  decltype(compat::make_node<Backward>(call.overload, arguments)) node;
  if (inplace) {
    torch::autograd::check_inplace(call.destination(), backward);
  }
  if (backward) {
    node = compat::make_node<Backward>(call.overload, arguments);
  }
  const bool keeps_result =
      inplace && !forward && row.result_suffices && row.result_suffices(arguments);
  if (inplace && !keeps_result) {
    arguments[call.overload.self_position] = call.destination().clone();
  }
  if (backward && !keeps_result) {
    node->save(arguments, /*self_is_result=*/false);
  }

  run_below_autograd(call);
  if (inplace) {  // torch.func returns a new wrapper, but the history belongs to the caller's
    call.stack.back() = self;
  }
  const Tensor& result = call.stack.back().toTensor();
  if (!torch::autograd::isDifferentiableType(result.scalar_type())) {
    return;
  }
  if (backward && inplace) {
    torch::autograd::rebase_history(result, node);
  } else if (backward) {
    torch::autograd::set_history(result, node);
  }
  if (keeps_result) {
    node->save(arguments, /*self_is_result=*/true);
  }
  if (forward) {
    set_tangent(result, tangent_of(row, arguments, result), inplace);
  }
}

}  // namespace

bool is_differentiated(const Invocation& call) {
  return is_recorded(call) || std::ranges::any_of(call, has_tangent);
}

void autograd(const Invocation& call) {
  const bool backward = is_recorded(call);
  const bool forward = std::ranges::any_of(call, has_tangent);
  if (!backward && !forward) {
    run_below_autograd(call);
  } else if (call.overload.form != Form::Out) {
    differentiate(call, backward, forward);
  } else {
    const std::string& name = call.overload.schema.name();
    TORCH_CHECK_NOT_IMPLEMENTED(backward, "Trying to use forward AD with ", name,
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
