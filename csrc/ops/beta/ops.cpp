#include "ops/beta/kernels.h"

#include "ops/multivariate_rows.h"

namespace ext::ops::beta {

Rows rows() {
  return join({
      multivariate("betaln", {"a", "b"}, Beta{.logarithm = true}),
      multivariate("beta", {"a", "b"}, Beta{.logarithm = false}),
      multivariate("betainc", {"a", "b", "x"}, Betainc()),
      multivariate("betaincinv", {"a", "b", "p"}, Betaincinv()),
      multivariate("stdtr", {"df", "t"}, Stdtr()),
      multivariate("stdtrit", {"df", "p"}, Stdtrit()),
  });
}

Definitions define() {
  return {stubs_of<Kernels>(), rows()};
}

}  // namespace ext::ops::beta
