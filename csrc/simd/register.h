// The primitives on one hardware register: at::vec::Vectorized, plus an intrinsic where it has
// nothing as fast.
#pragma once

#include <ATen/cpu/vec/functional.h>
#include <ATen/cpu/vec/vec.h>

#include "simd/primitives.h"

namespace ext::simd::inline EXT_TARGET {
namespace native {

using at::vec::Vectorized;

template <typename T>
using Register = const Vectorized<T>&;

#ifdef CPU_CAPABILITY_AVX512

// at::vec expands each comparison into a vector and compares that again to blend. Here a mask
// stays in its mask register.
template <typename T>
struct Mask {
  std::conditional_t<sizeof(T) == 2, __mmask32,
                     std::conditional_t<sizeof(T) == 4, __mmask16, __mmask8>>
      bits;

  friend Mask operator&(Mask a, Mask b) { return {decltype(bits)(a.bits & b.bits)}; }
  friend Mask operator|(Mask a, Mask b) { return {decltype(bits)(a.bits | b.bits)}; }
  friend Mask operator~(Mask a) { return {decltype(bits)(~a.bits)}; }
};

template <typename T>
EXT_INLINE bool any(Mask<T> mask) {
  return mask.bits != 0;
}

#define EXT_MASKED_PRIMITIVES(T, suffix, less_than, less_or_equal, equal_to)                 \
  EXT_INLINE Mask<T> less(Register<T> a, Register<T> b) {                                    \
    return {_mm512_cmp_##suffix##_mask(a, b, less_than)};                                    \
  }                                                                                          \
  EXT_INLINE Mask<T> less_equal(Register<T> a, Register<T> b) {                              \
    return {_mm512_cmp_##suffix##_mask(a, b, less_or_equal)};                                \
  }                                                                                          \
  EXT_INLINE Mask<T> equal(Register<T> a, Register<T> b) {                                   \
    return {_mm512_cmp_##suffix##_mask(a, b, equal_to)};                                     \
  }                                                                                          \
  EXT_INLINE Vectorized<T> select(Mask<T> mask, Register<T> if_true, Register<T> if_false) { \
    return _mm512_mask_blend_##suffix(mask.bits, if_false, if_true);                         \
  }

EXT_MASKED_PRIMITIVES(float, ps, _CMP_LT_OQ, _CMP_LE_OQ, _CMP_EQ_OQ)
EXT_MASKED_PRIMITIVES(double, pd, _CMP_LT_OQ, _CMP_LE_OQ, _CMP_EQ_OQ)
EXT_MASKED_PRIMITIVES(int16_t, epi16, _MM_CMPINT_LT, _MM_CMPINT_LE, _MM_CMPINT_EQ)
#undef EXT_MASKED_PRIMITIVES

EXT_INLINE Vectorized<float> ldexp(Register<float> x, Register<float> k) {
  return _mm512_scalef_ps(x, k);
}

EXT_INLINE Vectorized<double> ldexp(Register<double> x, Register<double> k) {
  return _mm512_scalef_pd(x, k);
}

EXT_INLINE Vectorized<float> exponent(Register<float> x) {
  return _mm512_getexp_ps(x);
}

EXT_INLINE Vectorized<double> exponent(Register<double> x) {
  return _mm512_getexp_pd(x);
}

EXT_INLINE Vectorized<float> significand(Register<float> x) {
  return _mm512_getmant_ps(x, _MM_MANT_NORM_p75_1p5, _MM_MANT_SIGN_zero);
}

EXT_INLINE Vectorized<double> significand(Register<double> x) {
  return _mm512_getmant_pd(x, _MM_MANT_NORM_p75_1p5, _MM_MANT_SIGN_zero);
}

#else

template <typename T>
using Mask = Vectorized<T>;

template <typename T>
EXT_INLINE bool any(Register<T> mask) {
#ifdef CPU_CAPABILITY_AVX2
  return _mm256_movemask_epi8(at::vec::cast<int32_t>(mask)) != 0;
#else
  return vmaxvq_u32(vreinterpretq_u32_s32(at::vec::cast<int32_t>(mask))) != 0;
#endif
}

template <typename T>
EXT_INLINE Mask<T> less(Register<T> a, Register<T> b) {
  return a < b;
}

template <typename T>
EXT_INLINE Mask<T> less_equal(Register<T> a, Register<T> b) {
  return a <= b;
}

template <typename T>
EXT_INLINE Mask<T> equal(Register<T> a, Register<T> b) {
  return a == b;
}

template <typename T>
EXT_INLINE Vectorized<T> select(Register<T> mask, Register<T> if_true, Register<T> if_false) {
  return Vectorized<T>::blendv(if_false, if_true, mask);
}

#endif

template <typename T>
EXT_INLINE Vectorized<T> fma(Register<T> a, Register<T> b, Register<T> c) {
  return at::vec::fmadd(a, b, c);
}

template <typename T>
EXT_INLINE Vectorized<T> abs(Register<T> x) {
  return x.abs();
}

template <typename T>
EXT_INLINE Vectorized<T> sqrt(Register<T> x) {
  return x.sqrt();
}

template <typename T>
EXT_INLINE Vectorized<T> copysign(Register<T> magnitude, Register<T> sign) {
  return magnitude.abs() | (sign & Vectorized<T>(T(-0.0)));
}

template <std::floating_point T>
EXT_INLINE Mask<T> isnan(Register<T> x) {
  return ~equal(x, x);
}

template <typename T>
EXT_INLINE Vectorized<T> at_least(Register<T> x, Register<T> low) {
  return at::vec::clamp_min(x, low);
}

template <typename T>
EXT_INLINE Vectorized<T> at_most(Register<T> x, Register<T> high) {
  return at::vec::clamp_max(x, high);
}

template <typename T>
EXT_INLINE Vectorized<T> clamp(Register<T> x, Register<T> low, Register<T> high) {
#ifdef CPU_CAPABILITY_NEON
  // Its min and max order the two zeros, where a comparison keeps x.
  const auto raised = select(less(x, low), low, x);
  return select(less(high, raised), high, raised);
#else
  return at::vec::clamp(x, low, high);
#endif
}

template <typename T, typename Function>
EXT_INLINE Vectorized<T> on_bits(Register<T> x, Function function) {
  return at::vec::cast<T>(function(at::vec::cast<at::vec::int_same_size_t<T>>(x)));
}

EXT_INLINE std::pair<Vectorized<double>, Vectorized<double>> widen(Register<float> x) {
#if defined(CPU_CAPABILITY_AVX512)
  return {_mm512_cvtps_pd(_mm512_castps512_ps256(x)),
          _mm512_cvtps_pd(_mm512_extractf32x8_ps(x, 1))};
#elif defined(CPU_CAPABILITY_AVX2)
  return {_mm256_cvtps_pd(_mm256_castps256_ps128(x)), _mm256_cvtps_pd(_mm256_extractf128_ps(x, 1))};
#else
  return {vcvt_f64_f32(vget_low_f32(x)), vcvt_high_f64_f32(x)};
#endif
}

EXT_INLINE Vectorized<float> round_to_float(Register<double> first, Register<double> second) {
#if defined(CPU_CAPABILITY_AVX512)
  return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(first)), _mm512_cvtpd_ps(second),
                            1);
#elif defined(CPU_CAPABILITY_AVX2)
  return _mm256_set_m128(_mm256_cvtpd_ps(second), _mm256_cvtpd_ps(first));
#else
  return vcvt_high_f32_f64(vcvt_f32_f64(first), second);
#endif
}

}  // namespace native
}  // namespace ext::simd::inline EXT_TARGET
