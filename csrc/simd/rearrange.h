// What moves numbers between lanes, or must keep them in their order. Pointwise code needs neither.
#pragma once

#include <algorithm>

#include "simd/lanes.h"

namespace ext::simd::inline EXT_TARGET {

// Calls step(i) at multiples of kStep, where the last step may overlap the one before.
// The count is at least kStep.
template <int kStep, typename Step>
EXT_INLINE void in_overlapping_steps(int64_t count, Step step) {
  EXT_KEEP_LOOP
  for (int64_t i = 0; i < count - kStep; i += kStep) {
    step(i);
  }
  step(count - kStep);
}

// Copies elements that lie apart from their destination, and widens them or rounds them once.
template <typename To, typename From>
EXT_INLINE void convert_in_order(To* to, const From* from, int64_t count) {
#ifndef CPU_CAPABILITY_DEFAULT
  using at::vec::Vectorized;
  constexpr bool kSame = std::same_as<To, From>;
  constexpr bool kByPacks = !kSame && (std::same_as<To, double> || std::same_as<From, double>);
  constexpr int kStep = kByPacks ? width<Lanes<double>>
                                 : std::max<int>(Vectorized<To>::size(), Vectorized<From>::size());
  if (count >= kStep) {
    return in_overlapping_steps<kStep>(count, [&](int64_t i) {
      if constexpr (kSame) {
        Vectorized<From>::loadu(from + i).store(to + i);
      } else if constexpr (kByPacks) {
        store(to + i, load<Lanes<double>>(from + i));
      } else if constexpr (Narrow<From>) {
        const auto [first, second] = at::vec::convert_to_float(Vectorized<From>::loadu(from + i));
        first.store(to + i);
        second.store(to + i + kStep / 2);
      } else {
        at::vec::convert_from_float<To>(Vectorized<float>::loadu(from + i),
                                        Vectorized<float>::loadu(from + i + kStep / 2))
            .store(to + i);
      }
    });
  }
#endif
  EXT_KEEP_LOOP
  for (int64_t i = 0; i < count; ++i) {
    to[i] = round_to<To>(from[i]);
  }
}

namespace detail {

// Of kRows by kColumns elements.
template <int kRows, int kColumns, typename T>
EXT_INLINE void transpose_block(T* to, int64_t to_step, const T* from, int64_t from_step) {
#if defined(CPU_CAPABILITY_AVX2) || defined(CPU_CAPABILITY_AVX512)
  // Each half of a register is turned by itself.
  if constexpr (is_single<T> && kColumns == 4) {
    const auto with_row_4_below = [&](int row) {
      const float* const first = from + row * from_step;
      return kRows == 8 ? _mm256_loadu2_m128(first + 4 * from_step, first)
                        : _mm256_zextps128_ps256(_mm_loadu_ps(first));
    };
    const auto put = [&](int column, __m256 x) {
      kRows == 8 ? _mm256_storeu_ps(to + column * to_step, x)
                 : _mm_storeu_ps(to + column * to_step, _mm256_castps256_ps128(x));
    };
    const __m256 a = with_row_4_below(0), b = with_row_4_below(1);
    const __m256 c = with_row_4_below(2), d = with_row_4_below(3);
    const __m256 ab_left = _mm256_unpacklo_ps(a, b), ab_right = _mm256_unpackhi_ps(a, b);
    const __m256 cd_left = _mm256_unpacklo_ps(c, d), cd_right = _mm256_unpackhi_ps(c, d);
    put(0, _mm256_shuffle_ps(ab_left, cd_left, 0b01000100));
    put(1, _mm256_shuffle_ps(ab_left, cd_left, 0b11101110));
    put(2, _mm256_shuffle_ps(ab_right, cd_right, 0b01000100));
    put(3, _mm256_shuffle_ps(ab_right, cd_right, 0b11101110));
    return;
  } else if constexpr (!is_single<T> && kRows == 4 && kColumns == 2) {
    const __m256d even = _mm256_loadu2_m128d(from + 2 * from_step, from);
    const __m256d odd = _mm256_loadu2_m128d(from + 3 * from_step, from + from_step);
    _mm256_storeu_pd(to, _mm256_unpacklo_pd(even, odd));
    _mm256_storeu_pd(to + to_step, _mm256_unpackhi_pd(even, odd));
    return;
  }
#endif
  for (int row = 0; row < kRows; ++row) {
    for (int column = 0; column < kColumns; ++column) {
      to[column * to_step + row] = from[row * from_step + column];
    }
  }
}

}  // namespace detail

// `from` has these rows and columns. A step leads from one row to the next.
template <std::floating_point T>
EXT_OUTLINE void transpose(T* to, int64_t to_step, const T* from, int64_t from_step, int64_t rows,
                           int64_t columns) {
  const auto in_blocks = [&]<int kRows, int kColumns>() {
    const auto block = [&](int64_t row, int64_t column) {
      detail::transpose_block<kRows, kColumns>(to + column * to_step + row, to_step,
                                               from + row * from_step + column, from_step);
    };
    if (rows < kRows || columns < kColumns) {
      return false;
    }
    // The long way is the inner loop.
    if (rows > columns) {
      in_overlapping_steps<kColumns>(columns, [&](int64_t column) {
        in_overlapping_steps<kRows>(rows, [&](int64_t row) { block(row, column); });
      });
    } else {
      in_overlapping_steps<kRows>(rows, [&](int64_t row) {
        in_overlapping_steps<kColumns>(columns, [&](int64_t column) { block(row, column); });
      });
    }
    return true;
  };
  constexpr int kHalf = 16 / sizeof(T);  // of a register of AVX
  in_blocks.template operator()<2 * kHalf, kHalf>() ||
      in_blocks.template operator()<kHalf, kHalf>() || in_blocks.template operator()<8, 1>() ||
      in_blocks.template operator()<1, 8>() || in_blocks.template operator()<1, 1>();
}

#ifndef CPU_CAPABILITY_DEFAULT

// Combines a register's two halves, then those of the result, and so on down to one number.
template <typename T, typename Combine>
EXT_INLINE T fold_in_halves(at::vec::Vectorized<T> x, Combine combine) {
  using R = at::vec::Vectorized<T>;
#if defined(CPU_CAPABILITY_AVX512)
  const auto swapped = [&](auto swap) {
    return at::vec::cast<T>(at::vec::Vectorized<float>(swap(__m512(at::vec::cast<float>(x)))));
  };
  x = combine(x, swapped([](__m512 v) { return _mm512_shuffle_f32x4(v, v, 0b01001110); }));
  x = combine(x, swapped([](__m512 v) { return _mm512_shuffle_f32x4(v, v, 0b10110001); }));
  x = combine(x, swapped([](__m512 v) { return _mm512_permute_ps(v, 0b01001110); }));
  if constexpr (is_single<T>) {
    x = combine(x, swapped([](__m512 v) { return _mm512_permute_ps(v, 0b10110001); }));
  }
#elif defined(CPU_CAPABILITY_AVX2)
  const auto swapped = [&](auto swap) {
    return at::vec::cast<T>(at::vec::Vectorized<float>(swap(__m256(at::vec::cast<float>(x)))));
  };
  x = combine(x, swapped([](__m256 v) { return _mm256_permute2f128_ps(v, v, 1); }));
  x = combine(x, swapped([](__m256 v) { return _mm256_permute_ps(v, 0b01001110); }));
  if constexpr (is_single<T>) {
    x = combine(x, swapped([](__m256 v) { return _mm256_permute_ps(v, 0b10110001); }));
  }
#else
  for (int half = R::size() / 2; half > 0; half /= 2) {
    T twice[2 * R::size()];
    x.store(twice), x.store(twice + R::size());
    x = combine(x, R::loadu(twice + half));
  }
#endif
  T numbers[R::size()];
  x.store(numbers);
  return numbers[0];
}

#endif

}  // namespace ext::simd::inline EXT_TARGET
