// A quotient without a division, near enough to scale a rounding error.
#pragma once

#include "simd/primitives.h"

namespace ext::numeric::inline EXT_TARGET {

using namespace simd;

// c / x, since negating a float's bits nearly negates its logarithm. c is a power of two near 1,
// and |x| from 0, where the result is finite, to 1/8 of the largest number. A `lean` of 1 is exact
// at powers of two, and an eighth too large between them. That of 0.95 is within 6% everywhere.
template <typename V>
EXT_INLINE V rough_quotient(double c, V x, double lean = 0.95) {
  using T = element_t<V>;
  return on_bits(x, [=]<typename Integer>(Integer bits) {
    return Integer(std::bit_cast<Bits<T>>(T(c)) + std::bit_cast<Bits<T>>(T(lean))) - bits;
  });
}

}  // namespace ext::numeric::inline EXT_TARGET
