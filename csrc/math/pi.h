// Pi to twice the working precision.
#pragma once

#include <numbers>

#include "math/namespace.h"

namespace ext::math::inline EXT_TARGET {

// For a factor that is a power of two.
template <typename V>
EXT_INLINE TwoPart<V> pi_times(double factor) {
  const auto [hi, lo] =
      two_part_cast<element_t<V>>({std::numbers::pi * factor, 1.2246467991473532e-16 * factor});
  return {V(hi), V(lo)};
}

}  // namespace ext::math::inline EXT_TARGET
