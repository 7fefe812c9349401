#include "ops/activations/kernels.h"

#include "exec/unary.h"
#include "ops/complex_plane/kernels.h"

namespace ext::ops::activations {
namespace {

bool is_tanh_form(const Call& call) {
  const auto name = call.arguments.back().toStringView();
  EXT_CHECK(name == "none" || name == "tanh",
            "ext::gelu: approximate argument must be either none or tanh, not '", name, "'");
  return name == "tanh";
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

Definitions define() {
  using enum Promotion;
  const std::string approximate = ", *, str approximate='none'";
  // ATen's formula saves only the result, so a program may overwrite the input.
  const Counterpart from_result{.graph = Graph::AtensDerivative};
  return {
      stubs_of<Kernels>(),
      join({
          unary<Sigmoid>({.name = "sigmoid",
                          .has_inplace = true,
                          .backward = "sigmoid_input_backward",
                          .aten = from_result}),
          unary<Tanh, complex_plane::Tanh>({.name = "tanh",
                                            .has_inplace = true,
                                            .backward = "tanh_input_backward",
                                            .aten = from_result,
                                            .complex_curvature = value_times_slope<Tanh, -2>}),
          unary<LogSigmoid>({.name = "log_sigmoid",
                             .promotion = Self,
                             .backward = "log_sigmoid_input_backward",
                             .contiguous = Contiguous::OnCpu,
                             .aten = {.node = "LogSigmoidBackward0",
                                      .follows = Follows::DenseGradient,
                                      .graph = Graph::WithBuffer}}),
          unary<Silu>(
              {.name = "silu", .promotion = Self, .has_inplace = true, .aten = {"SiluBackward0"}}),
          unary<Mish>(
              {.name = "mish", .promotion = Self, .has_inplace = true, .aten = {"MishBackward0"}}),
          unary({.name = "gelu",
                 .promotion = Self,
                 .has_inplace = true,
                 .parameters = approximate,
                 .backward_parameters = approximate,
                 .aten = {"GeluBackward0"}},
                either(is_tanh_form, unary_bodies<TanhGelu>(), unary_bodies<Gelu>())),
          unary({.name = "softplus",
                 .promotion = Self,
                 .parameters = ", Scalar beta=1, Scalar threshold=20",
                 .backward_parameters = ", Scalar beta, Scalar threshold",
                 .aten = {"SoftplusBackward0"}},
                {launch_softplus<Softplus>, launch_softplus<SoftplusBackward>,
                 softplus_double_backward}),
      })};
}

}  // namespace ext::ops::activations
