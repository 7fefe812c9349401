#include "ops/gamma.h"

#include "ops/curvature.h"
#include "ops/multivariate_rows.h"

namespace ext::ops::gamma {
namespace {

constexpr int kMaxDimension = 1 << 20;

Tensor polygamma_of(int64_t n, const Tensor& x) {
  return call_operator({"ext::polygamma", ""}, {n, x});
}

void check_order(const Call& call, int64_t n, int64_t limit) {
  TORCH_CHECK(n >= 0, call.name(), ": polygamma(n, x) does not support negative n.");
  TORCH_CHECK(n <= limit, call.name(), ": n must be at most ", limit, ", not ", n);
}

Tensor polygamma(const Call& call) {
  const int64_t n = call.arguments[0].toInt();
  check_order(call, n, math::kMaxPolygammaOrder);
  if (n == 0) {
    return launch<Unary<Digamma>::Value>(call);
  }
  return n == 1 ? launch<Trigamma>(call) : launch<Polygamma>(call, n);
}

Tensor polygamma_backward(const Call& call, const Tensor&, const Tensor&, int64_t n) {
  check_order(call, n, math::kMaxPolygammaOrder - 1);
  return n == 0 ? launch<Unary<Digamma>::Backward>(call) : launch<PolygammaBackward>(call, n + 1);
}

// ATen's polygamma takes n first, and its polygamma_ takes self first.
Rows polygamma_rows() {
  Rows rows = unary_rows(
      {.name = "polygamma",
       .curvature = [](const Tensor& x, Arguments n) { return polygamma_of(n[0].toInt() + 2, x); },
       .backward_parameters = ", int n"},
      polygamma, typed<polygamma_backward>);
  rows[0].schema = "polygamma(int n, Tensor self)";
  rows[0].has_inplace = true;
  rows[0].derivative = [](const Partial& p) {
    return call_operator({"ext::polygamma_backward", ""},
                         {p.vector, p.arguments[1], p.arguments[0]});
  };
  return rows;
}

template <template <typename> class Functor>
Tensor launch_mvlgamma(const Call& call) {
  const int64_t p = call.arguments.back().toInt();
  TORCH_CHECK(call.inputs.back().scalar_type() != at::kBool, call.name(),
              ": The input tensor may not be a boolean tensor.");
  TORCH_CHECK(p >= 1, call.name(), ": p has to be greater than or equal to 1");
  TORCH_CHECK(p <= kMaxDimension, call.name(), ": p must be at most ", kMaxDimension, ", not ", p);
  return launch<Functor>(call, p);
}

Tensor mvlgamma_curvature(const Tensor& x, Arguments parameters) {
  const int64_t p = parameters[0].toInt();
  const Tensor half = x.new_full({p}, 0.5);
  return polygamma_of(1, x.unsqueeze(-1).sub(half.cumsum(0).sub(0.5)))
      .sum(-1)
      .masked_fill(x.lt(0.5 * (p - 1)), NAN);
}

Tensor gamma_curvature(const Tensor& x, Arguments) {
  return slope_of("gamma", x) * polygamma_of(0, x) + value_of("gamma", x) * polygamma_of(1, x);
}

}  // namespace

Rows rows() {
  install_kernels<Kernels>();
  using enum Promotion;
  return join({
      unary<Gamma>({"gamma", gamma_curvature}),
      unary<Lgamma>({"lgamma", [](const Tensor& x, Arguments) { return polygamma_of(1, x); },
                     CommonFloat, kInplace}),
      unary<Digamma>({"digamma", [](const Tensor& x, Arguments) { return polygamma_of(2, x); },
                      CommonFloat, kInplace}),
      polygamma_rows(),
      unary_rows({.name = "mvlgamma",
                  .curvature = mvlgamma_curvature,
                  .has_inplace = true,
                  .parameters = ", int p",
                  .backward_parameters = ", int p",
                  .contiguous = Contiguous::Always},
                 launch_mvlgamma<Mvlgamma>, launch_mvlgamma<MvlgammaBackward>),
      multivariate({.name = "zeta", .overloads = special_overloads("self", "other")}, Zeta()),
  });
}

}  // namespace ext::ops::gamma
