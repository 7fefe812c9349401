#include "dispatch/backward.h"

#include <ATen/TensorSubclassLikeUtils.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/real.h>
#include <torch/csrc/dynamo/compiled_autograd.h>

#include "dispatch/compat.h"

namespace ext::dispatch {
namespace {

namespace compiled = torch::dynamo::autograd;

bool is_subclass(const c10::IValue& value) {
  return is_tensor(value) && value.toTensor().key_set().has(c10::DispatchKey::Python);
}

// A subclass that took no part in the call may know only the commonest of ATen's operators.
bool is_foreign(const Tensor& vector, Arguments arguments) {
  return is_subclass(vector) && std::ranges::none_of(arguments, is_subclass);
}

bool is_optional_tensor(const c10::Argument& declared) {
  return *declared.type() == *c10::OptionalType::ofTensor();
}

class OwnNode final : public torch::autograd::TraceableFunction {
 public:
  OwnNode(const Overload& overload, Arguments arguments)
      : backward(*this, overload, arguments), overload_(overload) {
    saved_.resize(num_outputs());
    const auto result_suffices = overload.op->result_suffices;
    const bool prefers_result =
        overload.form == Form::Inplace || overload.op->kind == Kind::AlongDimension;
    if (prefers_result && result_suffices && result_suffices(arguments)) {
      backward.keep_result(saved_.front());
      return;
    }
    auto member = saved_.begin();
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (is_tensor(arguments[i]) && overload.op->mask.value_or(i) == i) {
        backward.keep(i, *member++);
      }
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

  void compiled_args(CompiledNodeArgs& args) const override { backward.compiled_args(args); }

  variable_list apply_with_saved(const variable_list& grads, SwapSavedVariables& swap) override {
    return backward.apply_with_saved(grads, swap);
  }

  Backward backward;

 private:
  variable_list apply(variable_list&& grads) override {
    const std::lock_guard lock(mutex_);
    return backward.apply(grads);
  }

  const Overload& overload_;
  // One per edge. With room for more, a node would outgrow the sizes that malloc keeps at hand.
  c10::SmallVector<SavedVariable, 2> saved_;
};

}  // namespace

Tensor partial(const Operator& op, const Partial& request) {
  TORCH_CHECK_NOT_IMPLEMENTED(op.derivative != nullptr, "the derivative of ext::", op.schema,
                              " is not implemented");
  const Tensor& vector = request.vector;
  const auto along = [&](const Tensor& other) { return op.derivative(request.along(other)); };
  if (op.kind == Kind::AlongDimension) {  // its derivative has no slope for each element
    return vector.layout() == at::kStrided ? op.derivative(request) : along(vector.to_dense());
  }
  if (vector.layout() != at::kStrided) {
    const Tensor dense = along(vector.to_dense());
    const bool fits = dense.defined() && dense.sizes() == vector.sizes();
    return fits ? dense.sparse_mask(vector.is_sparse() ? vector.coalesce() : vector) : dense;
  }
  if (!is_foreign(vector, request.arguments)) {
    return op.derivative(request);
  }
  const Tensor slope = along(at::ones({}, at::device(vector.device()).dtype(vector.dtype())));
  if (!slope.defined()) {
    return slope;
  }
  const Tensor product = vector.mul(slope);
  const bool is_finite = !at::isTensorSubclassLike(slope) && slope.isfinite().all().item<bool>();
  return is_finite ? product : product.where(vector.ne(0), vector);
}

Backward::Backward(Node& node, const Overload& overload, Arguments arguments)
    : node_(node),
      overload_(overload),
      recipe_{overload.op, ArgumentList(arguments.begin(), arguments.end()), {}} {
  for (size_t i = 0; i < arguments.size(); ++i) {
    const bool given = is_tensor(arguments[i]);
    if (given || (arguments[i].isNone() && is_optional_tensor(overload.schema.arguments()[i]))) {
      node.add_next_edge(given ? torch::autograd::impl::gradient_edge(arguments[i].toTensor())
                               : torch::autograd::Edge());
      recipe_.real_edges |= uint32_t{given && !arguments[i].toTensor().is_complex()}
                            << recipe_.edges.size();
      recipe_.edges.push_back(i);
    }
    if (arguments[i].isTensor()) {
      recipe_.arguments[i] = c10::IValue();
    }
  }
}

bool Backward::keeps_self() const {
  return std::ranges::count(inputs_, recipe_.edges.front(), &Slot::argument) > 0;
}

void Backward::save_inputs(Arguments arguments) {
  for (const auto [argument, saved] : inputs_) {
    if (is_tensor(arguments[argument])) {
      *saved = SavedVariable(arguments[argument].toTensor(), /*is_output=*/false);
    }
  }
}

void Backward::save_result(const Tensor& result, bool inplace) {
  if (result_) {
    *result_ = SavedVariable(result, /*is_output=*/true, inplace && result.is_view());
  }
}

c10::SmallVector<Backward::Slot, 4> Backward::needed() const {
  auto slots = inputs_;
  if (result_ && !keeps_self()) {
    slots.push_back({recipe_.edges.front(), result_});
  }
  return slots;
}

variable_list Backward::unpack() const {
  variable_list tensors(recipe_.edges.size());
  for (const auto [argument, saved] : needed()) {
    const auto edge = std::ranges::find(recipe_.edges, argument) - recipe_.edges.begin();
    tensors[edge] = saved->unpack(node_.getptr());
  }
  return tensors;
}

std::vector<bool> Backward::wanted() const {
  std::vector<bool> wanted;
  for (size_t i = 0; i < node_.num_outputs(); ++i) {
    wanted.push_back(node_.task_should_compute_output(i));
  }
  return wanted;
}

variable_list Backward::Recipe::in_one_pass(const Tensor& grad, Arguments all,
                                            const std::vector<bool>& wanted) const {
  torch::jit::Stack stack{grad};
  stack.insert(stack.end(), all.begin(), all.end());
  stack.emplace_back(wanted);
  const Outputs results = op->gradients->call(std::move(stack));
  return {results.begin(), results.end()};
}

variable_list Backward::Recipe::one_by_one(const variable_list& grads, Arguments all,
                                           const std::vector<bool>& wanted,
                                           bool self_is_result) const {
  variable_list results(edges.size());
  for (size_t i = 0; i < edges.size(); ++i) {
    for (size_t output = 0; wanted[i] && output < grads.size(); ++output) {
      if (grads[output].defined()) {
        results[i] = sum_of_terms(
            results[i], partial(*op, {grads[output], all, edges[i], self_is_result, output}));
      }
    }
  }
  return results;
}

// The engine sums each gradient over broadcast dimensions, and casts it.
variable_list Backward::Recipe::gradients(const variable_list& grads, const variable_list& tensors,
                                          const std::vector<bool>& wanted,
                                          bool self_is_result) const {
  auto all = arguments;
  for (size_t i = 0; i < edges.size(); ++i) {
    if (tensors[i].defined()) {
      all[edges[i]] = tensors[i];
    }
  }
  const bool shares_pass = op->gradients && std::ranges::count(wanted, true) > 1 &&
                           grads[0].defined() && grads[0].layout() == at::kStrided &&
                           !is_foreign(grads[0], all);
  variable_list results = shares_pass ? in_one_pass(grads[0], all, wanted)
                                      : one_by_one(grads, all, wanted, self_is_result);
  for (size_t i = 0; i < results.size(); ++i) {
    if (results[i].defined() && results[i].is_complex() && real_edges >> i & 1) {
      results[i] = at::real(results[i]);
    }
  }
  return results;
}

variable_list Backward::apply(const variable_list& grads, Tensor (*stand_in)(const Tensor&)) const {
  variable_list tensors = unpack();
  for (Tensor& tensor : tensors) {
    tensor = stand_in && tensor.defined() ? stand_in(tensor) : tensor;
  }
  return recipe_.gradients(grads, tensors, wanted(), !keeps_self());
}

void Backward::compiled_args(CompiledNodeArgs& args) const {
  args.collect(c10::toString(overload_.schema.operator_name()));
  args.collect(keeps_self());
  for (const c10::IValue& argument : recipe_.arguments) {
    args.collect(argument, /*nested=*/true);  // by value, since the graph holds them as constants
  }
  for (const Slot& slot : needed()) {
    args.collect(*slot.saved, /*is_output=*/slot.saved == result_);
  }
}

variable_list Backward::apply_with_saved(const variable_list& grads, SwapSavedVariables& swap) {
  using Packer = compiled::IValuePacker<variable_list>;
  const auto& compiler = compiled::getPyCompilerInterface();
  const auto function = compiler->bind_function(
      swap.get_py_compiler(), node_.name(),
      [recipe = recipe_, wanted = wanted(), self_is_result = !keeps_self()](
          const variable_list& grads, const std::vector<c10::IValue>& packed) {
        return recipe.gradients(grads, Packer::unpack(packed[0]), wanted, self_is_result);
      },
      {Packer::packed_type()}, /*is_custom_function=*/true);

  for (const Slot& slot : needed()) {
    swap.before(*slot.saved);
  }
  const auto metadata = compiled::get_input_metadata(node_.next_edges());
  auto results = compiler->call_function(
      swap.get_py_compiler(), "apply_functional", function, grads, {Packer::pack(unpack())},
      compiled::IValuePacker<std::remove_const_t<decltype(metadata)>>::pack(metadata));
  for (const Slot& slot : needed()) {
    swap.after(*slot.saved);
  }
  return results;
}

Recording make_own_node(const Overload& overload, Arguments arguments) {
  const auto node = compat::make_node<OwnNode>(overload, arguments);
  return {node, &node->backward};
}

}  // namespace ext::dispatch
