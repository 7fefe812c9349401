// The derivatives of a number in N directions: a vector over the number's own type A.
#pragma once

#include "simd/primitives.h"

namespace ext::numeric::inline EXT_TARGET {

using namespace simd;

template <typename A, int N>
struct Slopes {
  A in[N];

  Slopes() = default;

  // The same in each direction.
  template <Number T>
  EXT_INLINE explicit Slopes(T slope) : Slopes(each([&](int) { return A(slope); })) {}

  friend EXT_INLINE Slopes operator-(const Slopes& s) {
    return each([&](int k) { return -s.in[k]; });
  }
  friend EXT_INLINE Slopes operator+(const Slopes& s, const Slopes& t) {
    return each([&](int k) { return s.in[k] + t.in[k]; });
  }
  friend EXT_INLINE Slopes operator-(const Slopes& s, const Slopes& t) {
    return each([&](int k) { return s.in[k] - t.in[k]; });
  }
  friend EXT_INLINE Slopes operator*(const Slopes& s, const A& c) {
    return each([&](int k) { return s.in[k] * c; });
  }
  friend EXT_INLINE Slopes operator*(const A& c, const Slopes& s) { return s * c; }
  friend EXT_INLINE Slopes operator/(const Slopes& s, const A& c) {
    return each([&](int k) { return s.in[k] / c; });
  }
  friend EXT_INLINE Slopes fma(const Slopes& s, const A& c, const Slopes& t) {
    return each([&](int k) { return fma(s.in[k], c, t.in[k]); });
  }
  friend EXT_INLINE Slopes fma(const A& c, const Slopes& s, const Slopes& t) {
    return fma(s, c, t);
  }

  template <typename Mask>
  friend EXT_INLINE Slopes select(Mask mask, const Slopes& s, const Slopes& t) {
    return each([&](int k) { return select(mask, s.in[k], t.in[k]); });
  }

 private:
  template <typename Slope>
  static EXT_INLINE Slopes each(Slope slope) {
    Slopes result;
    for (int k = 0; k < N; ++k) {
      result.in[k] = slope(k);
    }
    return result;
  }
};

}  // namespace ext::numeric::inline EXT_TARGET
