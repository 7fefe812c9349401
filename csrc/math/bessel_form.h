// What the methods for the modified Bessel functions of real order have in common.
#pragma once

#include "math/scaled.h"

namespace ext::math::inline EXT_TARGET {

// Whether a function is wanted as it is, without its factor e^x or e^-x, or for its logarithm.
enum class BesselForm { Whole, Scaled, Log };

namespace detail {

template <typename A>
struct BesselArgument {
  A x;
  Extended<A> log_x;
};

// log(x / 2)
template <typename A>
EXT_INLINE Extended<A> log_of_half(const BesselArgument<A>& at) {
  return at.log_x - Extended<A>{A(std::numbers::ln2), ln2_lo<Plain<A>>()};
}

// log((x / 2)^v / gamma(1 + v)), the leading term of I_v(x) at zero (DLMF 10.30.1), for v >= 0.
template <typename A>
EXT_OUTLINE Extended<A> log_leading_term(const A& v, const BesselArgument<A>& at) {
  return v * (at.log_x - A(std::numbers::ln2)) - lgamma1p(v);
}

// A function f(v, x) with the partial derivatives of log(f). The gradient of a logarithm needs no
// value, so in that form the value may hold anything.
template <typename V>
struct LogGradient {
  Scaled<V> value = Scaled<V>(0);
  V in_v = V(0);
  V in_x = V(0);

  template <typename Mask>
  friend EXT_INLINE LogGradient select(Mask mask, const LogGradient& a, const LogGradient& b) {
    return {select(mask, a.value, b.value), select(mask, a.in_v, b.in_v),
            select(mask, a.in_x, b.in_x)};
  }
};

}  // namespace detail
}  // namespace ext::math::inline EXT_TARGET
