// Numbers of three or more words, for a sum that may cancel to its last digits. Each word collects
// the rounding errors of the one before, as in Ogita, Rump and Oishi, "Accurate sum and dot
// product", SIAM J. Sci. Comput. 26 (2005), 1955-1988.
#pragma once

#include "numeric/two_part.h"

namespace ext::numeric::inline EXT_TARGET {

// The sum of its words. It errs by a modest multiple of u^kWords times its largest term.
template <typename V, int kWords>
struct Expansion {
  V words[kWords];

  EXT_INLINE explicit Expansion(V value = V(0)) {
    EXT_UNROLL
    for (int i = 0; i < kWords; ++i) {
      words[i] = i == 0 ? value : V(0);
    }
  }

  // 1 / divisor by long division, whose remainders are exact.
  static EXT_INLINE Expansion inverse_of(element_t<V> divisor) {
    Expansion quotient;
    element_t<V> remainder = 1;
    for (V& word : quotient.words) {
      const element_t<V> digit = remainder / divisor;
      remainder = fma(-digit, divisor, remainder);
      word = V(digit);
    }
    return quotient;
  }

  // For a term of the order of u^level times the largest.
  EXT_INLINE void add(V term, int level = 0) {
    for (int i = level; i < kWords - 1; ++i) {
      const auto [sum, error] = two_sum(words[i], term);
      words[i] = sum;
      term = error;
    }
    words[kWords - 1] = words[kWords - 1] + term;
  }

  EXT_INLINE void add_product(V a, V b, int level = 0) {
    const auto [product, error] = two_product(a, b);
    add(product, level);
    if (level < kWords - 1) {
      add(error, level + 1);
    }
  }

  EXT_INLINE void add_product(const Expansion& a, V b, int level = 0) {
    EXT_KEEP_LOOP
    for (int i = 0; level + i < kWords; ++i) {
      add_product(a.words[i], b, level + i);
    }
  }

  EXT_INLINE void add_product(const Expansion& a, const Expansion& b) {
    EXT_KEEP_LOOP
    for (int i = 0; i < kWords; ++i) {
      add_product(a, b.words[i], i);
    }
  }

  // Times a power of two, of either sign.
  EXT_INLINE Expansion scaled(V factor) const {
    Expansion result = *this;
    for (V& word : result.words) {
      word = word * factor;
    }
    return result;
  }

  // The same number, with what the later words have collected carried back to the earlier ones.
  EXT_INLINE Expansion normalized() const {
    Expansion result(words[0]);
    EXT_KEEP_LOOP
    for (int i = 1; i < kWords; ++i) {
      result.add(words[i]);
    }
    return result;
  }

  // From the first word on: while words cancel, their sum is exact.
  EXT_INLINE V rounded() const {
    V sum = words[0];
    for (int i = 1; i < kWords; ++i) {
      sum = sum + words[i];
    }
    return sum;
  }

  template <typename Mask>
  friend EXT_INLINE Expansion select(Mask mask, const Expansion& a, const Expansion& b) {
    Expansion result;
    for (int i = 0; i < kWords; ++i) {
      result.words[i] = select(mask, a.words[i], b.words[i]);
    }
    return result;
  }
};

}  // namespace ext::numeric::inline EXT_TARGET
