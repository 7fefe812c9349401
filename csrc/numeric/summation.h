// The order in which a row is summed. It depends only on each term's index, so every layout and
// target gets the same bits, and its error does not grow with the row's length.
//
// The row is cut into blocks. In a block, terms whose indices agree modulo kStrands are added in
// turn, as a vector register would add them. The strands are then folded in halves. The blocks'
// sums are added in turn, with compensation (Kahan, 1965).
#pragma once

#include "simd/primitives.h"

namespace ext::numeric::inline EXT_TARGET {

using namespace simd;

// As many as the widest register holds.
template <typename V>
constexpr int kStrands = 64 / sizeof(element_t<V>);

// Longer strands would round more often, and shorter ones would be folded more often.
template <typename V>
constexpr int kBlockLength = 8 * kStrands<V>;

template <typename V>
class SumOfBlocks {
 public:
  // Never -0, so that it does not matter whether a block was padded with zeros.
  EXT_INLINE V value() const { return sum_; }

  EXT_INLINE void add(V block) {
    const V term = block - excess_;
    const V sum = sum_ + term;
    excess_ = (sum - sum_) - term;
    sum_ = sum;
  }

 private:
  V sum_ = V(0);
  V excess_ = V(0);
};

// term(0) + ... + term(count - 1), for a count from 1 to kBlockLength.
template <typename V, typename Term>
EXT_INLINE V sum_of_block(int count, Term term) {
  // Where no strand has two terms, the first fold is made as the terms arrive.
  int used = kStrands<V>;
  while (used >= count && used > 1) {
    used /= 2;
  }
  V strands[kStrands<V>];
  EXT_KEEP_LOOP
  for (int i = 0; i < count; ++i) {
    V& strand = strands[i & (used - 1)];
    const V next = term(i);
    strand = i < used ? next : strand + next;
  }
  for (int half = used / 2; half > 0; half /= 2) {
    EXT_KEEP_LOOP
    for (int i = 0; i < half; ++i) {
      strands[i] = strands[i] + strands[i + half];
    }
  }
  return strands[0];
}

}  // namespace ext::numeric::inline EXT_TARGET
