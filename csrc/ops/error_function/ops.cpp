#include "ops/error_function/kernels.h"

#include "exec/unary.h"

namespace ext::ops::error_function {
namespace {

// In the drop-in mode, the derivative has only the result to work from.
Operators ndtri() {
  Operators of_input = unary<Ndtri>(
      {.name = "ndtri",
       .aten = {"SpecialNdtriBackward0", HigherOrders::OursOnCopies, Follows::DenseGradient}});
  Operators of_result = unary(
      {"ndtri_result"}, {nullptr, launch<Unary<NdtriFromResult>::Backward>, [](const Call& call) {
                           return launch_curvature(call, NdtriFromResult());
                         }});
  of_input[0].derivative = [usual = of_input[0].derivative,
                            from_result = of_result[0].derivative](const Partial& p) {
    return p.self_is_result ? from_result(p) : usual(p);
  };
  of_result.erase(of_result.begin());
  return join({of_input, of_result});
}

}  // namespace

Definitions define() {
  using enum HigherOrders;
  using enum Follows;
  return {
      stubs_of<Kernels>(),
      join({
          unary(Functions()),
          unary<Erf>({.name = "erf", .has_inplace = true, .aten = {"ErfBackward0", Ours, Input}}),
          unary<Erfc>(
              {.name = "erfc", .has_inplace = true, .aten = {"ErfcBackward0", Ours, Input}}),
          unary<Erfinv>(
              {.name = "erfinv", .has_inplace = true, .aten = {"ErfinvBackward0", Ours, Input}}),
          unary<Erfcx>({.name = "erfcx", .aten = {"SpecialErfcxBackward0", Ours, Input}}),
          unary<Ndtr>({.name = "ndtr", .aten = {.graph = Graph::ScaledErf}}),
          unary<LogNdtr>({.name = "log_ndtr",
                          .aten = {"SpecialLogNdtrBackward0", OursOnCopies, DenseGradient}}),
          ndtri(),
      })};
}

}  // namespace ext::ops::error_function
