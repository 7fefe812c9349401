// The traits of a precision, from which tolerances and the limits of ranges follow.
#pragma once

#include <algorithm>
#include <numbers>

#include "simd/primitives.h"

namespace ext::numeric::inline EXT_TARGET {

using namespace simd;

// T is float, double, or a lane type of either.
template <typename T>
  requires std::floating_point<element_t<T>>
struct Precision {
  static constexpr int digits = Limits<T>::digits;

  // u = 2^-digits, the largest relative error of one rounding.
  static constexpr double unit_roundoff = static_cast<double>(Limits<T>::epsilon()) / 2;

  // A series that is summed in double, for a result in T, ends at a term this far below its sum.
  // At u / 16, what is left out adds little to the result's own rounding: 2^-28 for float. A term
  // under 2^-52 is at the last bit of the sum itself, so that is the floor, and double's tolerance.
  static constexpr double series_tolerance =
      std::max(unit_roundoff / 16, Limits<double>::epsilon());

  // The logarithms of the least normal number, and of the threshold of overflow.
  static constexpr double log_min = (Limits<T>::min_exponent - 1) * std::numbers::ln2;
  static constexpr double log_max = Limits<T>::max_exponent * std::numbers::ln2;
};

// 2^-60. In either precision, a smaller number is lost when it is added to 1, even after a modest
// factor. Its square is still a normal float.
constexpr double kNegligible = Precision<double>::unit_roundoff / 128;

}  // namespace ext::numeric::inline EXT_TARGET
