#include "ops/error_function/kernels.h"

#include "exec/unary.h"

namespace ext::ops::error_function {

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
          with_result_derivatives<NdtriFromResult>(
              unary<Ndtri>({.name = "ndtri",
                            .aten = {"SpecialNdtriBackward0", OursOnCopies, DenseGradient}}),
              "ndtri_result"),
      })};
}

}  // namespace ext::ops::error_function
