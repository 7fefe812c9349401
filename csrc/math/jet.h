// A lane that carries its first two derivatives in one variable, so that the body of a function
// also computes these.
#pragma once

#include "math/erf.h"
#include "math/gamma.h"
#include "math/power.h"

namespace ext::math {

template <typename V>
struct Jet {
  using value_type = element_t<V>;

  V value;
  V first;
  V second;

  EXT_INLINE Jet(V value, V first, V second) : value(value), first(first), second(second) {}

  template <typename Constant>
  EXT_INLINE explicit Jet(Constant constant) : Jet(V(constant), V(0), V(0)) {}

  static EXT_INLINE Jet variable(V at) { return {at, V(1), V(0)}; }

  // f of this, given f and its derivatives at the value.
  EXT_INLINE Jet chain(V f, V slope, V curvature) const {
    return {f, slope * first, fma(curvature * first, first, slope * second)};
  }

  friend EXT_INLINE Jet operator+(Jet a, Jet b) {
    return {a.value + b.value, a.first + b.first, a.second + b.second};
  }
  friend EXT_INLINE Jet operator-(Jet a) { return {-a.value, -a.first, -a.second}; }
  friend EXT_INLINE Jet operator-(Jet a, Jet b) { return a + -b; }

  friend EXT_INLINE Jet operator*(Jet a, Jet b) {
    return {a.value * b.value, fma(a.first, b.value, a.value * b.first),
            fma(a.first + a.first, b.first, fma(a.second, b.value, a.value * b.second))};
  }

  friend EXT_INLINE Jet operator/(Jet a, Jet b) {
    const V value = a.value / b.value;
    const V first = fma(-value, b.first, a.first) / b.value;
    return {value, first,
            fma(-(first + first), b.first, fma(-value, b.second, a.second)) / b.value};
  }

  friend EXT_INLINE Jet ldexp(Jet x, V k) {
    return {ldexp(x.value, k), ldexp(x.first, k), ldexp(x.second, k)};
  }
  friend EXT_INLINE Jet fma(Jet a, Jet b, Jet c) { return a * b + c; }

  friend EXT_INLINE Jet sqrt(Jet x) {
    const V f = sqrt(x.value);
    return x.chain(f, V(0.5) / f, V(-0.25) / f / x.value);
  }

  template <typename Mask>
  friend EXT_INLINE Jet select(Mask mask, Jet a, Jet b) {
    return {select(mask, a.value, b.value), select(mask, a.first, b.first),
            select(mask, a.second, b.second)};
  }
};

// The lane without its derivatives, for comparing.
template <typename V>
EXT_INLINE V plain(V x) {
  return x;
}

template <typename V>
EXT_INLINE V plain(Jet<V> x) {
  return x.value;
}

template <typename V>
EXT_INLINE V with_value(V, V value) {
  return value;
}

template <typename V>
EXT_INLINE Jet<V> with_value(Jet<V> x, V value) {
  return {value, x.first, x.second};
}

template <typename V>
EXT_INLINE auto is_finite(V x) {
  return abs(x) < infinity<V>();
}

template <typename V>
EXT_INLINE auto is_finite(Jet<V> x) {
  return is_finite(x.value) && is_finite(x.first) && is_finite(x.second);
}

// Whether a change is negligible in the value and in each derivative. At an integer parameter, a
// continued fraction can end while its derivatives go on.
template <typename V, typename Tolerance>
EXT_INLINE auto negligible(V change, V total, Tolerance tolerance) {
  return !(abs(change) > abs(total) * V(tolerance));
}

template <typename V, typename Tolerance>
EXT_INLINE auto negligible(Jet<V> change, Jet<V> total, Tolerance tolerance) {
  return negligible(change.value, total.value, tolerance) &&
         negligible(change.first, total.first, tolerance) &&
         negligible(change.second, abs(total.second) + abs(total.first), tolerance);
}

template <typename V>
EXT_INLINE Jet<V> exp(Jet<V> x) {
  const V f = exp(x.value);
  return x.chain(f, f, f);
}

template <typename V>
EXT_INLINE Jet<V> power(V x, Jet<V> c) {
  const V f = power(x, c.value);
  const V logarithm = log(x);
  return c.chain(f, f * logarithm, f * logarithm * logarithm);
}

template <typename V>
EXT_INLINE Jet<V> expm1(Jet<V> x) {
  const V slope = exp(x.value);
  return x.chain(expm1(x.value), slope, slope);
}

template <typename V>
EXT_INLINE Jet<V> log(Jet<V> x) {
  const Jet<V> relative{V(1), x.first / x.value, x.second / x.value};
  return relative.chain(log(x.value), V(1), V(-1));
}

template <typename V>
EXT_INLINE Jet<V> erfc(Jet<V> x) {
  const V slope = erf_slope(x.value);
  return x.chain(erfc(x.value), -slope, V(2) * x.value * slope);
}

template <typename V>
EXT_INLINE Jet<V> lgamma1p(Jet<V> x) {
  return x.chain(lgamma1p(x.value), digamma(V(1) + x.value), trigamma(V(1) + x.value));
}

}  // namespace ext::math
