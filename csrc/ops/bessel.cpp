#include "ops/bessel.h"

#include "call.h"

namespace ext::ops::bessel {

std::vector<Operator> rows() {
  install_kernels<Kernels>();
  return {
      {.schema = "i0(Tensor self)",
       .body = launch<I0>,
       .promotion = Promotion::CommonFloat,
       .has_inplace = true},
  };
}

}  // namespace ext::ops::bessel
