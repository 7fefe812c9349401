// The evaluation of polynomials.
#pragma once

#include "simd/primitives.h"

namespace ext::numeric::inline EXT_TARGET {

using namespace simd;

// Horner's rule on c[kFirst], c[kFirst + kStride], ...
template <int kFirst, int kStride, typename V, int kCount>
EXT_INLINE V horner(V x, const element_t<V> (&c)[kCount]) {
  constexpr int kLast = kFirst + (kCount - 1 - kFirst) / kStride * kStride;
  V sum(c[kLast]);
  EXT_UNROLL
  for (int k = kLast - kStride; k >= kFirst; k -= kStride) {
    sum = fma(sum, x, V(c[k]));
  }
  return sum;
}

// c0 + c1 x + c2 x^2 + ... A long one would wait on each FMA in turn, so its even and odd terms run
// side by side. The leading terms, which set the rounding error, stay in Horner's order.
template <typename V, typename... Coefficients>
EXT_INLINE V polynomial(V x, Coefficients... coefficients) {
  constexpr size_t kLongestChain = 12;  // a matter of speed only
  const element_t<V> c[] = {coefficients...};
  if constexpr (sizeof...(Coefficients) <= kLongestChain) {
    return horner<0, 1>(x, c);
  } else {
    const V square = x * x;
    const V tail = fma(horner<3, 2>(square, c), x, horner<2, 2>(square, c));
    return fma(fma(tail, x, V(c[1])), x, V(c[0]));
  }
}

// x / (scale + x), which takes [0, inf] to [0, 1] for a polynomial, and keeps a small x's digits.
template <typename V>
EXT_INLINE V bounded_ratio(V x, double scale) {
  x = at_most(x, V(0x1p100));  // avoids inf / inf; the ratio has long been 1
  return x / (V(scale) + x);
}

}  // namespace ext::numeric::inline EXT_TARGET
