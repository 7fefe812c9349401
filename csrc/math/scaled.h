// Logarithms in two parts, and numbers that keep such a logarithm apart until the end.
#pragma once

#include "math/dual_functions.h"
#include "numeric/extended.h"

namespace ext::math::inline EXT_TARGET {

using numeric::highest;
using numeric::plain;

// It stands for the logarithm of infinity, and its negative for that of zero. Being finite, it
// drops out of x^0 and x^a / x^a, so that one formula also gives a function's limits. Times
// any power from 2^-89 on, it is beyond exp_limit.
constexpr double kLogOfInfinity = 0x1p100;

// log(x + error), for x >= 0 and what its rounding lost.
template <typename V>
EXT_OUTLINE TwoPart<V> log_or_limit(V x, V error) {
  const auto [hi, lo] = log_two_part(x, error);
  const auto limit = x == V(0) || x == infinity<V>();
  return {select(limit, copysign(V(kLogOfInfinity), x - V(1)), hi), select(limit, V(0), lo)};
}

// log(x), for x >= 0.
template <typename A>
EXT_INLINE Extended<A> log_extended(const A& x) {
  const auto [hi, lo] = log_or_limit(plain(x), Plain<A>(0));
  return {log_around(x, hi), lo};
}

// log(a + b), without rounding the sum.
template <typename A>
EXT_INLINE Extended<A> log_of_sum(const A& a, const A& b) {
  const auto sum = two_sum(plain(a), plain(b));
  const auto [hi, lo] = log_or_limit(sum.hi, sum.lo);
  return {log_around(a + b, hi), lo};
}

// factor * e^exponent. No product or quotient of these overflows on the way to its value.
template <typename A>
struct Scaled {
  using V = Plain<A>;

  Extended<A> exponent;
  A factor;

  Scaled() = default;
  EXT_INLINE Scaled(Extended<A> exponent, A factor) : exponent(exponent), factor(factor) {}

  template <typename Value>
    requires Number<Value> || std::same_as<Value, A>
  EXT_INLINE explicit Scaled(Value value) : exponent(0), factor(A(value)) {}

  EXT_INLINE Scaled times(const A& multiple) const { return {exponent, factor * multiple}; }
  EXT_INLINE Scaled times_exp(const Extended<A>& more) const { return {exponent + more, factor}; }

  friend EXT_INLINE Scaled operator*(const Scaled& a, const Scaled& b) {
    return {a.exponent + b.exponent, a.factor * b.factor};
  }
  friend EXT_INLINE Scaled operator/(const Scaled& a, const Scaled& b) {
    return {a.exponent - b.exponent, a.factor / b.factor};
  }

  template <typename Mask>
  friend EXT_INLINE Scaled select(Mask mask, const Scaled& a, const Scaled& b) {
    return {select(mask, a.exponent, b.exponent), select(mask, a.factor, b.factor)};
  }
};

template <typename A>
EXT_INLINE Scaled<Plain<A>> plain(const Scaled<A>& x) {
  return {plain(x.exponent), plain(x.factor)};
}

// The plain number, which may overflow or underflow. A factor of zero gives zero.
template <typename V>
EXT_OUTLINE V unscaled(const Scaled<V>& x) {
  const auto [hi, lo] = two_sum(x.exponent.hi, x.exponent.correction());
  const V bounded = clamp(hi, -exp_limit<V>(), exp_limit<V>());
  const auto [k, excess] = exp_parts(TwoPart<V>{bounded, select(bounded == hi, lo, V(0))});
  const V value = ldexp(x.factor * (V(1) + excess), k);
  const V zero = select(x.factor < V(0), V(-0.0), V(0));
  return select(x.factor == V(0) || hi < -exp_limit<V>(), zero, value);
}

// (f e^g)' = (f' + f g') e^g
template <typename A>
EXT_INLINE Dual<A> unscaled(const Scaled<Dual<A>>& x) {
  const Extended<A> exponent{x.exponent.hi.value, x.exponent.lo};
  const A slope = fma(x.factor.value, x.exponent.hi.slope, x.factor.slope);
  return {unscaled(Scaled<A>{exponent, x.factor.value}), unscaled(Scaled<A>{exponent, slope})};
}

// The sum keeps the larger exponent of the terms that are not zero.
template <typename A>
EXT_OUTLINE Scaled<A> operator+(const Scaled<A>& a, const Scaled<A>& b) {
  const auto vanishes = [](const Scaled<A>& x) { return plain(x.factor) == Plain<A>(0); };
  const auto swapped = !vanishes(b) && (vanishes(a) || plain(b.exponent.hi) > plain(a.exponent.hi));
  const Scaled<A> major = select(swapped, b, a);
  const Scaled<A> minor = select(swapped, a, b);
  return {major.exponent, major.factor + unscaled(minor.times_exp(-major.exponent))};
}

// The derivative of the highest order that a number carries.
template <typename A>
EXT_INLINE Scaled<Plain<A>> highest(const Scaled<A>& x) {
  return {plain(x.exponent), highest(x.factor * exp_around(x.exponent.hi, Plain<A>(1)))};
}

// The derivative in direction k.
template <typename V, int N>
EXT_INLINE Scaled<V> slope_in(int k, const Scaled<Dual<V, N>>& x) {
  return {plain(x.exponent), fma(x.factor.value, x.exponent.hi[k], x.factor[k])};
}

// For a positive factor.
template <typename A>
EXT_INLINE Extended<A> log_of(const Scaled<A>& x) {
  return x.exponent + log(x.factor);
}

}  // namespace ext::math::inline EXT_TARGET
