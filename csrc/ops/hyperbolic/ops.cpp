#include "ops/hyperbolic/kernels.h"

#include "exec/unary.h"
#include "ops/complex_plane/kernels.h"

namespace ext::ops::hyperbolic {

Definitions define() {
  // ATen's derivatives of sinh and cosh call each other, and so are rerouted. Those of acosh and
  // atanh are finite outside the domain, where ours are NaN.
  const Counterpart kept{.graph = Graph::AtensDerivative};
  // Inductor's atanh is as quick within its loop as ours is beside it.
  const Counterpart fused{.graph = Graph::AtensDerivative, .in_eager_only = true};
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
              unary<Atanh>({.name = "atanh", .has_inplace = true, .aten = fused}),
          })};
}

}  // namespace ext::ops::hyperbolic
