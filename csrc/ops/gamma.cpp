#include "ops/gamma.h"

#include "ops/rows.h"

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

// `name`_backward(grad_output, self, other, in_self, in_other) is a mixed partial derivative. One
// kernel computes each of them, so differentiating it only raises a count.
Rows mixed_partial_rows(const BinaryRow& row, Body value, Body backward) {
  const c10::OperatorName name{"ext::" + row.name + "_backward", ""};
  Rows rows = overload_rows(row, value, [name](const Partial& p) {
    const auto [a, b] = operands_of(p.arguments);
    return call_operator(name,
                         {p.vector, a, b, int64_t{p.argument == 0}, int64_t{p.argument == 1}});
  });
  rows.push_back(backward_row(
      row.name +
          "_backward(Tensor grad_output, Tensor self, Tensor other, int in_self, int in_other)",
      backward, [name](const Partial& p) {
        if (p.argument == 0) {
          return with_gradient(name, p);
        }
        auto arguments = p.arguments.vec();
        arguments[0] = p.vector.mul(arguments[0].toTensor());
        arguments[p.argument + 2] = arguments[p.argument + 2].toInt() + 1;
        return call_operator(name, std::move(arguments));
      }));
  return rows;
}

template <template <typename> class Functor, typename... Parameters>
Tensor launch_partial(const Call& call, bool implemented, Parameters... parameters) {
  const int64_t in_self = call.arguments[3].toInt();
  const int64_t in_other = call.arguments[4].toInt();
  TORCH_CHECK_NOT_IMPLEMENTED(
      implemented && in_self >= 0 && in_self <= 2 && in_other >= 0 && in_self + in_other > 0,
      call.name(), ": the derivative of order ", in_self, " in self and ", in_other,
      " in other is not implemented");
  return computed_in(at::kDouble, call, [&](const Call& wide) {
    return launch<Functor>(wide, in_self, in_other, parameters...);
  });
}

Tensor zeta_backward(const Call& call) {
  return launch_partial<ZetaBackward>(call, call.arguments[4].toInt() <= math::kMaxPolygammaOrder);
}

template <bool kUpper>
Rows incomplete_gamma_rows(std::string name) {
  return mixed_partial_rows(
      {.name = std::move(name),
       .promotion = Promotion::Common,
       .overloads = {{"", "out", kInplace}}},
      [](const Call& call) { return launch<IncompleteGamma>(call, kUpper); },
      [](const Call& call) {
        const int64_t in_other = call.arguments[4].toInt();
        const bool implemented = in_other <= (call.arguments[3].toInt() == 0 ? 2 : 1);
        return launch_partial<IncompleteGammaBackward>(call, implemented, kUpper);
      });
}

}  // namespace

Rows rows() {
  install_kernels<Kernels>();
  using enum Promotion;
  return join({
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
                  .contiguous_on_cpu = true},
                 launch_mvlgamma<Mvlgamma>, launch_mvlgamma<MvlgammaBackward>),
      mixed_partial_rows({.name = "zeta", .overloads = special_overloads("self", "other")},
                         launch<Zeta>, zeta_backward),
      incomplete_gamma_rows<false>("igamma"),
      incomplete_gamma_rows<true>("igammac"),
  });
}

}  // namespace ext::ops::gamma
