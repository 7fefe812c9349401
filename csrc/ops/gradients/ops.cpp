#include "exec/pointwise.h"
#include "ops/gradients/kernels.h"
#include "registry/builders.h"

namespace ext::ops::gradients {

Definitions define() {
  const auto derivative = [](const Partial& p) {
    return product_of_gradients(p.vector, p.arguments[1 - p.argument].toTensor().conj());
  };
  return {stubs_of<Kernels>(),
          {holomorphic({.schema = "gradient_product(Tensor self, Tensor other)",
                        .body = launch<GradientProduct>,
                        .promotion = Promotion::Common,
                        .derivative = derivative,
                        .handle = &product_of_gradients})}};
}

}  // namespace ext::ops::gradients
