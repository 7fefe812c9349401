// Dual numbers: a lane that carries a derivative, so that the body of a function also computes it.
// Dual<V> gives a first derivative, Dual<V, N> those in N directions at once, and Dual<Dual<V>> a
// second, pure or mixed. By convention, V is the plain lane, and a type named A is any of the four.
#pragma once

#include "numeric/slopes.h"

namespace ext::numeric::inline EXT_TARGET {

template <typename A, int N = 1>
struct Dual;

// The number without its derivatives.
template <typename V>
EXT_INLINE V plain(V x) {
  return x;
}

template <typename A, int N>
EXT_INLINE auto plain(const Dual<A, N>& x) {
  return plain(x.value);
}

template <typename A>
struct PlainLane {
  using type = A;
};

template <typename A, int N>
struct PlainLane<Dual<A, N>> : PlainLane<A> {};

template <typename A>
using Plain = typename PlainLane<A>::type;

// The result of comparing lanes.
template <typename A>
using Condition = decltype(Plain<A>(0) < Plain<A>(0));

namespace detail {

template <typename Body>
EXT_OUTLINE_ON_CPU auto out_of_line(Body body) {
  return body();
}

}  // namespace detail

// body(), for an operation on numbers of the type A. Inlined, those with second derivatives would
// take most of the build's time.
template <typename A, typename Body>
EXT_INLINE auto compactly(Body body) {
  if constexpr (std::same_as<A, Dual<Dual<Plain<A>>>>) {
    return detail::out_of_line(body);
  } else {
    return body();
  }
}

// A constant may enter as a plain lane, which is cheaper than a Dual with slopes of zero. Several
// directions are for first derivatives, and do not nest.
template <typename A, int N>
struct Dual {
  using value_type = element_t<A>;
  using V = Plain<A>;
  using Slope = std::conditional_t<N == 1, A, Slopes<A, N>>;
  static_assert(N == 1 || std::same_as<A, V>, "a second derivative has one direction");

  A value;
  Slope slope;

  Dual() = default;
  EXT_INLINE Dual(A value, Slope slope) : value(value), slope(slope) {}

  template <typename Constant>
    requires Number<Constant> || std::same_as<Constant, V>
  EXT_INLINE explicit Dual(Constant constant) : value(A(constant)), slope(Slope(0)) {}

  // The slope in direction k.
  EXT_INLINE A& operator[](int k) {
    if constexpr (N == 1) {
      return slope;
    } else {
      return slope.in[k];
    }
  }

  EXT_INLINE const A& operator[](int k) const {
    if constexpr (N == 1) {
      return slope;
    } else {
      return slope.in[k];
    }
  }

  friend EXT_INLINE Dual operator-(const Dual& a) { return {-a.value, -a.slope}; }
  friend EXT_INLINE Dual operator+(const Dual& a, V c) { return {a.value + c, a.slope}; }
  friend EXT_INLINE Dual operator-(const Dual& a, V c) { return {a.value - c, a.slope}; }
  friend EXT_INLINE Dual operator*(const Dual& a, V c) { return {a.value * c, a.slope * c}; }
  friend EXT_INLINE Dual operator+(V c, const Dual& a) { return a + c; }
  friend EXT_INLINE Dual operator*(V c, const Dual& a) { return a * c; }
  friend EXT_INLINE Dual operator-(V c, const Dual& a) { return {c - a.value, -a.slope}; }

  friend EXT_INLINE Dual operator+(const Dual& a, const Dual& b) {
    return {a.value + b.value, a.slope + b.slope};
  }

  friend EXT_INLINE Dual operator-(const Dual& a, const Dual& b) {
    return {a.value - b.value, a.slope - b.slope};
  }

  friend EXT_INLINE Dual operator*(const Dual& a, const Dual& b) {
    return compactly<Dual>(
        [&] { return Dual{a.value * b.value, fma(a.slope, b.value, a.value * b.slope)}; });
  }

  friend EXT_INLINE Dual fma(const Dual& a, const Dual& b, const Dual& c) {
    return compactly<Dual>([&] {
      return Dual{fma(a.value, b.value, c.value),
                  fma(a.slope, b.value, fma(a.value, b.slope, c.slope))};
    });
  }

  friend EXT_INLINE Dual fma(const Dual& a, const Dual& b, V c) {
    return {fma(a.value, b.value, c), fma(a.slope, b.value, a.value * b.slope)};
  }

  friend EXT_INLINE Dual fma(V c, const Dual& a, const Dual& b) {
    return {fma(c, a.value, b.value), fma(c, a.slope, b.slope)};
  }

  friend EXT_INLINE Dual operator/(const Dual& a, const Dual& b) {
    return compactly<Dual>([&] {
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
    return compactly<Dual>(
        [&] { return Dual{select(mask, a.value, b.value), select(mask, a.slope, b.slope)}; });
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

// f(u), for an f whose other arguments have the type X. Where those are plain, f gets a slope of 1,
// which the compiler drops from each product, and the chain rule follows.
template <typename X, typename A, typename Function>
EXT_INLINE A with_unit_slope(const A& u, Function f) {
  if constexpr (std::same_as<A, Dual<X>> && std::same_as<X, Plain<X>>) {
    const A result = f(A{u.value, X(1)});
    return {result.value, result.slope * u.slope};
  } else {
    return f(u);
  }
}

// One number from its slopes in two directions.
template <typename V>
EXT_INLINE Dual<V, 2> joined(const Dual<V>& first, const Dual<V>& second) {
  Dual<V, 2> both(first.value);
  both[0] = first.slope;
  both[1] = second.slope;
  return both;
}

// x, with its value replaced by a more accurate one.
template <typename V>
EXT_INLINE V with_value(V, V value) {
  return value;
}

template <typename A, int N>
EXT_INLINE Dual<A, N> with_value(const Dual<A, N>& x, Plain<A> value) {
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

// Whether a change still counts, in the value or in any derivative. At an integer parameter, a
// continued fraction can end while its derivatives go on.
template <typename V>
EXT_INLINE auto significant(V change, V total, double tolerance) {
  return abs(change) > abs(total) * V(tolerance);
}

template <typename A, int N>
EXT_INLINE auto significant(const Dual<A, N>& change, const Dual<A, N>& total, double tolerance) {
  auto result = significant(change.value, total.value, tolerance);
  for (int k = 0; k < N; ++k) {
    result = result || significant(change[k], total[k], tolerance);
  }
  return result;
}

// 1 / x. First derivatives need no division of their own.
template <typename A>
EXT_INLINE A reciprocal(const A& x) {
  return A(1) / x;
}

template <typename V, int N>
  requires std::same_as<V, Plain<V>>
EXT_INLINE Dual<V, N> reciprocal(const Dual<V, N>& x) {
  const V r = V(1) / x.value;
  return {r, x.slope * -r * r};
}

// e^x and log(x) around a value that the caller has computed.
template <typename V>
EXT_INLINE V exp_around(V, V value) {
  return value;
}

template <typename A, int N>
EXT_INLINE Dual<A, N> exp_around(const Dual<A, N>& x, Plain<A> value) {
  const A f = exp_around(x.value, value);
  return {f, f * x.slope};
}

template <typename V>
EXT_INLINE V log_around(V, V value) {
  return value;
}

template <typename A, int N>
EXT_INLINE Dual<A, N> log_around(const Dual<A, N>& x, Plain<A> value) {
  return {log_around(x.value, value), x.slope / x.value};
}

}  // namespace ext::numeric::inline EXT_TARGET
