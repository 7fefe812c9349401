#include "ops/elementary/kernels.h"

#include <ATen/TensorOperators.h>

#include "exec/multivariate.h"
#include "exec/unary.h"
#include "ops/activations/kernels.h"
#include "ops/complex_plane/kernels.h"

namespace ext::ops::elementary {
namespace {

// -1 for none.
double eps_of(const Call& call) {
  const double eps = call.arguments.back().toOptional<double>().value_or(-1);
  EXT_CHECK(!isnan(eps), call.name(), ": eps must not be NaN");
  return eps;
}

Operators logit() {
  const std::string eps = ", float? eps=None";
  return unary(
      {.name = "logit",
       .has_inplace = true,
       .parameters = eps,
       .backward_parameters = eps,
       .aten = {.node = "LogitBackward0", .follows = Follows::InputIfRecorded}},
      {[](const Call& call) { return launch<Logit>(call, eps_of(call)); },
       [](const Call& call) { return launch<LogitBackward>(call, eps_of(call)); },
       [](const Call& call) { return launch_curvature(call, LogitCurvature{eps_of(call)}); }});
}

bool is_principal_branch(const Call& call) {
  const int64_t k = call.arguments.back().toInt();
  EXT_CHECK(k == 0 || k == -1, call.name(), ": k must be 0 or -1, the real branches, not ", k);
  return k == 0;
}

Tensor logaddexp_curvature(const Tensor& grad, const Tensor& a, const Tensor& b, int64_t order) {
  return handles_of<activations::Sigmoid>.backward(order == 1 ? -grad : grad,
                                                   (a - b).masked_fill((a == b) & a.isinf(), 0));
}

template <int kShift>
Tensor x_times_log_curvature(const Tensor& grad, const Tensor& x, const Tensor& y, int64_t order) {
  if (order == 0) {
    return {};
  }
  const Tensor shifted =
      (y + kShift).masked_fill((x == 0) & (y <= -kShift), INFINITY).masked_fill(x.isnan(), NAN);
  return order == 1 ? handles_of<Log>.backward(grad, shifted)
                    : handles_of<Log>.double_backward(grad, x, shifted, 2);
}

}  // namespace

Definitions define() {
  // Of the exponentials, ATen saves only the result, so a program may overwrite the input. Its
  // derivatives of the logarithms are finite outside the domain, where ours are NaN.
  const Counterpart kept{.graph = Graph::AtensDerivative};
  return {
      stubs_of<Kernels>(),
      join({
          unary(Functions()),
          unary<Exp, complex_plane::Exp>({.name = "exp",
                                          .has_inplace = true,
                                          .aten = kept,
                                          .complex_curvature = slope_of_other<Exp>}),
          unary<Exp2>({.name = "exp2", .has_inplace = true, .aten = kept}),
          unary<Expm1, complex_plane::Expm1>({.name = "expm1",
                                              .has_inplace = true,
                                              .aten = kept,
                                              .complex_curvature = slope_of_other<Exp>}),
          unary<Log, complex_plane::Log>({.name = "log",
                                          .has_inplace = true,
                                          .aten = kept,
                                          .complex_curvature = minus_squared_slope<Log>}),
          unary<Log1p, complex_plane::Log1p>({.name = "log1p",
                                              .has_inplace = true,
                                              .aten = kept,
                                              .complex_curvature = minus_squared_slope<Log1p>}),
          unary<Sinc>({.name = "sinc",
                       .has_inplace = true,
                       .aten = {.node = "SincBackward0", .follows = Follows::Input}}),
          unary<Entr>({.name = "entr", .aten = {"SpecialEntrBackward0"}}),
          unary({.name = "lambertw", .parameters = ", int k=0", .backward_parameters = ", int k=0"},
                either(is_principal_branch, unary_bodies<LambertW<0>>(),
                       unary_bodies<LambertW<-1>>())),
          logit(),
          binary<LogAddExp>(
              {.name = "logaddexp",
               .promotion = Promotion::Common,
               .overloads = {{.aten = {"LogaddexpBackward0", HigherOrders::OursOnCopies}}}},
              logaddexp_curvature),
          binary<XTimes<Log>>(
              {.name = "xlogy",
               .promotion = Promotion::Operands,
               .overloads = {{"Tensor", "OutTensor", /*has_inplace=*/true, kept},
                             {"Scalar_Self", "OutScalar_Self", /*has_inplace=*/false, kept},
                             {"Scalar_Other", "OutScalar_Other", /*has_inplace=*/true, kept}}},
              x_times_log_curvature<0>),
          binary<XTimes<Log1p>>(
              {.name = "xlog1py",
               .promotion = Promotion::Operands,
               .overloads = special_overloads("self", "other", {kept, kept, kept})},
              x_times_log_curvature<1>),
      })};
}

}  // namespace ext::ops::elementary
