#include "drop_in/nodes.h"

#include <torch/csrc/autograd/functions/utils.h>
#include <torch/csrc/autograd/generated/Functions.h>

#include <numbers>

#include "compat.h"
#include "drop_in/eligibility.h"

namespace ext::drop_in {
namespace {

namespace aten = torch::autograd::generated;
using keys::Recording;
using keys::variable_list;

// Whether a backward pass should run ATen's formula.
bool takes_atens_formula(const AtenNode& kind, const keys::Node& node, const Tensor& grad) {
  if (!grad.defined() || (kind.is_incomplete && node.task_should_compute_output(0))) {
    return false;
  }
  const bool is_sparse = grad.layout() != at::kStrided;
  return is_observed() || (!is_sparse && !is_ordinary(grad)) ||
         (kind.higher_orders == HigherOrders::Atens && at::GradMode::is_enabled());
}

variable_list apply_ours(const keys::Backward& backward, HigherOrders policy, const Tensor& grad) {
  if (policy == HigherOrders::Ours || !at::GradMode::is_enabled() || !grad.defined()) {
    return backward.apply(grad);
  }
  const auto copy = +[](const Tensor& tensor) { return tensor.clone(); };
  const auto constant = +[](const Tensor& tensor) { return tensor.detach().clone(); };
  return backward.apply(grad.clone(), policy == HigherOrders::OursOnCopies ? copy : constant);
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
  const Tensor buffer =
      x.is_cpu() ? call_operator({"ext::exp_", ""}, {input.copysign(-1)}) : input.new_empty(0);
  node.buffer_ = {buffer, /*is_output=*/true};
}

template <typename Base>
class Rerouted final : public Base {
 public:
  // A generated node has a member for each argument that its formula uses, under that name.
  Rerouted(const AtenNode& kind, const Overload& overload, Arguments arguments)
      : backward(*this, overload, arguments),
        kind_(kind),
        layout_(kind.follows, std::ranges::find_if(arguments, is_tensor)->toTensor()) {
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
    EXT_KEEP(max) EXT_KEEP(min) EXT_KEEP(other) EXT_KEEP(self)
#undef EXT_COPY
#undef EXT_KEEP
    if constexpr (requires { this->result_; }) {
      backward.keep_result(this->result_);
    }
    // clang-format on
  }

  variable_list apply(variable_list&& grads) override {
    if (takes_atens_formula(kind_, *this, grads[0])) {
      if constexpr (requires { this->buffer_; }) {
        const std::lock_guard lock(this->mutex_);
        if (!this->self_.has_hooks()) {
          save_buffer(*this, this->self_.unpack());
        }
      }
      return Base::apply(std::move(grads));
    }
    const std::lock_guard lock(this->mutex_);
    variable_list results = apply_ours(backward, kind_.higher_orders, grads[0]);
    for (Tensor& result : results) {
      result = layout_.conform(result, grads[0]);
    }
    return results;
  }

  void compiled_args(keys::CompiledNodeArgs& args) const override { backward.compiled_args(args); }

  variable_list apply_with_saved(const variable_list& grads,
                                 keys::SwapSavedVariables& swap) override {
    return backward.apply_with_saved(grads, swap);
  }

  keys::Backward backward;

 private:
  const AtenNode& kind_;
  GradientLayout layout_;
};

template <typename Base>
Recording make(const AtenNode& kind, const Overload& overload, Arguments arguments) {
  const auto node = compat::make_node<Rerouted<Base>>(kind, overload, arguments);
  return {node, &node->backward};
}

// Where ATen saves nothing, a program may overwrite the inputs, so the node gets copies.
Recording make_own_node_on_copies(const Overload& overload, keys::ArgumentList& arguments) {
  const Recording recording = keys::make_own_node(overload, arguments);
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

}  // namespace

const std::map<std::string, AtenNode>& aten_nodes() {
  using enum HigherOrders;
  using enum Follows;
  constexpr bool kIncomplete = true;
#define EXT_NODE(Name, ...)                                               \
  AtenNode {                                                              \
    {__VA_ARGS__}, #Name, &typeid(Rerouted<aten::Name>), make<aten::Name> \
  }
  static const auto& nodes = *new std::map<std::string, AtenNode>{
      {"celu", EXT_NODE(CeluBackward0)},
      {"celu_", EXT_NODE(CeluBackward1)},
      {"clamp", EXT_NODE(ClampBackward1, Atens, Input)},
      {"clamp.Tensor", EXT_NODE(ClampBackward0, OursOnConstants, Input)},
      {"clamp_max", EXT_NODE(ClampMaxBackward0, Atens, Input)},
      {"clamp_max.Tensor", EXT_NODE(ClampMaxBackward1, Atens, Input)},
      {"clamp_min", EXT_NODE(ClampMinBackward0, Atens, Input)},
      {"clamp_min.Tensor", EXT_NODE(ClampMinBackward1, Atens, Input)},
      {"digamma", EXT_NODE(DigammaBackward0)},
      {"elu", EXT_NODE(EluBackward0)},
      {"elu_", EXT_NODE(EluBackward1)},
      {"erf", EXT_NODE(ErfBackward0, Ours, Input)},
      {"erfc", EXT_NODE(ErfcBackward0, Ours, Input)},
      {"erfinv", EXT_NODE(ErfinvBackward0, Ours, Input)},
      {"gelu", EXT_NODE(GeluBackward0)},
      {"hardtanh", EXT_NODE(HardtanhBackward0, Atens)},
      {"i0", EXT_NODE(I0Backward0)},
      {"igamma", EXT_NODE(IgammaBackward0, OursOnCopies, Gradient, kIncomplete)},
      {"igammac", EXT_NODE(IgammacBackward0, OursOnCopies, DenseGradient, kIncomplete)},
      {"lgamma", EXT_NODE(LgammaBackward0)},
      {"log_sigmoid", EXT_NODE(LogSigmoidBackward0, Ours, DenseGradient)},
      {"logaddexp", EXT_NODE(LogaddexpBackward0, OursOnCopies)},
      {"logit", EXT_NODE(LogitBackward0, Ours, InputIfRecorded)},
      {"mish", EXT_NODE(MishBackward0)},
      {"mvlgamma", EXT_NODE(MvlgammaBackward0, OursOnCopies, DenseGradient)},
      {"polygamma", EXT_NODE(PolygammaBackward0)},
      {"polygamma_", EXT_NODE(PolygammaBackward1)},
      {"silu", EXT_NODE(SiluBackward0)},
      {"sinc", EXT_NODE(SincBackward0, Ours, Input)},
      {"softplus", EXT_NODE(SoftplusBackward0)},
      {"special_entr", EXT_NODE(SpecialEntrBackward0)},
      {"special_erfcx", EXT_NODE(SpecialErfcxBackward0, Ours, Input)},
      {"special_i0e", EXT_NODE(SpecialI0EBackward0)},
      {"special_i1", EXT_NODE(SpecialI1Backward0)},
      {"special_i1e", EXT_NODE(SpecialI1EBackward0)},
      {"special_log_ndtr", EXT_NODE(SpecialLogNdtrBackward0, OursOnCopies, DenseGradient)},
      {"special_ndtri", EXT_NODE(SpecialNdtriBackward0, OursOnCopies, DenseGradient)},
      {"special_zeta", EXT_NODE(SpecialZetaBackward0, OursOnCopies, Gradient, kIncomplete)},
      {"special_zeta.self_scalar", EXT_NODE(SpecialZetaBackward1, OursOnCopies, DenseGradient)},
  };
#undef EXT_NODE
  return nodes;
}

const AtenNode* aten_node_of(const Route& route) {
  const auto& [qualified, overload] = route.aten.operator_name();
  const std::string name = qualified.substr(std::strlen("aten::"));
  const std::string functional = name.substr(0, name.size() - name.ends_with('_'));
  for (const std::string& candidate : {name, functional}) {
    const auto found = aten_nodes().find(candidate + (overload.empty() ? "" : "." + overload));
    if (found != aten_nodes().end()) {
      return &found->second;
    }
  }
  return nullptr;
}

void differentiate(const Route& route, const AtenNode* node, const keys::Invocation& call) {
  keys::differentiate(call, [&](keys::ArgumentList& arguments) {
    if (!node) {
      return make_own_node_on_copies(route.overload, arguments);
    }
    // With a negative parameter, ATen's node for elu_ raises or is wrong.
    const auto result_suffices = route.overload.row->result_suffices;
    const bool saves_too_little =
        route.overload.form == Form::Inplace && result_suffices && !result_suffices(arguments);
    return saves_too_little ? keys::make_own_node(route.overload, arguments)
                            : node->make(*node, route.overload, arguments);
  });
}

// The nodes of (1 + erf(x / sqrt(2))) / 2, around our value.
void differentiate_ndtr(const keys::Invocation& call) {
  static const Route& erf = *std::ranges::find(
      routes(), "aten::erf", [](const Route& route) { return route.aten.operator_name().name; });
  const bool recorded = keys::is_recorded(call);
  const Tensor x = call.begin()->toTensor();
  keys::differentiate(call, [](Arguments) { return Recording(); });
  if (recorded) {
    const Tensor& result = call.stack.back().toTensor();
    const c10::IValue scaled = x.mul(std::numbers::sqrt2 / 2);
    const AtenNode& kind = *aten_node_of(erf);
    const auto [node, backward] = kind.make(kind, erf.overload, scaled);
    backward->save_inputs(scaled);
    torch::autograd::set_history(result, node);

    append_node<aten::AddBackward1>(result);
    append_node<aten::MulBackward1>(result)->other = 0.5;
  }
}

void differentiate_log_sigmoid(const keys::Invocation& call) {
  static const AtenNode& kind = aten_nodes().at("log_sigmoid");
  const Tensor x = call.begin()->toTensor();
  Recording recording;
  keys::differentiate(call, [&](Arguments arguments) {
    return recording = kind.make(kind, call.overload, arguments);
  });
  auto* const node = static_cast<aten::LogSigmoidBackward0*>(recording.node.get());
  if (node && node->self_.has_hooks()) {
    save_buffer(*node, x);
  }
}

bool is_in_digamma_formula() {
  return dynamic_cast<aten::DigammaBackward0*>(torch::autograd::get_current_node().get());
}

}  // namespace ext::drop_in
