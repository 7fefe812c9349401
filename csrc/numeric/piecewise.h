// A function as a polynomial on each of a few intervals, which are the rows of a table. Each is
// expanded about a point where the function and its slope need almost no rounding: the idea of Gal,
// Computing Elementary Functions: A New Approach for Achieving High Accuracy and Good Performance
// (1986). So little error is added to the last rounding.
#pragma once

#include "simd/primitives.h"

namespace ext::numeric::inline EXT_TARGET {

using namespace simd;

// f(x) = at_center + offset (slope + offset curve), where offset = x - center.
template <typename V>
struct Piece {
  V offset;
  V at_center;
  V slope;
  V curve;

  EXT_INLINE V secant() const { return fma(offset, curve, slope); }
  EXT_INLINE V value() const { return fma(offset, secant(), at_center); }

  // For a function that starts from the origin. Its first piece holds f(x) - x, about zero.
  EXT_INLINE V value_from_origin() const {
    return fma(offset, secant(), select(at_center == V(0), offset, at_center));
  }
};

// A row holds the center, and then the coefficients from the constant on.
template <typename V, int kColumns>
EXT_INLINE Piece<V> piece(const Table<element_t<V>, kColumns>& table, V index, V x) {
  const V offset = x - lookup(table, index, 0);
  V curve = lookup(table, index, kColumns - 1);
  EXT_UNROLL
  for (int column = kColumns - 2; column >= 3; --column) {
    curve = fma(curve, offset, lookup(table, index, column));
  }
  return {offset, lookup(table, index, 1), lookup(table, index, 2), curve};
}

}  // namespace ext::numeric::inline EXT_TARGET
