#include "ops/activations.h"

#include "ops/curvature.h"
#include "ops/rows.h"

namespace ext::ops::activations {
namespace {

bool is_tanh_form(const c10::IValue& approximate) {
  const auto name = approximate.toStringView();
  TORCH_CHECK(name == "none" || name == "tanh",
              "ext::gelu: approximate argument must be either none or tanh, not '", name, "'");
  return name == "tanh";
}

Tensor gelu(const Call& call) {
  return is_tanh_form(call.arguments.back()) ? launch<Unary<TanhGelu>::Value>(call)
                                             : launch<Unary<Gelu>::Value>(call);
}

Tensor gelu_backward(const Call& call) {
  return is_tanh_form(call.arguments.back()) ? launch<Unary<TanhGelu>::Backward>(call)
                                             : launch<Unary<Gelu>::Backward>(call);
}

template <template <typename> class Functor>
Tensor launch_softplus(const Call& call) {
  const double beta = (call.arguments.end() - 2)->toScalar().toDouble();
  const double threshold = call.arguments.back().toScalar().toDouble();
  const double largest = call.dtype == at::kDouble ? 1e300 : 1e35;
  TORCH_CHECK(!(abs(beta) > largest || abs(beta) < 1 / largest), call.name(),
              ": beta must be nonzero, and it and its reciprocal must fit ", call.dtype, ", not ",
              beta);
  return launch<Functor>(call, isnan(threshold) ? threshold : beta, threshold);
}

Tensor sigmoid_slope(const Tensor& x) {
  return slope_of("sigmoid_input", x);
}

// 1 - 2 sigma(x), without the cancellation.
Tensor sigmoid_imbalance(const Tensor& x) {
  return -value_of("tanh", x / 2);
}

Tensor sigmoid_curvature(const Tensor& x, Arguments) {
  return sigmoid_slope(x) * sigmoid_imbalance(x);
}

Tensor tanh_curvature(const Tensor& x, Arguments) {
  return -2 * value_of("tanh", x) * slope_of("tanh_input", x);
}

Tensor log_sigmoid_curvature(const Tensor& x, Arguments) {
  return -sigmoid_slope(x);
}

Tensor silu_curvature(const Tensor& x, Arguments) {
  return sigmoid_slope(x) * (2 + finite(x) * sigmoid_imbalance(x));
}

Tensor mish_curvature(const Tensor& x, Arguments) {
  const Tensor softplus = -value_of("log_sigmoid", -x);
  const Tensor sigma = value_of("sigmoid", x);
  const Tensor bend = value_of("sigmoid", -x) - 2 * sigma * value_of("tanh", softplus);
  return sigma * slope_of("tanh_input", softplus) * (2 + finite(x) * bend);
}

Tensor gelu_curvature(const Tensor& input, Arguments parameters) {
  const Tensor x = input.clamp(-100, 100);
  if (!is_tanh_form(parameters[0])) {
    return slope_of("ndtr", x) * (2 - x * x);
  }
  const Tensor t = x * series(x * x, {TanhGelu::kLinear, TanhGelu::kCubic});
  const Tensor rate = series(x * x, {TanhGelu::kLinear, 3 * TanhGelu::kCubic});
  return sigmoid_slope(t) *
         (2 * rate + x * (rate * rate * sigmoid_imbalance(t) + 6 * TanhGelu::kCubic * x));
}

Tensor softplus_curvature(const Tensor& x, Arguments parameters) {
  const Tensor t = x * parameters[0].toScalar();
  return (sigmoid_slope(t) * parameters[0].toScalar()).masked_fill(t > parameters[1].toScalar(), 0);
}

}  // namespace

Rows rows() {
  install_kernels<Kernels>();
  using enum Promotion;
  const std::string approximate = ", *, str approximate='none'";
  return join({
      unary<Sigmoid>({.name = "sigmoid",
                      .curvature = sigmoid_curvature,
                      .has_inplace = true,
                      .backward = "sigmoid_input_backward"}),
      unary<Tanh>({.name = "tanh",
                   .curvature = tanh_curvature,
                   .has_inplace = true,
                   .backward = "tanh_input_backward"}),
      unary<LogSigmoid>({.name = "log_sigmoid",
                         .curvature = log_sigmoid_curvature,
                         .promotion = Self,
                         .backward = "log_sigmoid_input_backward",
                         .contiguous = Contiguous::OnCpu}),
      unary<Silu>({"silu", silu_curvature, Self, kInplace}),
      unary<Mish>({"mish", mish_curvature, Self, kInplace}),
      unary_rows({"gelu", gelu_curvature, Self, kInplace, approximate, approximate}, gelu,
                 gelu_backward),
      unary_rows({.name = "softplus",
                  .curvature = softplus_curvature,
                  .promotion = Self,
                  .parameters = ", Scalar beta=1, Scalar threshold=20",
                  .backward_parameters = ", Scalar beta, Scalar threshold"},
                 launch_softplus<Softplus>, launch_softplus<SoftplusBackward>),
  });
}

}  // namespace ext::ops::activations
