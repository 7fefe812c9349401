// A register of 16-bit floats that are only compared and selected, so need no widening.
#pragma once

#include "simd/register.h"

namespace ext::simd {
inline namespace CPU_CAPABILITY {
namespace native {

template <Narrow T>
struct NarrowRegister {
  using value_type = T;
  using Integers = Vectorized<int16_t>;

  Integers bits;

  NarrowRegister() = default;
  NarrowRegister(Integers bits) : bits(bits) {}
  explicit NarrowRegister(T value) : bits(static_cast<int16_t>(value.x)) {}

  static constexpr int size() { return Integers::size(); }
  static NarrowRegister loadu(const void* source) { return Integers::loadu(source); }
  void store(void* destination) const { bits.store(destination); }

  Integers magnitude() const { return bits & Integers(0x7fff); }

  // An integer that orders as the float does, with both zeros equal.
  Integers rank() const {
    return select(less(bits, Integers(0)), Integers(0) - magnitude(), magnitude());
  }
};

template <typename T>
EXT_INLINE Mask<int16_t> isnan(NarrowRegister<T> x) {
  return less(NarrowRegister<T>(Limits<T>::infinity()).bits, x.magnitude());
}

template <typename T>
EXT_INLINE NarrowRegister<T> select(Mask<int16_t> mask, NarrowRegister<T> if_true,
                                    NarrowRegister<T> if_false) {
  return select(mask, if_true.bits, if_false.bits);
}

template <typename T>
EXT_INLINE NarrowRegister<T> clamp(NarrowRegister<T> x, NarrowRegister<T> low,
                                   NarrowRegister<T> high) {
  const auto raised = select(less(high.rank(), low.rank()), high, low);
  const auto capped = select(less(high.rank(), x.rank()), high, x);
  return select(isnan(x), x, select(less(x.rank(), low.rank()), raised, capped));
}

}  // namespace native
}  // namespace CPU_CAPABILITY
}  // namespace ext::simd
