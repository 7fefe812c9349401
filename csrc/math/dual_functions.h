// The functions of math/ on dual numbers, each from its derivative.
#pragma once

#include "math/erf.h"
#include "math/log_gamma.h"
#include "numeric/dual.h"

namespace ext::math::inline EXT_TARGET {

template <typename A>
EXT_OUTLINE Dual<A> exp(const Dual<A>& x) {
  return exp_around(x, exp(plain(x)));
}

template <typename A>
EXT_INLINE Dual<A> expm1(const Dual<A>& x) {
  return with_value(exp(x), expm1(plain(x)));
}

template <typename A>
EXT_OUTLINE Dual<A> log(const Dual<A>& x) {
  return log_around(x, log(plain(x)));
}

template <typename A>
EXT_OUTLINE Dual<A> log1p(const Dual<A>& x) {
  return log_around(x + Plain<A>(1), log1p(plain(x)));
}

template <typename A>
EXT_OUTLINE Dual<A> erfcx(const Dual<A>& x) {
  const A f = erfcx(x.value);
  return {f, x.slope * fma(x.value + x.value, f, A(-kTwoOverSqrtPi))};
}

template <typename A>
EXT_OUTLINE Dual<A> digamma(const Dual<A>& x) {
  return {digamma(x.value), x.slope * trigamma(x.value)};
}

template <typename A>
EXT_OUTLINE Dual<A> lgamma1p(const Dual<A>& x) {
  return {lgamma1p(x.value), x.slope * digamma(x.value + Plain<A>(1))};
}

}  // namespace ext::math::inline EXT_TARGET
