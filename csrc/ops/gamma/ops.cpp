#include "ops/gamma/kernels.h"

#include "ops/gamma_series.h"
#include "ops/multivariate_rows.h"

namespace ext::ops::gamma {
namespace {

constexpr int kMaxDimension = 1 << 20;

void check_order(const Call& call, int64_t n, int64_t limit) {
  EXT_CHECK(n >= 0, call.name(), ": polygamma(n, x) does not support negative n.");
  EXT_CHECK(n <= limit, call.name(), ": n must be at most ", limit, ", not ", n);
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

// A derivative of polygamma(n), where n = -1 stands for lgamma, or of mvlgamma in p dimensions.
Tensor launch_higher(const Call& call, int n, int p = 0) {
  const int total = n + derivative_order(call, math::kMaxPolygammaOrder - n);
  return total == 1 && p == 0 ? launch<SecondOrder<Lgamma>::DoubleBackward>(call)
                              : launch<SecondOrder<LgammaDerivative>::DoubleBackward>(
                                    call, LgammaDerivative(total, p));
}

template <typename Function, int kOrder>
Rows rows_of_order(const std::string& name) {
  return unary_rows({name, Promotion::CommonFloat, kInplace},
                    launch<Unary<Function>::template Value>,
                    launch<Unary<Function>::template Backward>,
                    [](const Call& call) { return launch_higher(call, kOrder); });
}

Tensor polygamma_double_backward(const Call& call) {
  const int64_t n = call.arguments.back().toInt();
  check_order(call, n, math::kMaxPolygammaOrder - 2);
  return launch_higher(call, n);
}

// ATen's polygamma takes n first, and its polygamma_ takes self first.
Rows polygamma_rows() {
  Rows rows = unary_rows({.name = "polygamma", .backward_parameters = ", int n"}, polygamma,
                         typed<polygamma_backward>, polygamma_double_backward);
  rows[0].schema = "polygamma(int n, Tensor self)";
  rows[0].has_inplace = true;
  rows[0].derivative = [](const Partial& p) {
    return call_operator({"ext::polygamma_backward", ""},
                         {p.vector, p.arguments[1], p.arguments[0]});
  };
  return rows;
}

int dimension_of(const Call& call) {
  const int64_t p = call.arguments.back().toInt();
  EXT_CHECK(call.inputs.back().scalar_type() != at::kBool, call.name(),
            ": The input tensor may not be a boolean tensor.");
  EXT_CHECK(p >= 1, call.name(), ": p has to be greater than or equal to 1");
  EXT_CHECK(p <= kMaxDimension, call.name(), ": p must be at most ", kMaxDimension, ", not ", p);
  return p;
}

Rows mvlgamma_rows() {
  return unary_rows(
      {.name = "mvlgamma",
       .has_inplace = true,
       .parameters = ", int p",
       .backward_parameters = ", int p",
       .contiguous = Contiguous::Always},
      [](const Call& call) { return launch<Mvlgamma>(call, dimension_of(call)); },
      [](const Call& call) { return launch<MvlgammaBackward>(call, dimension_of(call)); },
      [](const Call& call) { return launch_higher(call, -1, dimension_of(call)); });
}

}  // namespace

Rows rows() {
  return join({
      unary<Gamma>({"gamma"}),
      rows_of_order<Lgamma, -1>("lgamma"),
      rows_of_order<Digamma, 0>("digamma"),
      polygamma_rows(),
      mvlgamma_rows(),
      multivariate({.name = "zeta", .overloads = special_overloads("self", "other")}, Zeta(),
                   partial_body(Zeta())),
  });
}

Definitions define() {
  return {stubs_of<Kernels>(), rows()};
}

}  // namespace ext::ops::gamma
