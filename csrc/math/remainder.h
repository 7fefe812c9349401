// Remainders. That of a truncated division is always representable, so an FMA finds it exactly once
// the quotient is known.
#pragma once

#include "math/namespace.h"

namespace ext::math::inline EXT_TARGET {

// Which way the quotient goes to an integer: toward zero for fmod, down for remainder.
enum class Rounding { Truncate, Floor };

namespace detail {

// Up to here every integer is representable.
template <typename V>
EXT_INLINE V max_exact_quotient() {
  return V(2 / Limits<V>::epsilon());
}

// a - q b, for the floor q of a rounded a / b. If that was rounded up to an integer, the result is
// negative. An infinite b goes no times into a.
template <typename V>
EXT_INLINE V residual(V a, V b, V q) {
  return fma(-q, at_most(b, V(Limits<V>::max())), a);
}

// a mod b, for a >= 0 and b > 0 whose rounded quotient is below max_exact_quotient.
template <typename V>
EXT_INLINE V short_division(V a, V b, V quotient) {
  const V r = residual(a, b, floor(quotient));
  return select(r < V(0), r + b, r);
}

// The same for any quotient. Each step divides by b times a power of two, and so takes off nearly
// as many bits as a significand has. NaN unless a is finite and b > 0.
template <typename V>
EXT_OUTLINE V long_division(V a, V b) {
  const auto valid = a < infinity<V>() && b > V(0);
  a = select(valid, a, V(0));
  b = select(valid, b, V(1));
  const V significand = decompose(b).significand;
  while (true) {
    const auto far = a / b >= max_exact_quotient<V>();
    // Two significands differ by less than a factor of 2.
    const V shifted = ldexp(significand, decompose(a).exponent - V(Limits<V>::digits - 2));
    const V divisor = select(far, shifted, b);
    a = short_division(a, divisor, a / divisor);
    if (!any(far)) {
      return select(valid, a, nan<V>());
    }
  }
}

}  // namespace detail

// x - trunc(x / y) y, exactly, with the sign of x.
template <typename V>
EXT_INLINE V fmod(V x, V y) {
  const V a = abs(x), b = abs(y);
  const V quotient = a / b;
  const bool is_long = any(!(quotient < detail::max_exact_quotient<V>()));
  return copysign(is_long ? detail::long_division(a, b) : detail::short_division(a, b, quotient),
                  x);
}

// x - q y, where q is the quotient x / y made whole. With Floor it has the sign of y, unless it is
// zero, and is rounded once.
template <Rounding kRounding, typename V>
EXT_INLINE V remainder(V x, V y) {
  const V r = fmod(x, y);
  return kRounding == Rounding::Floor ? select(r * copysign(V(1), y) < V(0), r + y, r) : r;
}

// That q, exact below max_exact_quotient and within 1 ULP beyond.
template <Rounding kRounding, typename V>
EXT_INLINE V whole_quotient(V x, V y) {
  const V a = abs(x), b = abs(y);
  const V q = floor(a / b);
  const V r = select(q < detail::max_exact_quotient<V>(), detail::residual(a, b, q), V(0));
  const V sign = copysign(V(1), x) * copysign(V(1), y);
  const V down = select(r < V(0), q - V(1), q);
  const V up = select(r > V(0), q + V(1), q);
  return sign * (kRounding == Rounding::Floor ? select(sign < V(0), up, down) : down);
}

// The remainder of integers. A zero divisor gives all ones, as ATen's CUDA kernel does.
template <Rounding kRounding, std::integral T>
EXT_INLINE T integer_remainder(T x, T y) {
  // Division by either would trap. By 1 the remainder is 0, as it is by -1.
  const T divisor = y == 0 || (std::is_signed_v<T> && y == T(-1)) ? T(1) : y;
  T r;
  if constexpr (sizeof(T) < 8) {
    // These quotients truncate to the right integer, and have vector instructions.
    using Float = std::conditional_t<sizeof(T) == 4, double, float>;
    r = x - static_cast<int32_t>(static_cast<Float>(x) / static_cast<Float>(divisor)) * divisor;
  } else {
    r = x % divisor;
  }
  const bool wraps = (kRounding == Rounding::Floor) & (r != 0) & ((r ^ y) < 0);
  return (r + (y & -T(wraps))) | -T(y == 0);
}

}  // namespace ext::math::inline EXT_TARGET
