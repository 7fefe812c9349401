#include "ops/integrals/kernels.h"

#include "exec/unary.h"

namespace ext::ops::integrals {

Definitions define() {
  return {stubs_of<Kernels>(), unary(Functions())};
}

}  // namespace ext::ops::integrals
