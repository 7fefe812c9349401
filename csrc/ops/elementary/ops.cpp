#include "ops/elementary/kernels.h"

#include <ATen/TensorOperators.h>

#include "ops/rows.h"

namespace ext::ops::elementary {
namespace {

// -1 for none.
double eps_of(const Call& call) {
  const double eps = call.arguments.back().toOptional<double>().value_or(-1);
  EXT_CHECK(!isnan(eps), call.name(), ": eps must not be NaN");
  return eps;
}

Rows logit_rows() {
  const std::string eps = ", float? eps=None";
  return unary_rows(
      {"logit", Promotion::CommonFloat, kInplace, eps, eps},
      [](const Call& call) { return launch<Logit>(call, eps_of(call)); },
      [](const Call& call) { return launch<LogitBackward>(call, eps_of(call)); },
      [](const Call& call) { return launch_curvature(call, LogitCurvature{eps_of(call)}); });
}

// A body from one that also takes the branch that the call names.
template <typename OnBranch>
Body by_branch(OnBranch body) {
  return [body](const Call& call) {
    const int64_t k = call.arguments.back().toInt();
    EXT_CHECK(k == 0 || k == -1, call.name(), ": k must be 0 or -1, the real branches, not ", k);
    return k == 0 ? body(call, LambertW<0>()) : body(call, LambertW<-1>());
  };
}

Rows lambertw_rows() {
  return unary_rows(
      {.name = "lambertw", .parameters = ", int k=0", .backward_parameters = ", int k=0"},
      by_branch(
          []<typename W>(const Call& call, W) { return launch<Unary<W>::template Value>(call); }),
      by_branch([]<typename W>(const Call& call, W) {
        return launch<Unary<W>::template Backward>(call);
      }),
      by_branch([](const Call& call, auto w) { return launch_curvature(call, w); }));
}

Tensor logaddexp_curvature(const Tensor& grad, const Tensor& a, const Tensor& b, int64_t order) {
  return call_operator({"ext::sigmoid_input_backward", ""},
                       {order == 1 ? -grad : grad, (a - b).masked_fill((a == b) & a.isinf(), 0)});
}

template <int kShift>
Tensor x_times_log_curvature(const Tensor& grad, const Tensor& x, const Tensor& y, int64_t order) {
  if (order == 0) {
    return {};
  }
  const Tensor shifted =
      (y + kShift).masked_fill((x == 0) & (y <= -kShift), INFINITY).masked_fill(x.isnan(), NAN);
  return order == 1 ? call_operator({"ext::log_backward", ""}, {grad, shifted})
                    : call_operator({"ext::log_double_backward", ""}, {grad, x, shifted, 2});
}

}  // namespace

Rows rows() {
  using enum Promotion;
  return join({
      unary<Exp>({"exp", CommonFloat, kInplace}),
      unary<Exp2>({"exp2", CommonFloat, kInplace}),
      unary<Expm1>({"expm1", CommonFloat, kInplace}),
      unary<Log>({"log", CommonFloat, kInplace}),
      unary<Log1p>({"log1p", CommonFloat, kInplace}),
      unary<Sinc>({"sinc", CommonFloat, kInplace}),
      unary<Entr>({"entr"}),
      unary<Log1mexp>({"log1mexp"}),
      unary<SoftplusInverse>({"softplus_inverse"}),
      lambertw_rows(),
      logit_rows(),
      binary<LogAddExp>({"logaddexp", logaddexp_curvature, Common}),
      binary<XTimes<Log>>({.name = "xlogy",
                           .curvature = x_times_log_curvature<0>,
                           .overloads = {{"Tensor", "OutTensor", kInplace},
                                         {"Scalar_Self", "OutScalar_Self"},
                                         {"Scalar_Other", "OutScalar_Other", kInplace}}}),
      binary<XTimes<Log1p>>(
          {"xlog1py", x_times_log_curvature<1>, Operands, special_overloads("self", "other")}),
  });
}

Definitions define() {
  return {stubs_of<Kernels>(), rows()};
}

}  // namespace ext::ops::elementary
