#include "ops/activations/kernels.h"

#include "ops/rows.h"

namespace ext::ops::activations {
namespace {

bool is_tanh_form(const c10::IValue& approximate) {
  const auto name = approximate.toStringView();
  EXT_CHECK(name == "none" || name == "tanh",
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

Tensor gelu_double_backward(const Call& call) {
  return is_tanh_form(call.arguments.back()) ? launch_curvature(call, TanhGelu())
                                             : launch_curvature(call, Gelu());
}

// beta and the threshold.
std::pair<double, double> softplus_parameters(const Call& call) {
  const double beta = (call.arguments.end() - 2)->toScalar().toDouble();
  const double threshold = call.arguments.back().toScalar().toDouble();
  const double largest = call.dtype == at::kDouble ? 1e300 : 1e35;
  EXT_CHECK(!(abs(beta) > largest || abs(beta) < 1 / largest), call.name(),
            ": beta must be nonzero, and it and its reciprocal must fit ", call.dtype, ", not ",
            beta);
  return {isnan(threshold) ? threshold : beta, threshold};
}

template <template <typename> class Functor>
Tensor launch_softplus(const Call& call) {
  const auto [beta, threshold] = softplus_parameters(call);
  return launch<Functor>(call, beta, threshold);
}

Tensor softplus_double_backward(const Call& call) {
  const auto [beta, threshold] = softplus_parameters(call);
  return launch_curvature(call, SoftplusCurvature{beta, threshold});
}

}  // namespace

Rows rows() {
  using enum Promotion;
  const std::string approximate = ", *, str approximate='none'";
  return join({
      unary<Sigmoid>(
          {.name = "sigmoid", .has_inplace = true, .backward = "sigmoid_input_backward"}),
      unary<Tanh>({.name = "tanh", .has_inplace = true, .backward = "tanh_input_backward"}),
      unary<LogSigmoid>({.name = "log_sigmoid",
                         .promotion = Self,
                         .backward = "log_sigmoid_input_backward",
                         .contiguous = Contiguous::OnCpu}),
      unary<Silu>({"silu", Self, kInplace}),
      unary<Mish>({"mish", Self, kInplace}),
      unary_rows({"gelu", Self, kInplace, approximate, approximate}, gelu, gelu_backward,
                 gelu_double_backward),
      unary_rows({.name = "softplus",
                  .promotion = Self,
                  .parameters = ", Scalar beta=1, Scalar threshold=20",
                  .backward_parameters = ", Scalar beta, Scalar threshold"},
                 launch_softplus<Softplus>, launch_softplus<SoftplusBackward>,
                 softplus_double_backward),
  });
}

Definitions define() {
  return {stubs_of<Kernels>(), rows()};
}

}  // namespace ext::ops::activations
