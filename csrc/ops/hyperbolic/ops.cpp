#include "ops/hyperbolic/kernels.h"

#include "exec/unary.h"
#include "ops/complex_plane/kernels.h"

namespace ext::ops::hyperbolic {

Definitions define() {
  // ATen's derivatives of sinh and cosh call each other, and so are rerouted. Those of acosh and
  // atanh are finite outside the domain, where ours are NaN.
  const Counterpart kept{.graph = Graph::AtensDerivative};
  return {stubs_of<Kernels>(),
          join({
              unary<Sinh, complex_plane::Sinh>({.name = "sinh",
                                                .has_inplace = true,
                                                .aten = kept,
                                                .complex_curvature = slope_of_other<Cosh>}),
              unary<Cosh, complex_plane::Cosh>({.name = "cosh",
                                                .has_inplace = true,
                                                .aten = kept,
                                                .complex_curvature = slope_of_other<Sinh>}),
              unary<Asinh>({.name = "asinh", .has_inplace = true, .aten = {"AsinhBackward0"}}),
              unary<Acosh>({.name = "acosh", .has_inplace = true, .aten = kept}),
              unary<Atanh>({.name = "atanh", .has_inplace = true, .aten = kept}),
          })};
}

}  // namespace ext::ops::hyperbolic
