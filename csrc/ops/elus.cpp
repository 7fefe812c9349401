#include "ops/elus.h"

#include "ops/rows.h"

namespace ext::ops::elus {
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

Tensor derivative_with(const Partial& p, const Scalar& alpha, const Scalar& scale,
                       const Scalar& input_scale) {
  return call_operator({"ext::elu_backward", ""},
                       {p.vector, alpha, scale, input_scale, p.self_is_result, p.arguments[0]});
}

Tensor elu_derivative(const Partial& p) {
  return derivative_with(p, p.arguments[1].toScalar(), p.arguments[2].toScalar(),
                         p.arguments[3].toScalar());
}

Tensor celu(const Call& call, const Tensor& self, const Scalar& alpha) {
  TORCH_CHECK(alpha.toDouble() != 0, call.name(),
              ": ZeroDivisionError: alpha cannot be 0 for CELU");
  return elu(call, self, alpha, 1, 1 / alpha.toDouble());
}

Tensor celu_derivative(const Partial& p) {
  const Scalar alpha = p.arguments[1].toScalar();
  const c10::SymFloat divisor = alpha.isSymFloat() ? alpha.toSymFloat() : alpha.toDouble();
  return derivative_with(p, alpha, 1, c10::SymFloat(1) / divisor);
}

// The fixed point of Klambauer and others, 2017.
constexpr double kSeluAlpha = 1.6732632423543772;
constexpr double kSeluScale = 1.0507009873554805;

Tensor selu(const Call& call, const Tensor& self) {
  return elu(call, self, kSeluAlpha, kSeluScale, 1);
}

Tensor selu_derivative(const Partial& p) {
  return derivative_with(p, kSeluAlpha, kSeluScale, 1);
}

bool elu_keeps_sign(Arguments arguments) {
  return std::ranges::all_of(arguments.slice(1), [](const c10::IValue& parameter) {
    const Scalar value = parameter.toScalar();
    return !value.isSymbolic() && value.toDouble() > 0;
  });
}

// Below zero, elu'' = input_scale * elu'. In terms of the result, elu' is linear with that slope.
Tensor elu_backward_derivative(const Partial& p) {
  const c10::OperatorName backward{"ext::elu_backward", ""};
  if (p.argument == 0) {
    return with_gradient(backward, p);
  }
  const Tensor product = p.vector.mul(p.arguments[0].toTensor());
  const Tensor below_zero =
      p.arguments[4].toBool() ? product : with_gradient(backward, {product, p.arguments, 0, false});
  return below_zero.mul(p.arguments[3].toScalar()).masked_fill(p.arguments[5].toTensor().gt(0), 0);
}

Operator row(std::string schema, Body body, Derivative derivative) {
  return {.schema = std::move(schema),
          .body = body,
          .promotion = Promotion::Self,
          .derivative = derivative,
          .has_inplace = true,
          .result_suffices = elu_keeps_sign};
}

}  // namespace

std::vector<Operator> rows() {
  install_kernels<Kernels>();
  return {
      row("elu(Tensor self, Scalar alpha=1, Scalar scale=1, Scalar input_scale=1)", typed<elu>,
          elu_derivative),
      row("celu(Tensor self, Scalar alpha=1.0)", typed<celu>, celu_derivative),
      row("selu(Tensor self)", typed<selu>, selu_derivative),
      backward_row(
          "elu_backward(Tensor grad_output, Scalar alpha, Scalar scale, Scalar input_scale, "
          "bool is_result, Tensor self_or_result)",
          typed<elu_backward>, elu_backward_derivative),
  };
}

}  // namespace ext::ops::elus
