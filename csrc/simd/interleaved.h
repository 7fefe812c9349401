// Pairs of numbers that lie side by side in memory, as the parts of a complex number do.
#pragma once

#include <utility>

#include "simd/lanes.h"

namespace ext::simd::inline EXT_TARGET {

#ifdef CPU_CAPABILITY_DEFAULT

template <typename V>
EXT_INLINE std::pair<V, V> deinterleave(V first, V second) {
  return {first, second};
}

template <typename V>
EXT_INLINE std::pair<V, V> interleave(V even, V odd) {
  return {even, odd};
}

#else

namespace native {

template <typename T>
EXT_INLINE std::pair<Vectorized<T>, Vectorized<T>> deinterleave(Register<T> a, Register<T> b) {
  return at::vec::deinterleave2(a, b);
}

template <typename T>
EXT_INLINE std::pair<Vectorized<T>, Vectorized<T>> interleave(Register<T> a, Register<T> b) {
  return at::vec::interleave2(a, b);
}

#ifdef CPU_CAPABILITY_AVX2
// at::vec moves all four registers across their halves, which is the slow kind of shuffle.
EXT_INLINE Vectorized<float> swap_middle_quarters(Register<float> x) {
  return _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(x), 0b11'01'10'00));
}

EXT_INLINE std::pair<Vectorized<float>, Vectorized<float>> deinterleave(Register<float> a,
                                                                        Register<float> b) {
  return {swap_middle_quarters(_mm256_shuffle_ps(a, b, 0b10'00'10'00)),
          swap_middle_quarters(_mm256_shuffle_ps(a, b, 0b11'01'11'01))};
}

EXT_INLINE std::pair<Vectorized<float>, Vectorized<float>> interleave(Register<float> a,
                                                                      Register<float> b) {
  const auto even = swap_middle_quarters(a), odd = swap_middle_quarters(b);
  return {_mm256_unpacklo_ps(even, odd), _mm256_unpackhi_ps(even, odd)};
}
#endif

}  // namespace native

template <typename V>
EXT_INLINE std::pair<V, V> deinterleave(V first, V second) {
  const auto [even0, odd0] = native::deinterleave(first.r0, first.r1);
  const auto [even1, odd1] = native::deinterleave(first.r2, first.r3);
  const auto [even2, odd2] = native::deinterleave(second.r0, second.r1);
  const auto [even3, odd3] = native::deinterleave(second.r2, second.r3);
  return {{even0, even1, even2, even3}, {odd0, odd1, odd2, odd3}};
}

template <typename V>
EXT_INLINE std::pair<V, V> interleave(V even, V odd) {
  const auto [r0, r1] = native::interleave(even.r0, odd.r0);
  const auto [r2, r3] = native::interleave(even.r1, odd.r1);
  const auto [r4, r5] = native::interleave(even.r2, odd.r2);
  const auto [r6, r7] = native::interleave(even.r3, odd.r3);
  return {{r0, r1, r2, r3}, {r4, r5, r6, r7}};
}

#endif

// The first and the second of each of width<V> pairs.
template <typename V, typename T>
EXT_INLINE std::pair<V, V> load_interleaved(const T* source) {
  return deinterleave(load<V>(source), load<V>(source + width<V>));
}

template <typename V, typename T>
EXT_INLINE void store_interleaved(T* destination, V even, V odd) {
  const auto [first, second] = interleave(even, odd);
  store(destination, first);
  store(destination + width<V>, second);
}

}  // namespace ext::simd::inline EXT_TARGET
