#include "ops/integrals/kernels.h"

#include "ops/rows.h"

namespace ext::ops::integrals {

Rows rows() {
  return join({
      unary<Expi>({"expi"}),
      unary<Exp1>({"exp1"}),
      unary<Ellipk>({"ellipk"}),
      unary<Ellipe>({"ellipe"}),
  });
}

Definitions define() {
  return {stubs_of<Kernels>(), rows()};
}

}  // namespace ext::ops::integrals
