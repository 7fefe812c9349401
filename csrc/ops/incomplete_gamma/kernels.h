#pragma once

#include "kernel/multivariate.h"
#include "math/incomplete_gamma.h"

namespace ext::ops::incomplete_gamma::inline EXT_TARGET {

using Igamma = Cdf<math::GammaDistribution>;
using Gammaincinv = Quantile<math::GammaDistribution>;

struct LogPoch {
  static constexpr size_t kArity = 2;

  template <typename Result, typename V>
  EXT_INLINE V value(V a, V m) const {
    return math::log_poch(a, m).rounded();
  }

  template <typename Result, typename V>
  EXT_INLINE std::array<V, 2> gradient(OutputMask wanted, V a, V m) const {
    return math::each_wanted<2>(
        wanted, [&](int i) { return math::log_poch_partial(Orders<2>::once_in(i), a, m); });
  }

  template <typename V>
  EXT_INLINE V partial(Orders<2> orders, V a, V m) const {
    return math::log_poch_partial(orders, a, m);
  }
};

using Kernels = MultivariateKernels<Igamma, Gammaincinv, LogPoch>;

}  // namespace ext::ops::incomplete_gamma::inline EXT_TARGET
