#include "ops/elus/kernels.h"

#include "exec/unary.h"

namespace ext::ops::elus {
namespace {

constinit Handle<Tensor, Scalar, Scalar, Scalar, bool, Tensor> elu_backward;
constinit Handle<Tensor, Tensor, Tensor, int64_t, Scalar, Scalar, Scalar, bool> elu_double_backward;

EluParameters elu_parameters(const Call& call, const Scalar& alpha, const Scalar& scale,
                             const Scalar& input_scale) {
  const EluParameters p{alpha.toDouble(), scale.toDouble(), input_scale.toDouble()};
  const double largest = call.dtype == at::kDouble ? Limits<double>::max() : Limits<float>::max();
  for (const double used : {p.scale, p.input_scale, p.alpha * p.scale, p.slope_below_zero()}) {
    EXT_CHECK(!(abs(used) > largest), call.name(), ": alpha=", p.alpha, ", scale=", p.scale,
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

Tensor elu_backward_body(const Call& call, const Tensor&, const Scalar& alpha, const Scalar& scale,
                         const Scalar& input_scale, bool is_result) {
  const EluParameters p = elu_parameters(call, alpha, scale, input_scale);
  if (!is_result) {
    return launch<EluBackward>(call, p);
  }
  EXT_CHECK(!(p.alpha < 0 || p.scale < 0 || p.input_scale < 0), call.name(),
            ": with a negative alpha, scale or input_scale, the result does not tell which side "
            "of zero the input was on; pass the input, with is_result=False");
  return launch<EluBackwardFromResult>(call, p);
}

Tensor derivative_with(const Partial& p, const Scalar& alpha, const Scalar& scale,
                       const Scalar& input_scale) {
  return elu_backward(p.vector, alpha, scale, input_scale, p.self_is_result,
                      p.arguments[0].toTensor());
}

Tensor elu_derivative(const Partial& p) {
  return derivative_with(p, p.arguments[1].toScalar(), p.arguments[2].toScalar(),
                         p.arguments[3].toScalar());
}

Tensor celu(const Call& call, const Tensor& self, const Scalar& alpha) {
  EXT_CHECK(alpha.toDouble() != 0, call.name(), ": ZeroDivisionError: alpha cannot be 0 for CELU");
  return elu(call, self, alpha, 1, 1 / alpha.toDouble());
}

Tensor celu_derivative(const Partial& p) {
  const Scalar alpha = p.arguments[1].toScalar();
  const c10::SymFloat divisor = alpha.isSymFloat() ? alpha.toSymFloat() : alpha.toDouble();
  return derivative_with(p, alpha, 1, c10::SymFloat(1) / divisor);
}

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

// Below zero, each derivative is input_scale times the one before. In terms of the result, the
// first is linear with that slope.
Tensor elu_double_backward_body(const Call& call, const Tensor&, const Tensor&, const Tensor&,
                                int64_t, const Scalar& alpha, const Scalar& scale,
                                const Scalar& input_scale, bool is_result) {
  const EluParameters p = elu_parameters(call, alpha, scale, input_scale);
  const int order = derivative_order(call, Limits<int>::max());
  if (is_result) {
    return launch<EluDoubleBackward>(call, order == 2 ? p.input_scale : 0, 0);
  }
  return launch<EluDoubleBackward>(call, p.alpha * p.scale * std::pow(p.input_scale, order),
                                   p.input_scale);
}

Tensor elu_backward_derivative(const Partial& p) {
  const Arguments a = p.arguments;
  return p.argument == 0
             ? with_gradient(elu_backward, p)
             : elu_double_backward(p.vector, a[0].toTensor(), a[5].toTensor(), 2, a[1].toScalar(),
                                   a[2].toScalar(), a[3].toScalar(), a[4].toBool());
}

// ATen's selu is a call of its elu with these, and its derivative one of elu_backward.
bool has_selus_parameters(Arguments arguments) {
  const auto holds = [&](size_t i, double value) {
    const c10::IValue& a = arguments[i];
    return a.isDouble() ? a.toDouble() == value : a.isInt() && a.toInt() == value;
  };
  return holds(1, kSeluAlpha) && holds(2, kSeluScale) && holds(3, 1);
}

Operator activation(std::string schema, Body body, Derivative derivative, Counterpart aten) {
  return {.schema = std::move(schema),
          .body = body,
          .promotion = Promotion::Self,
          .derivative = derivative,
          .result_suffices = elu_keeps_sign,
          .has_inplace = true,
          .aten = aten};
}

}  // namespace

Definitions define() {
  Operator backward = backward_operator(
      {"elu_backward(Tensor grad_output, Scalar alpha, Scalar scale, Scalar input_scale, "
       "bool is_result, Tensor self_or_result)",
       "elu", unboxed<elu_backward_body>, elu_backward_derivative, &elu_backward});
  backward.aten.special_case = {"selu", has_selus_parameters};
  return {stubs_of<Kernels>(),
          {
              activation("elu(Tensor self, Scalar alpha=1, Scalar scale=1, Scalar input_scale=1)",
                         unboxed<elu>, elu_derivative,
                         {.node = "EluBackward0",
                          .inplace_node = "EluBackward1",
                          .special_case = backward.aten.special_case}),
              activation("celu(Tensor self, Scalar alpha=1.0)", unboxed<celu>, celu_derivative,
                         {.node = "CeluBackward0", .inplace_node = "CeluBackward1"}),
              activation("selu(Tensor self)", unboxed<selu>, selu_derivative, {.forwards = true}),
              backward,
              double_backward_operator(
                  "elu", ", Scalar alpha, Scalar scale, Scalar input_scale, bool is_result",
                  unboxed<elu_double_backward_body>, &elu_double_backward),
          }};
}

}  // namespace ext::ops::elus
