// A small table of constants, of which each lane reads a row of its own. A column is as long as one
// instruction can permute: eight floats on AVX2, and sixteen doubles on AVX-512.
#pragma once

#include "simd/scalar.h"

namespace ext::simd::inline EXT_TARGET {

template <typename V>
constexpr int table_rows = is_single<V> ? 8 : 16;

// Declare one as `static constexpr` in a function, where a GPU can read it too.
template <std::floating_point T, int kColumns>
class Table {
 public:
  static constexpr int kRows = table_rows<T>;

  C10_HOST_DEVICE constexpr explicit Table(const T (&rows)[kRows][kColumns]) {
    for (int row = 0; row < kRows; ++row) {
      for (int column = 0; column < kColumns; ++column) {
        entries_[position(row, column)] = rows[row][column];
      }
    }
  }

  EXT_INLINE const T* at(int64_t row, int column) const { return entries_ + position(row, column); }

 private:
  // A column lies together where it is permuted. Elsewhere a row does, and is read in pairs.
#ifdef CPU_CAPABILITY_AVX512
  static constexpr bool kByColumn = true;
#else
  static constexpr bool kByColumn = is_single<T>;
#endif
  static constexpr int kRowLength = kColumns + kColumns % 2;

  static C10_HOST_DEVICE constexpr int64_t position(int64_t row, int column) {
    return kByColumn ? column * kRows + row : row * kRowLength + column;
  }

  alignas(64) T entries_[kRows * kRowLength] = {};
};

// The last bits of `index`'s representation are the row, so no index is out of range. An integer
// plus rounding_bias has them, and so has the result of leading_bits.
template <std::floating_point T, int kColumns>
EXT_INLINE T lookup(const Table<T, kColumns>& table, T index, int column) {
  return *table.at(std::bit_cast<Bits<T>>(index) % table_rows<T>, column);
}

// An index that counts the 2^kFractionBits equal parts of each binade. It is row 0 at x = 2.
template <int kFractionBits, typename V>
EXT_INLINE V leading_bits(V x) {
  return shift_right(x, Limits<V>::digits - 1 - kFractionBits);
}

}  // namespace ext::simd::inline EXT_TARGET
