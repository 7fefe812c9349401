#pragma once

#include "ops/functor.h"

namespace ext::ops::clamping {

template <typename T>
concept Ordered = Real<T> || std::same_as<T, bool>;

// Nothing is computed, so nothing is widened.
template <typename T>
using Comparing = Pointwise<T, Cost::Copy, std::conditional_t<std::same_as<T, bool>, uint8_t, T>>;

template <typename T>
EXT_INLINE T no_lower_bound() {
  return Floating<T> ? T(-Limits<T>::infinity()) : Limits<T>::lowest();
}

template <typename T>
EXT_INLINE T no_upper_bound() {
  return Floating<T> ? Limits<T>::infinity() : Limits<T>::max();
}

// `result`, unless the bound is NaN.
template <typename V>
EXT_INLINE V unless_nan(V bound, V result) {
  if constexpr (Floating<element_t<V>>) {
    return select(isnan(bound), bound, result);
  } else {
    return result;
  }
}

// The scalar forms, with bounds that are not NaN.
template <Real T>
struct ClampScalar : Comparing<T> {
  T low;
  T high;

  ClampScalar(T low, T high) : low(low), high(high) {}

  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return clamp(x, V(low), V(high));
  }
};

template <Real T>
struct Clamp : Comparing<T> {
  template <typename V>
  EXT_INLINE V operator()(V x, V low, V high) const {
    return unless_nan(low, unless_nan(high, clamp(x, low, high)));
  }
};

template <Ordered T>
struct ClampMin : Comparing<T> {
  template <typename V>
  EXT_INLINE V operator()(V x, V low) const {
    return unless_nan(low, clamp(x, low, V(no_upper_bound<element_t<V>>())));
  }
};

template <Ordered T>
struct ClampMax : Comparing<T> {
  template <typename V>
  EXT_INLINE V operator()(V x, V high) const {
    return unless_nan(high, clamp(x, V(no_lower_bound<element_t<V>>()), high));
  }
};

using Kernels = KernelList<ClampScalar, Clamp, ClampMin, ClampMax>;

}  // namespace ext::ops::clamping
