// Exact readings of a Scalar, whose own conversions wrap negative numbers into unsigned types.
#pragma once

#include <c10/core/Scalar.h>

#include "ops/functor.h"

namespace ext::ops {

// Holds every integer that a Scalar can, and their differences.
using WideInteger = __int128;

inline bool is_integer(const c10::Scalar& value) {
  return value.isIntegral(/*includeBool=*/true);
}

inline WideInteger exact_integer(const c10::Scalar& value) {
  return value.isUnsigned() ? WideInteger{value.toUInt64()} : WideInteger{value.toLong()};
}

template <typename T>
bool fits(WideInteger value) {
  return Limits<T>::lowest() <= value && value <= Limits<T>::max();
}

}  // namespace ext::ops
