// Series and continued fractions. Each lane stops by itself, so its bits owe nothing to the others.
#pragma once

#include "numeric/dual.h"

namespace ext::numeric::inline EXT_TARGET {

// No series or fraction needs more rounds than this. One that did would give NaN.
constexpr int kMaxRounds = 150;
constexpr double kFullPrecision = 0x1p-52;

// Repeats `step`, which returns the next change, on each lane until that is negligible there.
template <typename A, typename Step>
EXT_INLINE A converge(A total, Condition<A> active, double tolerance, Step step) {
  for (int round = 0; round < kMaxRounds && any(active); ++round) {
    const A change = step(round);
    total = select(active, total + change, total);
    active = active && !negligible(change, total, tolerance);
  }
  using V = Plain<A>;
  return total * select(active, nan<V>(), V(1));
}

template <typename A>
struct Level {
  A numerator;
  A denominator;
};

// leading + a1 / (b1 + a2 / (b2 + ...)), as a series of the changes between its convergents
// (Steed). `next(k)` returns level k, from 2 on.
template <typename A, typename Next>
EXT_INLINE A continued_fraction(A leading, const Level<A>& first, Condition<A> active,
                                double tolerance, Next next) {
  A ratio = A(1) / first.denominator;  // of successive convergents' denominators
  A change = first.numerator * ratio;
  return converge(leading + change, active, tolerance, [&](int round) {
    const Level<A> level = next(round + 2);
    const A carried = level.numerator * ratio;
    ratio = A(1) / (level.denominator + carried);
    return change = -(change * carried) * ratio;
  });
}

}  // namespace ext::numeric::inline EXT_TARGET
