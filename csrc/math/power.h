// Powers of one base, for logspace.
#pragma once

#include <algorithm>

#include "math/exp.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

// base^t = e^(t log|base|) in double, with the exponent in two parts. A whole power is found by
// squaring, so it is exact where it is representable. A negative base needs a whole t.
class Power {
 public:
  explicit Power(double base) : negative_(base < 0), ordinary_(base != 0 && std::isfinite(base)) {
    const long double logarithm = std::log(std::fabs(static_cast<long double>(base)));
    // Finite for a base of 0 or infinity too, so that t = 0 gives 1.
    const double hi = clamp(static_cast<double>(logarithm), -1e300, 1e300);
    log_ = {hi, ordinary_ ? static_cast<double>(logarithm - hi) : 0};
    reach_ = at_most(exp_limit<double>() / abs(hi), Limits<double>::max());
    base_ = decompose(ordinary_ ? abs(base) : 1);
  }

  template <typename V>
  EXT_INLINE V operator()(V t) const {
    V result = exp_parts(two_product(clamp(t, V(-reach_), V(reach_)), log_)).times(V(1));
    const auto whole = is_integer(t) && abs(t) <= V(kMaxSquaredPower);
    if (ordinary_) {
      result = select_rare(whole, [&] { return whole_power(select(whole, t, V(0))); }, result);
    }
    return negative_ ? select(is_integer(t), result * parity_sign(t), nan<V>()) : result;
  }

 private:
  // Up to this power, a significand stays between 2^-416 and 2^585, so both its parts are normal.
  static constexpr double kMaxSquaredPower = 1000;
  // Within the range of ldexp, and enough to take any such number to zero or infinity.
  static constexpr double kMaxExponent = 2040;

  template <typename V>
  EXT_INLINE V whole_power(V n) const {
    const auto [hi, lo] = integer_power(V(base_.significand), abs(n));
    const V inverse = V(1) / hi;
    const V refined = fma(inverse, fma(-inverse, lo, fma(-inverse, hi, V(1))), inverse);
    return ldexp(select(n < V(0), refined, hi + lo),
                 clamp(n * V(base_.exponent), V(-kMaxExponent), V(kMaxExponent)));
  }

  bool negative_;
  bool ordinary_;
  TwoPart<double> log_;
  double reach_;  // the |t| at which the exponent is exp_limit
  Decomposed<double> base_;
};

}  // namespace ext::math::inline EXT_TARGET
