#pragma once

#include <algorithm>

#include "math/exp.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

// base^t for a fixed base, in double. Whole powers are exact where they are representable.
class Power {
 public:
  explicit Power(double base) : negative_(base < 0), ordinary_(base != 0 && std::isfinite(base)) {
    const long double logarithm = std::log(std::fabs(static_cast<long double>(base)));
    const double hi = clamp(static_cast<double>(logarithm), -1e300, 1e300);
    log_ = {hi, ordinary_ ? static_cast<double>(logarithm - hi) : 0};
    reach_ = at_most(exp_limit<double>() / abs(hi), Limits<double>::max());
    base_ = decompose(ordinary_ ? abs(base) : 1);
  }

  template <typename V>
  EXT_INLINE V operator()(V t) const {
    V result = exp_parts(two_product(clamp(t, V(-reach_), V(reach_)), log_)).times(V(1));
    const auto whole = is_integer(t) && abs(t) <= V(1000);
    if (ordinary_) {
      result = unless(whole, [&] { return whole_power(select(whole, t, V(0))); }, result);
    }
    return negative_ ? select(is_integer(t), result * parity_sign(t), nan<V>()) : result;
  }

 private:
  template <typename V>
  EXT_INLINE V whole_power(V n) const {
    const auto [hi, lo] = integer_power(V(base_.significand), abs(n));
    const V inverse = V(1) / hi;
    const V refined = fma(inverse, fma(-inverse, lo, fma(-inverse, hi, V(1))), inverse);
    return ldexp(select(n < V(0), refined, hi + lo),
                 clamp(n * V(base_.exponent), V(-2040), V(2040)));
  }

  bool negative_;
  bool ordinary_;
  TwoPart<double> log_;
  double reach_;
  Decomposed<double> base_;
};

}  // namespace ext::math::inline EXT_TARGET
