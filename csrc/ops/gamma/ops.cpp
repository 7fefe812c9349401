#include "ops/gamma/kernels.h"

#include "exec/multivariate.h"
#include "exec/unary.h"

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
Operators of_order(const std::string& name, const char* node) {
  return unary({.name = name, .has_inplace = true, .aten = {node}},
               {launch<Unary<Function>::template Value>, launch<Unary<Function>::template Backward>,
                [](const Call& call) { return launch_higher(call, kOrder); }});
}

Tensor polygamma_double_backward(const Call& call) {
  const int64_t n = call.arguments.back().toInt();
  check_order(call, n, math::kMaxPolygammaOrder - 2);
  return launch_higher(call, n);
}

// Each derivative raises the order by one, so this leaves room for a hundred within our limit.
bool leaves_room_for_derivatives(Arguments arguments) {
  return std::ranges::none_of(arguments, [](const c10::IValue& n) {
    return n.isInt() && n.toInt() > math::kMaxPolygammaOrder - 100;
  });
}

// ATen's polygamma takes n first, and its polygamma_ takes self first.
Operators polygamma_operators() {
  // ATen's formula for digamma multiplies by its trigamma function. That is finite at the poles, so
  // a zero gradient masks them.
  const Counterpart aten{.node = "PolygammaBackward0",
                         .inplace_node = "PolygammaBackward1",
                         .takes_derivative = leaves_room_for_derivatives,
                         .left_within_node = "DigammaBackward0"};
  Operators operators = unary(
      {.name = "polygamma", .has_inplace = true, .backward_parameters = ", int n", .aten = aten},
      {polygamma, unboxed<polygamma_backward>, polygamma_double_backward});
  operators[0].schema = "polygamma(int n, Tensor self)";
  operators[0].derivative = [self_first = operators[0].derivative](const Partial& p) {
    const c10::IValue swapped[] = {p.arguments[1], p.arguments[0]};
    return self_first({p.vector, swapped, 0});
  };
  return operators;
}

int dimension_of(const Call& call) {
  const int64_t p = call.arguments.back().toInt();
  EXT_CHECK(call.inputs.back().scalar_type() != at::kBool, call.name(),
            ": The input tensor may not be a boolean tensor.");
  EXT_CHECK(p >= 1, call.name(), ": p has to be greater than or equal to 1");
  EXT_CHECK(p <= kMaxDimension, call.name(), ": p must be at most ", kMaxDimension, ", not ", p);
  return p;
}

Operators mvlgamma() {
  return unary({.name = "mvlgamma",
                .has_inplace = true,
                .parameters = ", int p",
                .backward_parameters = ", int p",
                .contiguous = Contiguous::Always,
                .aten = {"MvlgammaBackward0", HigherOrders::OursOnCopies, Follows::DenseGradient}},
               {[](const Call& call) { return launch<Mvlgamma>(call, dimension_of(call)); },
                [](const Call& call) { return launch<MvlgammaBackward>(call, dimension_of(call)); },
                [](const Call& call) { return launch_higher(call, -1, dimension_of(call)); }});
}

Operators zeta() {
  using enum HigherOrders;
  const Counterpart of_tensors{
      .node = "SpecialZetaBackward0", .higher_orders = OursOnCopies, .is_incomplete = true};
  const Counterpart of_number{"SpecialZetaBackward1", OursOnCopies, Follows::DenseGradient};
  return multivariate({.name = "zeta",
                       .promotion = Promotion::Operands,
                       .overloads = special_overloads("self", "other", {of_tensors, of_number})},
                      Zeta());
}

}  // namespace

Definitions define() {
  return {stubs_of<Kernels>(), join({
                                   unary(Functions()),
                                   of_order<Lgamma, -1>("lgamma", "LgammaBackward0"),
                                   of_order<Digamma, 0>("digamma", "DigammaBackward0"),
                                   polygamma_operators(),
                                   mvlgamma(),
                                   zeta(),
                               })};
}

}  // namespace ext::ops::gamma
