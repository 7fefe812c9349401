// Exact readings of a Scalar, whose own conversions wrap negative numbers into unsigned types.
#pragma once

#include <c10/core/Scalar.h>

#include "kernel/functor.h"

namespace ext::ops {

// Holds every integer that a Scalar can, and their differences.
using WideInteger = __int128;

inline bool holds_integer(const c10::Scalar& value) {
  return value.isIntegral(/*includeBool=*/true);
}

inline WideInteger exact_integer(const c10::Scalar& value) {
  return value.isUnsigned() ? WideInteger{value.toUInt64()} : WideInteger{value.toLong()};
}

// A double that rounds to any narrower type as the integer itself would.
inline double rounded_to_odd(WideInteger value) {
  constexpr WideInteger kLost = (1 << 11) - 1;
  const bool exact = static_cast<WideInteger>(static_cast<double>(value)) == value;
  return static_cast<double>(exact ? value : (value & ~kLost) | (kLost + 1));
}

template <typename T>
bool fits(WideInteger value) {
  return Limits<T>::lowest() <= value && value <= Limits<T>::max();
}

}  // namespace ext::ops
