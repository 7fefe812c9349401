#include "ops/activations.h"

#include "call.h"

namespace ext::ops::activations {
namespace {

EluParameters elu_parameters(const Call& call, const Scalar& alpha, const Scalar& scale,
                             const Scalar& input_scale) {
  const EluParameters p{alpha.toDouble(), scale.toDouble(), input_scale.toDouble()};
  const double largest = call.dtype == at::kDouble ? Limits<double>::max() : Limits<float>::max();
  for (const double used : {p.scale, p.input_scale, p.alpha * p.scale, p.slope_below_zero()}) {
    TORCH_CHECK(!(abs(used) > largest), call.name(), ": alpha=", p.alpha, ", scale=", p.scale,
                " and input_scale=", p.input_scale, " overflow ", call.dtype);
  }
  if (isnan(p.slope_below_zero())) {
    return {NAN, NAN, NAN};
  }
  return p;
}

Tensor elu(const Call& call, const Tensor&, const Scalar& alpha, const Scalar& scale,
           const Scalar& input_scale) {
  const EluParameters p = elu_parameters(call, alpha, scale, input_scale);
  const bool plain = p.alpha == 1 && p.scale == 1 && p.input_scale == 1;
  return plain ? launch<Elu>(call) : launch<ScaledElu>(call, p);
}

Tensor elu_backward(const Call& call, const Tensor&, const Scalar& alpha, const Scalar& scale,
                    const Scalar& input_scale, bool is_result) {
  const EluParameters p = elu_parameters(call, alpha, scale, input_scale);
  if (!is_result) {
    return launch<EluBackward>(call, p);
  }
  TORCH_CHECK(!(p.alpha < 0 || p.scale < 0 || p.input_scale < 0), call.name(),
              ": with a negative alpha, scale or input_scale, the result does not tell which side "
              "of zero the input was on; pass the input, with is_result=False");
  return launch<EluBackwardFromResult>(call, p);
}

Tensor elu_derivative(const Partial& p) {
  const auto& a = p.arguments;
  return call_operator({"ext::elu_backward", ""},
                       {p.vector, a[1], a[2], a[3], p.self_is_result, a[0]});
}

bool elu_keeps_sign(Arguments arguments) {
  return std::ranges::all_of(arguments.slice(1), [](const c10::IValue& parameter) {
    const Scalar value = parameter.toScalar();
    return !value.isSymbolic() && value.toDouble() > 0;
  });
}

// Below zero, elu'' = input_scale * elu'. In terms of the result, elu' is linear with that slope.
Tensor elu_backward_derivative(const Partial& p) {
  const auto with_grad = [&](const Tensor& grad) {
    auto arguments = p.arguments.vec();
    arguments[0] = grad;
    return call_operator({"ext::elu_backward", ""}, std::move(arguments));
  };
  if (p.argument == 0) {
    return with_grad(p.vector);
  }
  const Tensor product = p.vector.mul(p.arguments[0].toTensor());
  const Tensor below_zero = p.arguments[4].toBool() ? product : with_grad(product);
  return below_zero.mul(p.arguments[3].toScalar()).masked_fill(p.arguments[5].toTensor().gt(0), 0);
}

}  // namespace

std::vector<Operator> rows() {
  install_kernels<Kernels>();
  return {
      {.schema = "elu(Tensor self, Scalar alpha=1, Scalar scale=1, Scalar input_scale=1)",
       .body = typed<elu>,
       .promotion = Promotion::Self,
       .derivative = elu_derivative,
       .has_inplace = true,
       .result_suffices = elu_keeps_sign},
      backward_row(
          "elu_backward(Tensor grad_output, Scalar alpha, Scalar scale, Scalar input_scale, "
          "bool is_result, Tensor self_or_result)",
          typed<elu_backward>, elu_backward_derivative),
  };
}

}  // namespace ext::ops::activations
