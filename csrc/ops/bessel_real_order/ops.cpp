#include "ops/bessel_real_order/kernels.h"

#include "ops/multivariate_rows.h"

namespace ext::ops::bessel_real_order {

Rows rows() {
  using enum math::BesselKind;
  using enum math::BesselForm;
  return join({
      multivariate("iv", {"v", "x"}, Bessel(I, Whole)),
      multivariate("ive", {"v", "x"}, Bessel(I, Scaled)),
      multivariate("log_iv", {"v", "x"}, Bessel(I, Log)),
      multivariate("kv", {"v", "x"}, Bessel(K, Whole)),
      multivariate("kve", {"v", "x"}, Bessel(K, Scaled)),
      multivariate("log_kv", {"v", "x"}, Bessel(K, Log)),
      multivariate("iv_ratio", {"v", "x"}, Bessel(Ratio, Whole)),
  });
}

Definitions define() {
  return {stubs_of<Kernels>(), rows()};
}

}  // namespace ext::ops::bessel_real_order
