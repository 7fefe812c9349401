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

template <typename R>
EXT_INLINE R negate(const R& x) {
  return x.neg();
}

// On x86 that is an exclusive or, which the compiler does not fold into an FMA as it does its own.
#if defined(CPU_CAPABILITY_AVX512)
EXT_INLINE Vectorized<float> negate(Register<float> x) {
  return -static_cast<__m512>(x);
}
EXT_INLINE Vectorized<double> negate(Register<double> x) {
  return -static_cast<__m512d>(x);
}
#elif defined(CPU_CAPABILITY_AVX2)
EXT_INLINE Vectorized<float> negate(Register<float> x) {
  return -static_cast<__m256>(x);
}
EXT_INLINE Vectorized<double> negate(Register<double> x) {
  return -static_cast<__m256d>(x);
}
#endif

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

template <typename T>
EXT_INLINE Vectorized<T> flip_sign(Register<T> x, Register<T> sign) {
  return x ^ (sign & Vectorized<T>(T(-0.0)));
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

EXT_INLINE Vectorized<float> shift_right(Register<float> x, int count) {
#if defined(CPU_CAPABILITY_AVX512)
  return _mm512_castsi512_ps(_mm512_srli_epi32(_mm512_castps_si512(x), count));
#elif defined(CPU_CAPABILITY_AVX2)
  return _mm256_castsi256_ps(_mm256_srli_epi32(_mm256_castps_si256(x), count));
#else
  return vreinterpretq_f32_u32(vshlq_u32(vreinterpretq_u32_f32(x), vdupq_n_s32(-count)));
#endif
}

EXT_INLINE Vectorized<double> shift_right(Register<double> x, int count) {
#if defined(CPU_CAPABILITY_AVX512)
  return _mm512_castsi512_pd(_mm512_srli_epi64(_mm512_castpd_si512(x), count));
#elif defined(CPU_CAPABILITY_AVX2)
  return _mm256_castsi256_pd(_mm256_srli_epi64(_mm256_castpd_si256(x), count));
#else
  return vreinterpretq_f64_u64(vshlq_u64(vreinterpretq_u64_f64(x), vdupq_n_s64(-count)));
#endif
}

template <int kColumns>
EXT_INLINE Vectorized<float> lookup(const Table<float, kColumns>& table, Register<float> index,
                                    int column) {
  const float* entries = table.at(0, column);
#if defined(CPU_CAPABILITY_AVX512)
  // The permutation reads a fourth bit of the index, so both halves hold the column.
  return _mm512_permutexvar_ps(_mm512_castps_si512(index),
                               _mm512_broadcast_f32x8(_mm256_load_ps(entries)));
#elif defined(CPU_CAPABILITY_AVX2)
  return _mm256_permutevar8x32_ps(_mm256_load_ps(entries), _mm256_castps_si256(index));
#else
  // The instruction moves bytes: those from 4 row to 4 row + 3.
  const uint32x4_t rows = vandq_u32(vreinterpretq_u32_f32(index), vdupq_n_u32(7));
  const uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100), rows, 0x04040404);
  const uint8x16x2_t halves = {
      {vreinterpretq_u8_f32(vld1q_f32(entries)), vreinterpretq_u8_f32(vld1q_f32(entries + 4))}};
  return vreinterpretq_f32_u8(vqtbl2q_u8(halves, vreinterpretq_u8_u32(bytes)));
#endif
}

template <int kColumns>
EXT_INLINE Vectorized<double> lookup(const Table<double, kColumns>& table, Register<double> index,
                                     int column) {
#if defined(CPU_CAPABILITY_AVX512)
  return _mm512_permutex2var_pd(_mm512_load_pd(table.at(0, column)), _mm512_castpd_si512(index),
                                _mm512_load_pd(table.at(8, column)));
#else
  // Here sixteen doubles would take seven permutations and blends. Each lane loads two columns of
  // its row instead, and the compiler shares those loads with the other of the two.
#if defined(CPU_CAPABILITY_AVX2)
  const __m256i rows = _mm256_castpd_si256(index);
  const auto pair = [&](int lane) {
    const double* entries = table.at(rows[lane] & 15, column & ~1);
    return _mm256_broadcast_pd(reinterpret_cast<const __m128d*>(entries));
  };
  const __m256d even_lanes = _mm256_blend_pd(pair(0), pair(2), 0b1100);
  const __m256d odd_lanes = _mm256_blend_pd(pair(1), pair(3), 0b1100);
  return column % 2 ? _mm256_unpackhi_pd(even_lanes, odd_lanes)
                    : _mm256_unpacklo_pd(even_lanes, odd_lanes);
#else
  const int64x2_t rows = vreinterpretq_s64_f64(index);
  const auto pair = [&](int lane) { return vld1q_f64(table.at(rows[lane] & 15, column & ~1)); };
  return column % 2 ? vzip2q_f64(pair(0), pair(1)) : vzip1q_f64(pair(0), pair(1));
#endif
#endif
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
