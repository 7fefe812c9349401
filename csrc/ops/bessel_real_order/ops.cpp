#include "ops/bessel_real_order/kernels.h"

#include "exec/multivariate.h"

namespace ext::ops::bessel_real_order {

Definitions define() {
  using enum math::BesselKind;
  using enum math::BesselForm;
  return {stubs_of<Kernels>(), join({
                                   multivariate({"iv", {"v", "x"}}, Bessel(I, Whole)),
                                   multivariate({"ive", {"v", "x"}}, Bessel(I, Scaled)),
                                   multivariate({"log_iv", {"v", "x"}}, Bessel(I, Log)),
                                   multivariate({"kv", {"v", "x"}}, Bessel(K, Whole)),
                                   multivariate({"kve", {"v", "x"}}, Bessel(K, Scaled)),
                                   multivariate({"log_kv", {"v", "x"}}, Bessel(K, Log)),
                                   multivariate({"iv_ratio", {"v", "x"}}, Bessel(Ratio, Whole)),
                               })};
}

}  // namespace ext::ops::bessel_real_order
