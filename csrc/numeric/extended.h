// Numbers of more precision and of more range than a lane. A function such as x^a e^-x / gamma(a)
// is the exponential of a sum that reaches 700, where one rounding would cost a thousand ULP.
#pragma once

#include "numeric/dual.h"
#include "numeric/two_part.h"

namespace ext::numeric::inline EXT_TARGET {

// hi + lo. The derivatives need no second part.
template <typename A>
struct Extended {
  using V = Plain<A>;

  A hi;
  V lo;

  Extended() = default;
  EXT_INLINE Extended(A hi, V lo) : hi(hi), lo(lo) {}

  template <typename Value>
    requires Number<Value> || std::same_as<Value, A>
  EXT_INLINE explicit Extended(Value value) : hi(A(value)), lo(V(0)) {}

  // Where hi overflows, lo is NaN.
  EXT_INLINE V correction() const { return select(abs(lo) < infinity<V>(), lo, V(0)); }
  EXT_INLINE A rounded() const { return hi + correction(); }

  friend EXT_INLINE Extended operator+(const Extended& a, const Extended& b) {
    return compactly<A>([&] {
      return Extended{a.hi + b.hi, two_sum(plain(a.hi), plain(b.hi)).lo + (a.lo + b.lo)};
    });
  }
  friend EXT_INLINE Extended operator+(const Extended& a, const A& b) {
    return compactly<A>(
        [&] { return Extended{a.hi + b, two_sum(plain(a.hi), plain(b)).lo + a.lo}; });
  }
  friend EXT_INLINE Extended operator-(const Extended& a) { return {-a.hi, -a.lo}; }
  friend EXT_INLINE Extended operator-(const Extended& a, const Extended& b) { return a + -b; }
  friend EXT_INLINE Extended operator-(const Extended& a, const A& b) { return a + -b; }

  friend EXT_INLINE Extended operator*(const A& a, const Extended& b) {
    return {a * b.hi, fma(plain(a), b.lo, two_product(plain(a), plain(b.hi)).lo)};
  }
  friend EXT_INLINE Extended operator*(const Extended& a, const Extended& b) {
    return {a.hi * b.hi, multiply<V>({plain(a.hi), a.lo}, {plain(b.hi), b.lo}).lo};
  }

  template <typename Mask>
  friend EXT_INLINE Extended select(Mask mask, const Extended& a, const Extended& b) {
    return {select(mask, a.hi, b.hi), select(mask, a.lo, b.lo)};
  }
};

template <typename A>
EXT_INLINE Extended<Plain<A>> plain(const Extended<A>& x) {
  return {plain(x.hi), x.lo};
}

// The same number, as one that does not move.
template <typename A, typename V>
EXT_INLINE Extended<A> constant(const Extended<V>& x) {
  return {A(x.hi), x.lo};
}

}  // namespace ext::numeric::inline EXT_TARGET
