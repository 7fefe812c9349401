// The powers that take a few operations. Each is within 1 ULP, and exact where representable.
#pragma once

#include "math/namespace.h"

namespace ext::math::inline EXT_TARGET {

// x^3, from the square in two parts. From the clamp on it overflows, but its low part does not.
template <typename V>
EXT_INLINE V cube(V x) {
  const V limit = by_precision<V>(0x1p43, 0x1p342);
  x = clamp(x, -limit, limit);
  const auto [hi, lo] = two_product(x, x);
  return fma(hi, x, lo * x);
}

// 1 / x^2 = r^2 (1 + 2 e), where r is the rounded 1 / x and e = 1 - x r.
template <typename V>
EXT_INLINE V inverse_square(V x) {
  const V r = V(1) / x;
  const V square = fma(r, r, (r * fma(-x, r, V(1))) * (r + r));
  // At zero, at infinity and in overflow, the correction is not finite.
  return select_rare(!(square >= V(0)), [&] { return r * r; }, square);
}

// 1 / sqrt(x) = r (1 + e / 2), where r is the quotient as rounded twice and e = 1 - x r^2.
template <typename V>
EXT_INLINE V inverse_sqrt(V x) {
  const V r = V(1) / sqrt(x);
  const auto [hi, lo] = two_product(x, r);
  const V e = fma(-lo, r, fma(-hi, r, V(1)));
  return select_rare(isnan(e), [&] { return r; }, fma(r * V(0.5), e, r));
}

// x^y for one of the eight exponents that ATen also treats apart. As there, a half power is a
// square root at -0 and -inf too, where C's pow ignores the sign.
class SimplePower {
 public:
  static bool exists(double y) { return abs(y) == 0.5 || (is_integer(y) && -2 <= y && y <= 3); }

  explicit SimplePower(double y) : halves_(static_cast<int>(2 * y)) {}

  // For a 16-bit Result, a float needs no correction.
  template <typename Result, typename V>
  EXT_INLINE V of(V x) const {
    constexpr bool kPlain = Narrow<Result>;
    // clang-format off
    switch (halves_) {
      case -4: return kPlain ? (V(1) / x) * (V(1) / x) : inverse_square(x);
      case -2: return V(1) / x;
      case -1: return kPlain ? V(1) / sqrt(x) : inverse_sqrt(x);
      case 0: return V(1);
      case 1: return sqrt(x);
      case 2: return x;
      case 4: return x * x;
      default: return kPlain ? x * x * x : cube(x);
    }
    // clang-format on
  }

 private:
  int halves_;
};

}  // namespace ext::math::inline EXT_TARGET
