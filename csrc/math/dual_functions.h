// The functions of math/ on dual numbers, each from its derivative.
#pragma once

#include "math/erf.h"
#include "math/log_gamma.h"
#include "numeric/dual.h"

namespace ext::math::inline EXT_TARGET {

template <typename A, int N>
EXT_OUTLINE Dual<A, N> exp(const Dual<A, N>& x) {
  return exp_around(x, exp(plain(x)));
}

template <typename A, int N>
EXT_INLINE Dual<A, N> expm1(const Dual<A, N>& x) {
  return with_value(exp(x), expm1(plain(x)));
}

template <typename A, int N>
EXT_OUTLINE Dual<A, N> log(const Dual<A, N>& x) {
  return log_around(x, log(plain(x)));
}

template <typename A, int N>
EXT_OUTLINE Dual<A, N> log1p(const Dual<A, N>& x) {
  return log_around(x + Plain<A>(1), log1p(plain(x)));
}

// erfcx'(x) = 2 x erfcx(x) - 2 / sqrt(pi), which cancels by 2 x^2. Its callers add the slope to
// that of e^(-x^2), which is larger by as much.
template <typename A, int N>
EXT_OUTLINE Dual<A, N> erfcx(const Dual<A, N>& x) {
  const A f = erfcx(x.value);
  return {f, x.slope * fma(x.value + x.value, f, A(-kTwoOverSqrtPi))};
}

// digamma out of line, so that the long bodies share one copy.
template <typename V>
EXT_OUTLINE V shared_digamma(V x) {
  return digamma(x);
}

template <typename A, int N>
EXT_OUTLINE Dual<A, N> shared_digamma(const Dual<A, N>& x) {
  return {shared_digamma(x.value), x.slope * trigamma(x.value)};
}

template <typename A, int N>
EXT_OUTLINE Dual<A, N> lgamma1p(const Dual<A, N>& x) {
  return {lgamma1p(x.value), x.slope * shared_digamma(x.value + Plain<A>(1))};
}

}  // namespace ext::math::inline EXT_TARGET
