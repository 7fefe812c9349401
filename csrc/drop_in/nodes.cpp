#include "drop_in/nodes.h"

#include <torch/csrc/autograd/functions/utils.h>
#include <torch/csrc/autograd/generated/Functions.h>

#include <numbers>

#include "dispatch/compat.h"
#include "drop_in/eligibility.h"
#include "drop_in/gradient_layout.h"
#include "exec/unary.h"
#include "ops/elementary/kernels.h"
#include "ops/error_function/kernels.h"

namespace ext::drop_in {
namespace {

namespace aten = torch::autograd::generated;
using dispatch::Recording;
using dispatch::variable_list;

// Whether a backward pass should run ATen's formula.
bool takes_atens_formula(const Counterpart& traits, const dispatch::Node& node,
                         const Tensor& grad) {
  if (!grad.defined() || (traits.is_incomplete && node.task_should_compute_output(0))) {
    return false;
  }
  const bool is_sparse = grad.layout() != at::kStrided;
  return is_observed() || (!is_sparse && !is_ordinary(grad)) ||
         (traits.higher_orders == HigherOrders::Atens && at::GradMode::is_enabled());
}

variable_list apply_ours(const dispatch::Backward& backward, HigherOrders policy,
                         const variable_list& grads) {
  if (policy == HigherOrders::Ours || !at::GradMode::is_enabled() || !grads[0].defined()) {
    return backward.apply(grads);
  }
  const auto copy = +[](const Tensor& tensor) { return tensor.clone(); };
  const auto constant = +[](const Tensor& tensor) { return tensor.detach().clone(); };
  return backward.apply({grads[0].clone()}, policy == HigherOrders::OursOnCopies ? copy : constant);
}

// The place of an argument, by its name in the schema of the functional form.
size_t place_of(const Overload& overload, const char* name) {
  const int index = overload.schema.argumentIndexWithName(name).value();
  return index == 0 ? overload.self_position : index - (index <= overload.self_position);
}

// ATen's formula for log_sigmoid also reads a buffer, which holds e^-|x| on the CPU and nothing on
// CUDA. Ours does not, so it is made only for that formula, or for hooks that expect it.
void save_buffer(aten::LogSigmoidBackward0& node, const Tensor& x) {
  using enum c10::DispatchKey;
  const c10::impl::ExcludeDispatchKeyGuard unseen(
      c10::DispatchKeySet({Python, PreDispatch, Tracer}));
  const Tensor input = x.detach().contiguous();
  const Tensor buffer = x.is_cpu() ? ops::handles_of<ops::elementary::Exp>.value(input.copysign(-1))
                                   : input.new_empty(0);
  node.buffer_ = {buffer, /*is_output=*/true};
}

template <typename Base>
class Rerouted final : public Base {
 public:
  // A generated node has a member for each argument that its formula uses, under that name.
  Rerouted(const Overload& overload, Arguments arguments)
      : backward(*this, overload, arguments),
        traits_(overload.op->aten),
        layout_(traits_.follows, arguments) {
#define EXT_COPY(name)                                                                     \
  if constexpr (requires { this->name; }) {                                                \
    this->name = arguments[place_of(overload, #name)].template to<decltype(this->name)>(); \
  }
#define EXT_KEEP(name)                                       \
  if constexpr (requires { this->name##_; }) {               \
    backward.keep(place_of(overload, #name), this->name##_); \
  }
    // clang-format off
    EXT_COPY(alpha) EXT_COPY(approximate) EXT_COPY(beta) EXT_COPY(eps) EXT_COPY(input_scale)
    EXT_COPY(max) EXT_COPY(max_val) EXT_COPY(min) EXT_COPY(min_val) EXT_COPY(n) EXT_COPY(p)
    EXT_COPY(scale) EXT_COPY(self) EXT_COPY(threshold)
    // ATen saves in alphabetical order.
    EXT_KEEP(exponent) EXT_KEEP(max) EXT_KEEP(min) EXT_KEEP(other) EXT_KEEP(self)
#undef EXT_COPY
#undef EXT_KEEP
    if constexpr (requires { this->result_; }) {
      backward.keep_result(this->result_);
    }
    // clang-format on
  }

  variable_list apply(variable_list&& grads) override {
    if (takes_atens_formula(traits_, *this, grads[0])) {
      if constexpr (requires { this->buffer_; }) {
        const std::lock_guard lock(this->mutex_);
        if (!this->self_.has_hooks()) {
          save_buffer(*this, this->self_.unpack());
        }
      }
      return Base::apply(std::move(grads));
    }
    const std::lock_guard lock(this->mutex_);
    variable_list results = apply_ours(backward, traits_.higher_orders, grads);
    for (size_t i = 0; i < results.size(); ++i) {
      results[i] = layout_.conform(results[i], i, grads[0]);
    }
    return results;
  }

  void compiled_args(dispatch::CompiledNodeArgs& args) const override {
    backward.compiled_args(args);
  }

  variable_list apply_with_saved(const variable_list& grads,
                                 dispatch::SwapSavedVariables& swap) override {
    return backward.apply_with_saved(grads, swap);
  }

  dispatch::Backward backward;

 private:
  const Counterpart& traits_;
  GradientLayout layout_;
};

template <typename Base>
Recording make(const Overload& overload, Arguments arguments) {
  const auto node = compat::make_node<Rerouted<Base>>(overload, arguments);
  return {node, &node->backward};
}

template <typename Base>
bool is_instance(const dispatch::Node* node) {
  return dynamic_cast<const Base*>(node);
}

// Where ATen saves nothing, a program may overwrite the inputs, so the node gets copies.
Recording make_own_node_on_copies(const Overload& overload, dispatch::ArgumentList& arguments) {
  const Recording recording = dispatch::make_own_node(overload, arguments);
  for (c10::IValue& argument : arguments) {
    if (is_tensor(argument)) {
      argument = argument.toTensor().clone();
    }
  }
  return recording;
}

// Puts the node of `result op number` after the one that the result has.
template <typename Base>
auto append_node(const Tensor& result) {
  const auto node = compat::make_node<Base>();
  node->add_next_edge(torch::autograd::impl::gradient_edge(result));
  node->self_scalar_type = result.scalar_type();
  torch::autograd::set_history(result, node);
  return node;
}

// The nodes of (1 + erf(x / sqrt(2))) / 2, around our value.
void differentiate_as_scaled_erf(const dispatch::BoxedCall& boxed) {
  static const Route& erf =
      *std::ranges::find(routes(), &ops::handles_of<ops::error_function::Erf>.value,
                         [](const Route& route) { return route.overload.op->handle; });
  const bool recorded = dispatch::is_recorded(boxed);
  const Tensor x = boxed.begin()->toTensor();
  dispatch::differentiate(boxed, [](Arguments) { return Recording(); });
  if (recorded) {
    const Tensor& result = boxed.stack.back().toTensor();
    const c10::IValue scaled = x.mul(std::numbers::sqrt2 / 2);
    const auto [node, backward] = make<aten::ErfBackward0>(erf.overload, scaled);
    backward->save_inputs(scaled);
    torch::autograd::set_history(result, node);

    append_node<aten::AddBackward1>(result);
    append_node<aten::MulBackward1>(result)->other = 0.5;
  }
}

// Hooks on saved tensors must see the buffer, and after the input.
void differentiate_with_buffer(const dispatch::BoxedCall& boxed) {
  const Tensor x = boxed.begin()->toTensor();
  Recording recording;
  dispatch::differentiate(boxed, [&](Arguments arguments) {
    return recording = make<aten::LogSigmoidBackward0>(boxed.overload, arguments);
  });
  auto* const node = static_cast<aten::LogSigmoidBackward0*>(recording.node.get());
  if (node && node->self_.has_hooks()) {
    save_buffer(*node, x);
  }
}

}  // namespace

const std::map<std::string_view, NodeClass>& node_classes() {
#define EXT_NODE_CLASS(Name) \
  {#Name, {&typeid(Rerouted<aten::Name>), make<aten::Name>, is_instance<aten::Name>}},
  static const auto& classes =
      *new std::map<std::string_view, NodeClass>{EXT_FOR_EACH_ATEN_NODE(EXT_NODE_CLASS)};
  return classes;
}

bool is_running(const NodeClass& node) {
  return node.is_instance(torch::autograd::get_current_node().get());
}

void differentiate(const Route& route, const NodeClass* node, const dispatch::BoxedCall& boxed) {
  if (route.traits().graph == Graph::ScaledErf) {
    return differentiate_as_scaled_erf(boxed);
  }
  if (route.traits().graph == Graph::WithBuffer) {
    return differentiate_with_buffer(boxed);
  }
  dispatch::differentiate(boxed, [&](dispatch::ArgumentList& arguments) {
    if (!node) {
      return make_own_node_on_copies(route.overload, arguments);
    }
    // With a negative parameter, ATen's node for elu_ raises or is wrong.
    const auto result_suffices = route.overload.op->result_suffices;
    const bool saves_too_little =
        route.overload.form == Form::Inplace && result_suffices && !result_suffices(arguments);
    return (saves_too_little ? dispatch::make_own_node : node->make)(route.overload, arguments);
  });
}

}  // namespace ext::drop_in
