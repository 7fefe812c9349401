// Numbers held as an unevaluated sum, and the error-free transformations that make them
// (Knuth's two-sum; Dekker's product, by FMA).
#pragma once

#include "simd/words.h"

namespace ext::math {

using namespace simd;

template <typename V>
struct TwoPart {
  V hi;
  V lo;
};

template <typename V>
EXT_INLINE TwoPart<V> two_sum(V a, V b) {
  const V sum = a + b;
  const V b_share = sum - a;
  return {sum, (a - (sum - b_share)) + (b - b_share)};
}

template <typename V>
EXT_INLINE TwoPart<V> two_product(V a, V b) {
  const V product = a * b;
  return {product, fma(a, b, -product)};
}

// x * c for a constant c, to about twice the working precision.
template <typename V>
EXT_INLINE TwoPart<V> two_product(V x, TwoPart<element_t<V>> c) {
  const auto [hi, lo] = two_product(x, V(c.hi));
  return {hi, fma(x, V(c.lo), lo)};
}

// The same number in another precision.
template <typename T>
EXT_INLINE TwoPart<T> split(TwoPart<double> x) {
  const T hi = static_cast<T>(x.hi);
  return {hi, static_cast<T>((x.hi - static_cast<double>(hi)) + x.lo)};
}

}  // namespace ext::math
