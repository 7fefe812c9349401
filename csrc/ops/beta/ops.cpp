#include "ops/beta/kernels.h"

#include "exec/multivariate.h"

namespace ext::ops::beta {

Definitions define() {
  return {stubs_of<Kernels>(), join({
                                   multivariate({"betaln", {"a", "b"}}, Beta{.logarithm = true}),
                                   multivariate({"beta", {"a", "b"}}, Beta{.logarithm = false}),
                                   multivariate({"betainc", {"a", "b", "x"}}, Betainc()),
                                   multivariate({"betaincinv", {"a", "b", "p"}}, Betaincinv()),
                                   multivariate({"stdtr", {"df", "t"}}, Stdtr()),
                                   multivariate({"stdtrit", {"df", "p"}}, Stdtrit()),
                               })};
}

}  // namespace ext::ops::beta
