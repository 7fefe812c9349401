// 16-bit floats in registers: widened for arithmetic, or left as they are for comparing.
#pragma once

#include "simd/register.h"

namespace ext::simd::inline EXT_TARGET {
namespace native {

// Two registers of floats and one of a 16-bit type hold the same elements. A pointwise kernel does
// not care in which order, so these four take the order that needs no shuffling.
using FloatPair = std::pair<Vectorized<float>, Vectorized<float>>;

EXT_INLINE FloatPair load_pair(const c10::BFloat16* source) {
  using Integers = Vectorized<int32_t>;
  const auto both = Integers::loadu(source);
  return {at::vec::cast<float>(both << Integers(16)),
          at::vec::cast<float>(both & Integers(~0xffff))};
}

// A NaN that came from a bfloat16 or from arithmetic has no low bits, so rounding leaves it a NaN.
EXT_INLINE void store_pair(c10::BFloat16* destination, Register<float> even, Register<float> odd) {
  using Integers = Vectorized<int32_t>;
  const auto rounded = [](Register<float> x) {
    const auto bits = at::vec::cast<int32_t>(x);
    return bits + Integers(0x7fff) + ((bits >> Integers(16)) & Integers(1));
  };
  (((rounded(even) >> Integers(16)) & Integers(0xffff)) | (rounded(odd) & Integers(~0xffff)))
      .store(destination);
}

EXT_INLINE FloatPair load_pair(const c10::Half* source) {
#if defined(CPU_CAPABILITY_AVX512)
  return {_mm512_cvtph_ps(_mm256_loadu_epi16(source)),
          _mm512_cvtph_ps(_mm256_loadu_epi16(source + 16))};
#elif defined(CPU_CAPABILITY_AVX2)
  const auto* halves = reinterpret_cast<const __m128i*>(source);
  return {_mm256_cvtph_ps(_mm_loadu_si128(halves)), _mm256_cvtph_ps(_mm_loadu_si128(halves + 1))};
#else
  const auto [first, second] = at::vec::convert_to_float(Vectorized<c10::Half>::loadu(source));
  return {first, second};
#endif
}

EXT_INLINE void store_pair(c10::Half* destination, Register<float> first, Register<float> second) {
#if defined(CPU_CAPABILITY_AVX512)
  _mm256_storeu_epi16(destination, _mm512_cvtps_ph(first, _MM_FROUND_TO_NEAREST_INT));
  _mm256_storeu_epi16(destination + 16, _mm512_cvtps_ph(second, _MM_FROUND_TO_NEAREST_INT));
#elif defined(CPU_CAPABILITY_AVX2)
  auto* halves = reinterpret_cast<__m128i*>(destination);
  _mm_storeu_si128(halves, _mm256_cvtps_ph(first, _MM_FROUND_TO_NEAREST_INT));
  _mm_storeu_si128(halves + 1, _mm256_cvtps_ph(second, _MM_FROUND_TO_NEAREST_INT));
#else
  at::vec::convert_from_float<c10::Half>(first, second).store(destination);
#endif
}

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

template <typename T>
struct RegisterOf {
  using type = at::vec::Vectorized<T>;
};

template <Narrow T>
struct RegisterOf<T> {
  using type = native::NarrowRegister<T>;
};

}  // namespace ext::simd::inline EXT_TARGET
