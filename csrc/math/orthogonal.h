// What the orthogonal polynomials share: their conventions for the degree, and their values at a
// zero, huge or NaN argument. All of them are computed in double.
#pragma once

#include "math/namespace.h"

namespace ext::math::inline EXT_TARGET {

// constant + slope * k. A term left out is -0, whose addition keeps even the sign of a zero.
struct Linear {
  double constant = -0.0;
  double slope = -0.0;

  template <typename V>
  EXT_INLINE V operator()(V k) const {
    return fma(V(slope), k, V(constant));
  }

  Linear after(Linear inner) const { return {(*this)(inner.constant), slope * inner.slope}; }
};

namespace detail {

// From 2^64 on, a polynomial that does not overflow is its leading term: its degree is then at most
// 18, and the next term at most 18^2 / x of that one.
constexpr double kLeadingTermExponent = 64;

// From here on, x is scaled down to its significand times 2^64, and the result up again.
constexpr double kHugeArgument = 0x1p65;

// body(x, n) is a polynomial's derivative of this order, for a whole n >= 0 and an |x| below
// kHugeArgument. The degree is truncated, and a negative one gives 0, as in ATen.
template <typename V, typename Body>
EXT_INLINE V with_polynomial_limits(int order, V x, V degree, Body body) {
  const V size = abs(x);
  const bool unusual = any(!(size > V(0) && size < V(kHugeArgument) && degree > V(-1)));
  V n = floor(at_least(degree, V(0)));
  V bounded = x;
  V excess(0);
  if (unusual) {
    const auto [exponent, significand] = decompose(clamp(size, V(1), V(Limits<V>::max())));
    const auto huge = size >= V(kHugeArgument);
    bounded = select(huge, copysign(significand, x) * pow2(V(kLeadingTermExponent)), x);
    excess = select(huge, exponent - V(kLeadingTermExponent), excess);
    excess = select(size == infinity<V>(), V(Limits<V>::max_exponent), excess);
    n = select(isnan(x) || isnan(degree), V(0), n);
  }
  V result = body(bounded, n);
  if (unusual) {
    const V power = n - V(order);
    result = ldexp(result, clamp(excess * power, V(0), V(Limits<V>::max_exponent)));
    // Only an odd polynomial has a root at 0, and its slope there has this sign.
    const auto root = x == V(0) && result == V(0) && power > V(0);
    result = select(root, x * parity_sign(floor(power * V(0.5))), result);
    result = select(degree <= V(-1) || power < V(0), V(0), result);
    result = select(isnan(x) || isnan(degree), nan<V>(), result);
  }
  return result;
}

}  // namespace detail
}  // namespace ext::math::inline EXT_TARGET
