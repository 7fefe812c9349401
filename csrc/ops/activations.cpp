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

}  // namespace

std::vector<Operator> rows() {
  install_kernels<Kernels>();
  return {
      {.schema = "elu(Tensor self, Scalar alpha=1, Scalar scale=1, Scalar input_scale=1)",
       .body = typed<elu>,
       .promotion = Promotion::Self,
       .has_inplace = true},
      {.schema = "elu_backward(Tensor grad_output, Scalar alpha, Scalar scale, Scalar input_scale, "
                 "bool is_result, Tensor self_or_result)",
       .body = typed<elu_backward>,
       .promotion = Promotion::Common,
       .out_overload = "grad_input",
       .out_argument = "grad_input"},
  };
}

}  // namespace ext::ops::activations
