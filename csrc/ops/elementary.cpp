#include "ops/elementary.h"

#include "ops/curvature.h"
#include "ops/rows.h"

namespace ext::ops::elementary {
namespace {

template <template <typename> class Functor>
Tensor launch_logit(const Call& call) {
  const double eps = call.arguments.back().toOptional<double>().value_or(-1);
  TORCH_CHECK(!isnan(eps), call.name(), ": eps must not be NaN");
  return launch<Functor>(call, eps);
}

template <template <typename> class Functor>
Tensor launch_lambertw(const Call& call) {
  const int64_t k = call.arguments.back().toInt();
  TORCH_CHECK(k == 0 || k == -1, call.name(), ": k must be 0 or -1, the real branches, not ", k);
  return launch<Functor>(call, k == -1);
}

Tensor exp_curvature(const Tensor& x, Arguments) {
  return value_of("exp", x);
}

Tensor exp2_curvature(const Tensor& x, Arguments) {
  return slope_of("exp2", x) * std::numbers::ln2;
}

Tensor log_curvature(const Tensor& x, Arguments) {
  return -slope_of("log", x).square();
}

Tensor log1p_curvature(const Tensor& x, Arguments) {
  return -slope_of("log1p", x).square();
}

Tensor entr_curvature(const Tensor& x, Arguments) {
  return -slope_of("log", x);
}

Tensor sinc_curvature(const Tensor& x, Arguments) {
  return sine_ratio_curvature("sinc", x, std::numbers::pi);
}

Tensor logit_curvature(const Tensor& p, Arguments parameters) {
  const Tensor slope =
      call_operator({"ext::logit_backward", ""}, {p.new_ones({}), p, parameters[0]});
  return (2 * finite(p) - 1) * slope * slope;
}

Tensor log1mexp_curvature(const Tensor& x, Arguments) {
  const Tensor slope = slope_of("log1mexp", x);
  return slope * (1 - slope);
}

Tensor softplus_inverse_curvature(const Tensor& y, Arguments) {
  return slope_of("softplus_inverse", y) * slope_of("log1mexp", -y);
}

// -W'^2 (2 + W) / (1 + W). Beside the branch point 1 + W cancels, but it equals e^-W / W'.
Tensor lambertw_curvature(const Tensor& x, Arguments k) {
  const Tensor w = finite(call_operator({"ext::lambertw", ""}, {x, k[0]}));
  const Tensor slope = call_operator({"ext::lambertw_backward", ""}, {x.new_ones({}), x, k[0]});
  const Tensor near = (w + 1).abs() < 0.5;
  const Tensor inverse = (slope * value_of("exp", w.where(near, 0)))
                             .where(near, (w.masked_fill(near, 0) + 1).reciprocal());
  return -slope * (slope * ((w + 2) * inverse));
}

Tensor logaddexp_curvature(const Tensor& a, const Tensor& b, int64_t order) {
  return slope_of("sigmoid_input", (a - b).masked_fill((a == b) & a.isinf(), 0)) *
         (order == 1 ? -1 : 1);
}

template <int kShift>
Tensor x_times_log_curvature(const Tensor& x, const Tensor& y, int64_t order) {
  if (order == 0) {
    return {};
  }
  const Tensor shifted = (y + kShift).masked_fill((x == 0) & (y <= -kShift), INFINITY);
  const Tensor slope = slope_of("log", shifted);
  return order == 1 ? slope.masked_fill(x.isnan(), NAN) : -x * slope * slope;
}

}  // namespace

Rows rows() {
  install_kernels<Kernels>();
  using enum Promotion;
  const std::string eps = ", float? eps=None";
  return join({
      unary<Exp>({"exp", exp_curvature, CommonFloat, kInplace}),
      unary<Exp2>({"exp2", exp2_curvature, CommonFloat, kInplace}),
      unary<Expm1>({"expm1", exp_curvature, CommonFloat, kInplace}),
      unary<Log>({"log", log_curvature, CommonFloat, kInplace}),
      unary<Log1p>({"log1p", log1p_curvature, CommonFloat, kInplace}),
      unary<Sinc>({"sinc", sinc_curvature, CommonFloat, kInplace}),
      unary<Entr>({"entr", entr_curvature}),
      unary<Log1mexp>({"log1mexp", log1mexp_curvature}),
      unary<SoftplusInverse>({"softplus_inverse", softplus_inverse_curvature}),
      unary_rows({.name = "lambertw",
                  .curvature = lambertw_curvature,
                  .parameters = ", int k=0",
                  .backward_parameters = ", int k=0"},
                 launch_lambertw<LambertW>, launch_lambertw<LambertWBackward>),
      unary_rows({"logit", logit_curvature, CommonFloat, kInplace, eps, eps}, launch_logit<Logit>,
                 launch_logit<LogitBackward>),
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

}  // namespace ext::ops::elementary
