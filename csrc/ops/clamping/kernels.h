#pragma once

#include <torch/version.h>

#include <optional>

#include "kernel/functor.h"

namespace ext::ops::clamping::inline EXT_TARGET {

template <typename T>
concept Ordered = Real<T> || std::same_as<T, bool>;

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

// The derivatives follow the installed ATen at ties and NaNs. From torch 2.14, clamp has no
// gradient on a scalar bound, and shares it evenly with a tensor bound.
constexpr bool kClampSplitsTies = TORCH_VERSION_MAJOR * 100 + TORCH_VERSION_MINOR >= 214;

template <Floating T>
struct ClampScalarBackward : Pointwise<T, Cost::Copy> {
  Wide<T> low;
  Wide<T> high;
  bool has_low;
  bool has_high;
  bool strict;  // no gradient on a bound

  ClampScalarBackward(std::optional<Wide<T>> low, std::optional<Wide<T>> high, bool strict)
      : low(low.value_or(0)),
        high(high.value_or(0)),
        has_low(low),
        has_high(high),
        strict(strict) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V x) const {
    const auto passed = [&](V a, V b) { return select(strict ? a > b : a >= b, grad, V(0)); };
    grad = has_low ? passed(x, V(low)) : grad;
    return has_high ? passed(V(high), x) : grad;
  }
};

enum class Operand { Self, Min, Max };

// One tensor bound: the result is the greater of two operands, or the lesser.
template <Floating T>
struct ClampOneSideBackward : Pointwise<T, Cost::Copy> {
  bool of_self;
  bool wins_if_greater;

  ClampOneSideBackward(Operand operand, Operand bound)
      : of_self(operand == Operand::Self), wins_if_greater(bound == Operand::Min) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V x, V bound) const {
    const V ours = of_self ? x : bound;
    const V theirs = of_self ? bound : x;
    const V a = wins_if_greater ? ours : theirs;
    const V b = wins_if_greater ? theirs : ours;
    if constexpr (kClampSplitsTies) {
      return select(a < b, V(0), select(a == b, grad * V(0.5), grad));
    } else {
      return select(of_self ? a >= b : a > b, grad, V(0));
    }
  }
};

template <Floating T>
struct ClampBackward : Pointwise<T, Cost::Copy> {
  Operand operand;

  explicit ClampBackward(Operand operand) : operand(operand) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V x, V low, V high) const {
    const V zero(0);
    const V shared = kClampSplitsTies ? grad * V(0.5) : (operand == Operand::Self ? grad : zero);
    const auto apart = low < high;
    if (operand == Operand::Min) {
      return select(x < low && low <= high, grad, select(x == low && apart, shared, zero));
    }
    if (operand == Operand::Max) {
      return select(x > high || low > high, grad, select(x == high && apart, shared, zero));
    }
    const auto inside = kClampSplitsTies ? !(x < low || x > high) : x >= low && x <= high;
    return select(inside, select((x == low || x == high) && apart, shared, grad), zero);
  }
};

using Kernels = KernelList<ClampScalar, Clamp, ClampMin, ClampMax, ClampScalarBackward,
                           ClampOneSideBackward, ClampBackward>;

}  // namespace ext::ops::clamping::inline EXT_TARGET
