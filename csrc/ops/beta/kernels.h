#pragma once

#include "kernel/multivariate.h"
#include "math/beta_partials.h"
#include "math/student.h"

namespace ext::ops::beta::inline EXT_TARGET {

struct Beta {
  static constexpr size_t kArity = 2;
  bool logarithm;

  template <typename Result, typename V>
  EXT_INLINE V value(V a, V b) const {
    return logarithm ? math::log_beta(a, b).rounded() : math::unscaled(math::beta(a, b));
  }

  template <typename Result, typename V>
  EXT_INLINE std::array<V, 2> gradient(OutputMask wanted, V a, V b) const {
    const math::Scaled<V> value = logarithm ? math::Scaled<V>(0) : math::beta(a, b);
    return math::each_wanted<2>(wanted, [&](int i) {
      const auto orders = Orders<2>::once_in(i);
      return logarithm ? math::log_beta_partial(orders, a, b)
                       : math::beta_partial(orders, a, b, value);
    });
  }

  template <typename V>
  EXT_INLINE V partial(Orders<2> orders, V a, V b) const {
    return logarithm ? math::log_beta_partial(orders, a, b)
                     : math::beta_partial(orders, a, b, math::beta(a, b));
  }
};

using Betainc = Cdf<math::BetaDistribution>;
using Betaincinv = Quantile<math::BetaDistribution>;
using Stdtr = Cdf<math::StudentDistribution>;
using Stdtrit = Quantile<math::StudentDistribution>;

using Kernels = MultivariateKernels<Beta, Betainc, Betaincinv, Stdtr, Stdtrit>;

}  // namespace ext::ops::beta::inline EXT_TARGET
