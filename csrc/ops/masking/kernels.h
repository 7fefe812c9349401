#pragma once

#include "kernel/functor.h"

namespace ext::ops::masking::inline EXT_TARGET {

// The type that stands for all of T's size.
template <typename T>
using SameSize =
    std::tuple_element_t<std::countr_zero(sizeof(T)),
                         std::tuple<int8_t, int16_t, int32_t, int64_t, c10::complex<double>>>;

template <typename T>
concept StandsForSize = std::same_as<T, SameSize<T>>;

// In arithmetic, since a compiler may branch on `?:`, and a random mask is mispredicted.
template <std::integral T>
EXT_INLINE T blend(uint8_t mask, T if_true, T if_false) {
  return if_false ^ ((if_true ^ if_false) & T(-T(mask != 0)));
}

EXT_INLINE c10::complex<double> blend(uint8_t mask, c10::complex<double> if_true,
                                      c10::complex<double> if_false) {
  const auto part = [&](double a, double b) {
    return std::bit_cast<double>(blend(mask, std::bit_cast<int64_t>(a), std::bit_cast<int64_t>(b)));
  };
  return {part(if_true.real(), if_false.real()), part(if_true.imag(), if_false.imag())};
}

template <StandsForSize T>
struct Where : Moving<T> {
  using inputs_t = std::tuple<bool, T, T>;

  EXT_INLINE T operator()(uint8_t condition, T x, T other) const {
    return blend(condition, x, other);
  }
};

template <StandsForSize T>
struct MaskedFill : Moving<T> {
  using inputs_t = std::tuple<T, bool>;
  T value;

  explicit MaskedFill(T value) : value(value) {}

  EXT_INLINE T operator()(T x, uint8_t mask) const { return blend(mask, value, x); }
};

using Kernels = KernelList<Where, MaskedFill>;

}  // namespace ext::ops::masking::inline EXT_TARGET
