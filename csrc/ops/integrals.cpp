#include "ops/integrals.h"

#include "ops/rows.h"

namespace ext::ops::integrals {

Rows rows() {
  install_kernels<Kernels>();
  return join({
      unary<Expi>({"expi"}),
      unary<Exp1>({"exp1"}),
      unary<Ellipk>({"ellipk"}),
      unary<Ellipe>({"ellipe"}),
  });
}

}  // namespace ext::ops::integrals
