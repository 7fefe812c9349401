#include "ops/trigonometric/kernels.h"

#include "exec/multivariate.h"
#include "exec/unary.h"
#include "ops/complex_plane/kernels.h"

namespace ext::ops::trigonometric {
namespace {

// In compiled code, a call of ours splits the loop into which Inductor fuses ATen's. Only the
// inverse functions repay that, in speed and in the digits of their gradients.
Counterpart in_eager(const char* node) {
  return {.node = node, .in_eager_only = true};
}

Tensor atan2_backward(const Call& call) {
  Orders<2> orders;
  read_orders(call, orders.in, [&] { return orders.total() <= kMaxDerivativeOrder; });
  return orders.total() == 1 ? launch<Binary<Atan2>::Backward>(call, orders.first() == 0)
                             : launch<Atan2Partial>(call, orders.in[0], orders.in[1]);
}

Operators atan2() {
  const Counterpart aten{.node = "Atan2Backward0",
                         .higher_orders = HigherOrders::OursOnCopies,
                         .autocast = Autocast::ToWidest};
  return multivariate(
      {.name = "atan2", .overloads = {{.has_inplace = true, .aten = aten}}},
      MultivariateBodies{launch<Binary<Atan2>::Value>, atan2_backward, [](const Call& call) {
                           return launch<Binary<Atan2>::Gradients>(call, call.wanted);
                         }});
}

}  // namespace

Definitions define() {
  return {stubs_of<Kernels>(),
          join({
              unary<Sin, complex_plane::Sin>({.name = "sin",
                                              .has_inplace = true,
                                              .aten = in_eager("SinBackward0"),
                                              .complex_curvature = slope_of_other<Cos>}),
              unary<Cos, complex_plane::Cos>({.name = "cos",
                                              .has_inplace = true,
                                              .aten = in_eager("CosBackward0"),
                                              .complex_curvature = slope_of_other<Sin, -1>}),
              with_result_derivatives<TanFromResult>(
                  unary<Tan, complex_plane::Tan>({.name = "tan",
                                                  .has_inplace = true,
                                                  .aten = in_eager("TanBackward0"),
                                                  .complex_curvature = value_times_slope<Tan, 2>}),
                  "tan_result"),
              unary<Asin>({.name = "asin", .has_inplace = true, .aten = {"AsinBackward0"}}),
              unary<Acos>({.name = "acos", .has_inplace = true, .aten = {"AcosBackward0"}}),
              unary<Atan>({.name = "atan", .has_inplace = true, .aten = {"AtanBackward0"}}),
              atan2(),
          })};
}

}  // namespace ext::ops::trigonometric
