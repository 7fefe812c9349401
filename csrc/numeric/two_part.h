// Numbers held as an unevaluated sum, and the error-free transformations that make them
// (Knuth's two-sum; Dekker's quicker one, and his product, by FMA).
#pragma once

#include "simd/primitives.h"

namespace ext::numeric::inline EXT_TARGET {

using namespace simd;

// hi + lo, where lo is small beside hi.
template <typename V>
struct TwoPart {
  V hi;
  V lo;
};

// a + b exactly, unless it overflows.
template <typename V>
EXT_INLINE TwoPart<V> two_sum(V a, V b) {
  const V sum = a + b;
  const V b_share = sum - a;
  return {sum, (a - (sum - b_share)) + (b - b_share)};
}

// The same where a is zero or the larger in size.
template <typename V>
EXT_INLINE TwoPart<V> fast_two_sum(V a, V b) {
  const V sum = a + b;
  return {sum, (a - sum) + b};
}

// a * b exactly, unless it overflows or the low part underflows.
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

// a * b less a.lo * b.lo, which is of the order of the low part's own rounding.
template <typename V>
EXT_INLINE TwoPart<V> multiply(TwoPart<V> a, TwoPart<V> b) {
  const auto [hi, lo] = two_product(a.hi, b.hi);
  return {hi, fma(a.hi, b.lo, fma(a.lo, b.hi, lo))};
}

// x^n by squaring, for a whole n >= 0 that keeps x^n within range.
template <typename V>
EXT_INLINE TwoPart<V> integer_power(V x, V n) {
  TwoPart<V> square{x, V(0)};
  TwoPart<V> power{V(1), V(0)};
  for (; any(n > V(0)); n = floor(n * V(0.5))) {
    const auto odd = parity_sign(n) < V(0);
    const auto product = multiply(power, square);
    power = {select(odd, product.hi, power.hi), select(odd, product.lo, power.lo)};
    square = multiply(square, square);
  }
  return power;
}

// The same number in another precision.
template <typename T>
EXT_INLINE TwoPart<T> two_part_cast(TwoPart<double> x) {
  const T hi = static_cast<T>(x.hi);
  return {hi, static_cast<T>((x.hi - static_cast<double>(hi)) + x.lo)};
}

}  // namespace ext::numeric::inline EXT_TARGET
