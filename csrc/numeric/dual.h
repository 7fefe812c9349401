// Dual numbers: a lane that carries a derivative, so that the body of a function also computes it.
// Dual<V> gives a first derivative and Dual<Dual<V>> a second, pure or mixed. By convention, a type
// named A is any of the three, and V is the plain lane.
#pragma once

#include "simd/primitives.h"

namespace ext::numeric::inline EXT_TARGET {

using namespace simd;

template <typename A>
struct Dual;

template <typename V>
EXT_INLINE V plain(V x) {
  return x;
}

template <typename A>
EXT_INLINE auto plain(const Dual<A>& x) {
  return plain(x.value);
}

template <typename A>
struct PlainLane {
  using type = A;
};

template <typename A>
struct PlainLane<Dual<A>> : PlainLane<A> {};

template <typename A>
using Plain = typename PlainLane<A>::type;

// The result of comparing lanes.
template <typename A>
using Condition = decltype(Plain<A>(0) < Plain<A>(0));

template <typename Body>
EXT_OUTLINE_ON_CPU auto out_of_line(Body body) {
  return body();
}

template <typename A>
struct Dual {
  using value_type = element_t<A>;
  using V = Plain<A>;

  A value;
  A slope;

  Dual() = default;
  EXT_INLINE Dual(A value, A slope) : value(value), slope(slope) {}

  template <typename Constant>
    requires Number<Constant> || std::same_as<Constant, V>
  EXT_INLINE explicit Dual(Constant constant) : value(A(constant)), slope(A(0)) {}

  friend EXT_INLINE Dual operator-(const Dual& a) { return {-a.value, -a.slope}; }
  friend EXT_INLINE Dual operator+(const Dual& a, V c) { return {a.value + c, a.slope}; }
  friend EXT_INLINE Dual operator-(const Dual& a, V c) { return {a.value - c, a.slope}; }
  friend EXT_INLINE Dual operator*(const Dual& a, V c) { return {a.value * c, a.slope * c}; }

  friend EXT_INLINE Dual operator+(const Dual& a, const Dual& b) {
    return {a.value + b.value, a.slope + b.slope};
  }

  friend EXT_INLINE Dual operator-(const Dual& a, const Dual& b) {
    return {a.value - b.value, a.slope - b.slope};
  }

  friend EXT_INLINE Dual operator*(const Dual& a, const Dual& b) {
    return compactly(
        [&] { return Dual{a.value * b.value, fma(a.slope, b.value, a.value * b.slope)}; });
  }

  friend EXT_INLINE Dual fma(const Dual& a, const Dual& b, const Dual& c) {
    return compactly([&] {
      return Dual{fma(a.value, b.value, c.value),
                  fma(a.slope, b.value, fma(a.value, b.slope, c.slope))};
    });
  }

  friend EXT_INLINE Dual operator/(const Dual& a, const Dual& b) {
    return compactly([&] {
      const A quotient = a.value / b.value;
      return Dual{quotient, fma(-quotient, b.slope, a.slope) / b.value};
    });
  }

  friend EXT_INLINE Dual ldexp(const Dual& x, V k) {
    return {ldexp(x.value, k), ldexp(x.slope, k)};
  }

  friend EXT_INLINE Dual sqrt(const Dual& x) {
    const A root = sqrt(x.value);
    return {root, x.slope / (root + root)};
  }

  // Comparisons are of the values.
  friend EXT_INLINE auto operator==(const Dual& a, const Dual& b) { return a.value == b.value; }
  friend EXT_INLINE auto operator<(const Dual& a, const Dual& b) { return a.value < b.value; }
  friend EXT_INLINE auto operator>(const Dual& a, const Dual& b) { return b < a; }
  friend EXT_INLINE Dual abs(const Dual& x) { return select(x < Dual(0), -x, x); }
  friend EXT_INLINE Dual at_most(const Dual& x, const Dual& high) {
    return select(x > high, high, x);
  }
  friend EXT_INLINE Dual clamp(const Dual& x, const Dual& low, const Dual& high) {
    return at_most(select(x < low, low, x), high);
  }

  template <typename Mask>
  friend EXT_INLINE Dual select(Mask mask, const Dual& a, const Dual& b) {
    return compactly(
        [&] { return Dual{select(mask, a.value, b.value), select(mask, a.slope, b.slope)}; });
  }

 private:
  // Inlined, second derivatives would take most of the build's time.
  template <typename Body>
  static EXT_INLINE Dual compactly(Body body) {
    if constexpr (std::same_as<A, V>) {
      return body();
    } else {
      return out_of_line(body);
    }
  }
};

// The argument of a function, moving at these rates in the first and the second differentiation.
template <typename A, typename V>
EXT_INLINE A variable(V at, V first, V second) {
  if constexpr (std::same_as<A, V>) {
    return at;
  } else if constexpr (std::same_as<A, Dual<V>>) {
    return {at, first};
  } else {
    return {{at, first}, {second, V(0)}};
  }
}

// The derivative of the highest order that a number carries.
template <typename V>
EXT_INLINE V highest(V x) {
  return x;
}

template <typename A>
EXT_INLINE auto highest(const Dual<A>& x) {
  return highest(x.slope);
}

// x, with its value replaced by a more accurate one.
template <typename V>
EXT_INLINE V with_value(V, V value) {
  return value;
}

template <typename A>
EXT_INLINE Dual<A> with_value(const Dual<A>& x, Plain<A> value) {
  return {with_value(x.value, value), x.slope};
}

template <typename V>
EXT_INLINE auto is_finite(V x) {
  return abs(x) < infinity<V>();
}

template <typename A>
EXT_INLINE auto is_finite(const Dual<A>& x) {
  return is_finite(x.value) && is_finite(x.slope);
}

// Whether a change is negligible in the value and in each derivative. At an integer parameter, a
// continued fraction can end while its derivatives go on.
template <typename V>
EXT_INLINE auto negligible(V change, V total, double tolerance) {
  return !(abs(change) > abs(total) * V(tolerance));
}

template <typename A>
EXT_INLINE auto negligible(const Dual<A>& change, const Dual<A>& total, double tolerance) {
  return negligible(change.value, total.value, tolerance) &&
         negligible(change.slope, total.slope, tolerance);
}

// e^x and log(x) around a value that the caller has computed.
template <typename V>
EXT_INLINE V exp_around(V, V value) {
  return value;
}

template <typename A>
EXT_INLINE Dual<A> exp_around(const Dual<A>& x, Plain<A> value) {
  const A f = exp_around(x.value, value);
  return {f, f * x.slope};
}

template <typename V>
EXT_INLINE V log_around(V, V value) {
  return value;
}

template <typename A>
EXT_INLINE Dual<A> log_around(const Dual<A>& x, Plain<A> value) {
  return {log_around(x.value, value), x.slope / x.value};
}

}  // namespace ext::numeric::inline EXT_TARGET
