// A loss is a composite: a pointwise operator for its terms, then ATen's product with the weight
// and its sum. The terms take the target first, as the cross-entropy H(y, p) does.
#include "ops/losses/kernels.h"

#include <ATen/ExpandUtils.h>
#include <ATen/TensorOperators.h>
#include <ATen/core/Reduction.h>
#include <ATen/native/Resize.h>
#include <ATen/ops/empty_like.h>

#include "exec/multivariate.h"
#include "exec/unary.h"
#include "ops/activations/kernels.h"

namespace ext::ops::losses {
namespace {

using OptionalTensor = std::optional<Tensor>;

constinit Handle<Tensor, Tensor, bool> cross_entropy;
constinit Handle<Tensor, Tensor, Tensor, c10::SymInt, int64_t> cross_entropy_backward;
constinit Handle<Tensor, OptionalTensor, Tensor> logistic_loss;
constinit Handle<Tensor, Tensor, OptionalTensor, Tensor> logistic_loss_backward;

OptionalTensor optional_tensor(const c10::IValue& argument) {
  return is_tensor(argument) ? OptionalTensor(argument.toTensor()) : std::nullopt;
}

// 1 - p. That spelling fills a tensor with ones, and the shards of a partial sum would add them up.
Tensor complement(const Tensor& p) {
  return p.neg().add(1);
}

// The terms and their derivatives.

bool are_probabilities(const Tensor& tensor) {
  return ((tensor >= 0) & (tensor <= 1)).all().item<bool>();
}

Tensor cross_entropy_terms(const Call& call) {
  if (!call.arguments.back().toBool()) {
    return launch<CrossEntropy>(call, nullptr);
  }
  Call aside = call;  // a refusal must find `out` untouched
  aside.destinations.clear();
  std::atomic<bool> is_outside = false;
  const Tensor terms = launch<CrossEntropy>(aside, &is_outside);
  EXT_CHECK(!is_outside, "all elements of ", are_probabilities(call.inputs[1]) ? "target" : "input",
            " should be between 0 and 1");
  return call.destinations.empty() ? terms : launch<CrossEntropy>(call, nullptr);
}

// The divisor is that of a mean, which then takes no operator of its own.
Tensor cross_entropy_terms_backward(const Call& call) {
  const double scale = 1.0 / call.arguments[3].toInt();
  return is_first_argument(call) ? launch<CrossEntropyTargetBackward>(call, scale)
                                 : launch<CrossEntropyBackward>(call, scale);
}

Tensor cross_entropy_slope(const Partial& p) {
  return cross_entropy_backward(p.vector, p.arguments[0].toTensor(), p.arguments[1].toTensor(), 1,
                                p.argument);
}

// With v = p (1 - p), it is -1 / v in y and p, and ((p - y)^2 + y (1 - y)) / v^2 in p twice.
Tensor cross_entropy_curvature(const Partial& request) {
  if (request.argument == 0) {
    return with_gradient(cross_entropy_backward, request);
  }
  const int64_t order_in_p = request.arguments[4].toInt() + (request.argument == 2);
  if (order_in_p == 0) {
    return {};
  }
  const auto operand = [&](size_t i) { return at_least_float(request.arguments[i].toTensor()); };
  const Tensor grad = product_of_gradients(at_least_float(request.vector), operand(0)) /
                      Scalar(request.arguments[3].toSymInt());
  const Tensor y = operand(1), p = operand(2);
  const Tensor variance = (p * complement(p)).clamp_min(math::kLeastVariance);
  if (order_in_p == 1) {
    return product_of_gradients(grad, -variance.reciprocal());
  }
  return product_of_gradients(grad, ((p - y).square() + y * complement(y)) / variance / variance);
}

// The loss is -(1 - y) log(sigma(-x)) - w y log(sigma(x)), with w = 1 if there is no pos_weight.
struct LogisticOperands {
  static constexpr size_t kTarget = 0, kPosWeight = 1, kLogit = 2;

  Tensor y;
  OptionalTensor w;
  Tensor x;

  explicit LogisticOperands(Arguments arguments)
      : y(arguments[kTarget].toTensor()),
        w(optional_tensor(arguments[kPosWeight])),
        x(arguments[kLogit].toTensor()) {}

  // x in the precision of the call, for the formulas that are made of other operators.
  Tensor wide_logit() const {
    const ScalarType common = c10::promoteTypes(x.scalar_type(), y.scalar_type());
    return x.to(c10::promoteTypes(common, at::kFloat));
  }
};

// Every product is one of gradients, so that a zero masks an infinity at the next order too.
Tensor logistic_loss_slope(const Partial& p) {
  const auto& times = product_of_gradients;
  const LogisticOperands operands(p.arguments);
  const auto& [y, w, x] = operands;
  if (p.argument == LogisticOperands::kLogit) {
    return logistic_loss_backward(p.vector, y, w, x);
  }
  if (!w) {
    return times(p.vector, -x);
  }
  const auto& log_sigmoid = handles_of<activations::LogSigmoid>.value;
  const Tensor logit = operands.wide_logit();
  const Tensor log_p = log_sigmoid(logit);
  return times(p.vector, p.argument == LogisticOperands::kTarget
                             ? log_sigmoid(-logit) - times(log_p, *w)
                             : -times(log_p, y));
}

Tensor logistic_loss_curvature(const Partial& p) {
  if (p.argument == 0) {
    return with_gradient(logistic_loss_backward, p);
  }
  const auto& times = product_of_gradients;
  const auto& sigmoid = handles_of<activations::Sigmoid>;
  const LogisticOperands operands(p.arguments.slice(1));
  const Tensor x = operands.wide_logit(), y = at_least_float(operands.y);
  const OptionalTensor& w = operands.w;
  const Tensor grad = times(at_least_float(p.vector), p.arguments[0].toTensor());
  switch (p.argument - 1) {
    case LogisticOperands::kTarget:
      return w ? -times(grad, sigmoid.value(x) + times(sigmoid.value(-x), *w)) : -grad;
    case LogisticOperands::kPosWeight:
      return -times(grad, times(sigmoid.value(-x), y));
    default:
      return sigmoid.backward(w ? times(grad, complement(y) + times(y, *w)) : grad, x);
  }
}

Operators terms() {
  const auto is_weighted = [](const Call& call) { return is_tensor(*(call.arguments.end() - 2)); };
  return {
      {.schema = "binary_cross_entropy_terms(Tensor target, Tensor self, bool checks_range)",
       .body = cross_entropy_terms,
       .promotion = Promotion::Common,
       .derivative = cross_entropy_slope,
       .handle = &cross_entropy},
      backward_operator({"binary_cross_entropy_terms_backward(Tensor grad_output, Tensor target, "
                         "Tensor self, SymInt divisor, int argument)",
                         "binary_cross_entropy_terms", cross_entropy_terms_backward,
                         cross_entropy_curvature, &cross_entropy_backward}),
      {.schema = "logistic_loss_terms(Tensor target, Tensor? pos_weight, Tensor self)",
       .body =
           [=](const Call& call) {
             return is_weighted(call) ? launch<WeightedLogisticLoss>(call)
                                      : launch<LogisticLoss>(call);
           },
       .promotion = Promotion::Common,
       .derivative = logistic_loss_slope,
       .handle = &logistic_loss},
      backward_operator({"logistic_loss_terms_backward(Tensor grad_output, Tensor target, "
                         "Tensor? pos_weight, Tensor self)",
                         "logistic_loss_terms",
                         [=](const Call& call) {
                           return is_weighted(call) ? launch<WeightedLogisticLossBackward>(call)
                                                    : launch<LogisticLossBackward>(call);
                         },
                         logistic_loss_curvature, &logistic_loss_backward}),
  };
}

// The losses.

// The checks that come before any work. `model` has the shape and dtype of the terms.
void check_loss(const Call& call, const Tensor& model) {
  const auto& declared = call.overload.schema.arguments();
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (is_tensor(call.arguments[i])) {
      const Tensor& tensor = call.arguments[i].toTensor();
      const std::string& name = declared[i].name();
      EXT_CHECK(at::is_expandable_to(tensor.sym_sizes(), model.sym_sizes()), call.name(), ": ",
                name, " of shape ", tensor.sym_sizes(), " doesn't broadcast to ",
                model.sym_sizes());
      const bool is_weight = declared[i].type()->kind() == c10::TypeKind::OptionalType;
      EXT_CHECK_SUPPORTED(is_weight ? !tensor.is_complex() : tensor.is_floating_point(),
                          call.name(), " does not support ", name, " of dtype ",
                          tensor.scalar_type());
    }
  }
  const int64_t reduction = call.arguments.back().toInt();
  EXT_CHECK(0 <= reduction && reduction < at::Reduction::END, call.name(),
            ": reduction must be 0 (none), 1 (mean) or 2 (sum), not ", reduction);
  for (const Tensor& out : call.destinations) {
    check_destination_dtype(call.overload, 0, model.scalar_type(), out.scalar_type());
    EXT_CHECK(out.device() == model.device(), call.name(), ": expected out on ", model.device(),
              ", but found it on ", out.device());
    const bool is_recorded =
        out.requires_grad() || std::ranges::any_of(call.inputs, &Tensor::requires_grad);
    EXT_CHECK(!(is_recorded && at::GradMode::is_enabled()), call.name(),
              ": functions with out=... arguments don't support automatic differentiation, but one "
              "of the arguments requires grad.");
  }
}

void check_same_dtype(const Call& call, const Tensor& tensor, const Tensor& self) {
  EXT_CHECK(tensor.scalar_type() == self.scalar_type(), call.name(), ": Found dtype ",
            tensor.scalar_type(), " but expected ", self.scalar_type());
}

// With the strides of empty_like(model). It seldom takes a copy.
Tensor laid_out_like(const Tensor& result, const Tensor& model) {
  if (result.dim() < 2 || result.sym_strides() == model.sym_strides()) {
    return result;
  }
  const Tensor dense = at::empty_like(model);
  return result.sym_strides() == dense.sym_strides()
             ? result
             : result.new_empty_strided_symint(dense.sym_sizes(), dense.sym_strides())
                   .copy_(result);
}

// Rounds the result to the model's dtype, and puts it in `out` if there is one.
Tensor deliver(const Call& call, const Tensor& unrounded, const Tensor& model) {
  const Tensor result = laid_out_like(
      unrounded.dtype() == model.dtype() ? unrounded : unrounded.to(model.scalar_type()), model);
  if (call.destinations.empty()) {
    return result;
  }
  const Tensor& out = call.destinations[0];
  if (out.sym_sizes() == model.sym_sizes() && result.dim() < model.dim()) {
    out.resize_({});  // ATen wants room for the terms, so that is no cause for a warning
  }
  at::native::resize_output_symint(out, result.sym_sizes());
  return out.copy_(result);
}

// The weighted terms, reduced. `terms_of` passes its operands through the cast that it is given.
template <typename Terms>
Tensor loss(const Call& call, const Tensor& model, Terms terms_of) {
  check_loss(call, model);
  if (call.is_dry_run) {
    return {};
  }
  const OptionalTensor weight = optional_tensor(call.arguments[2]);
  const int64_t reduction = call.arguments.back().toInt();
  const bool is_one_step = !weight && reduction == at::Reduction::None;
  Tensor result = terms_of([&](const Tensor& t) { return is_one_step ? t : at_least_float(t); });
  if (weight) {
    result = result * *weight;
  }
  if (reduction == at::Reduction::Sum) {
    result = result.sum();
  } else if (reduction == at::Reduction::Mean) {
    // The gradient of mean() is written out in full, which costs a CPU more than a GPU's launch.
    result = result.is_cpu() ? result.sum() / Scalar(result.sym_numel()) : result.mean();
  }
  return deliver(call, result, model);
}

Tensor binary_cross_entropy(const Call& call) {
  const Tensor &self = call.inputs[0], &target = call.inputs[1];
  check_same_dtype(call, target, self);
  return loss(call, self, [&](auto cast) { return cross_entropy(cast(target), cast(self), true); });
}

// As in ATen, the result has the target's dtype.
Tensor binary_cross_entropy_with_logits(const Call& call) {
  const Tensor &self = call.inputs[0], &target = call.inputs[1];
  return loss(call, target, [&](auto cast) {
    return logistic_loss(cast(target), optional_tensor(call.arguments[3]), cast(self));
  });
}

Tensor binary_cross_entropy_backward(const Call& call) {
  const Tensor &self = call.inputs[1], &target = call.inputs[2];
  Tensor grad = call.inputs[0];
  check_same_dtype(call, grad, self);
  check_same_dtype(call, target, self);
  check_loss(call, self);
  if (call.is_dry_run) {
    return {};
  }
  if (const OptionalTensor weight = optional_tensor(call.arguments[3])) {
    grad = at_least_float(grad) * at_least_float(*weight);
  }
  const bool is_mean = call.arguments.back().toInt() == at::Reduction::Mean;
  const c10::SymInt divisor = is_mean ? self.sym_numel() : 1;
  return deliver(call, cross_entropy_backward(grad, target, self, divisor, 1), self);
}

// ATen squeezes its operands before it broadcasts them. On a GPU, its 16-bit kernels need no copies
// in float32.
bool has_plain_operands(const Call& call) {
  const bool is_backward = !call.overload.op->derivative_of.empty();
  const Tensor& self = call.inputs[is_backward];
  const auto fits = [&](const Tensor& t) { return t.sizes() == self.sizes() || t.dim() == 0; };
  return call.inputs[is_backward + 1].sizes() == self.sizes() && fits(call.inputs[0]) &&
         std::ranges::all_of(call.destinations,
                             [&](const Tensor& out) { return fits(out) || out.numel() == 0; }) &&
         (self.is_cpu() || !c10::isReducedFloatingType(self.scalar_type()));
}

// ATen's node for the first calls the second, and Inductor fuses each with its reduction.
Operator loss_operator(std::string schema, Body body) {
  return {.schema = std::move(schema),
          .kind = Kind::Composite,
          .body = std::move(body),
          .promotion = Promotion::Self,
          .aten = {
              .graph = Graph::AtensDerivative, .in_eager_only = true, .takes = has_plain_operands}};
}

}  // namespace

Definitions define() {
  Operator forward = loss_operator(
      "binary_cross_entropy(Tensor self, Tensor target, Tensor? weight=None, int reduction=1)",
      binary_cross_entropy);
  forward.aten.autocast = Autocast::RefusedOnCuda;
  Operator backward = loss_operator(
      "binary_cross_entropy_backward(Tensor grad_output, Tensor self, Tensor target, "
      "Tensor? weight=None, int reduction=1)",
      binary_cross_entropy_backward);
  backward.outputs = {"grad_input"};
  backward.out_overload = "grad_input";
  backward.derivative_of = "binary_cross_entropy";
  const Operator with_logits = loss_operator(
      "binary_cross_entropy_with_logits(Tensor self, Tensor target, Tensor? weight=None, "
      "Tensor? pos_weight=None, int reduction=1)",
      binary_cross_entropy_with_logits);
  return {stubs_of<Kernels>(), join({terms(), {forward, backward, with_logits}})};
}

}  // namespace ext::ops::losses
