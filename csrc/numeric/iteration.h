// Series and continued fractions. Each lane stops by itself, so its bits owe nothing to the others.
#pragma once

#include "numeric/dual.h"
#include "numeric/precision.h"

namespace ext::numeric::inline EXT_TARGET {

// A series or fraction that needs more rounds than this gives NaN. The slowest, the beta
// distribution's fraction with one small shape and one large, takes about 85 for its value.
constexpr int kMaxRounds = 150;

// The tolerance of a sum that must be good to the last bit of a double.
constexpr double kFullPrecision = Precision<double>::series_tolerance;

// Repeats `step`, which returns the next change, on each lane until that is within `tolerance`
// of the total there.
template <typename A, typename Step>
EXT_INLINE A converge(A total, Condition<A> active, double tolerance, Step step) {
  for (int round = 0; round < kMaxRounds && any(active); ++round) {
    const A change = step(round);
    total = select(active, total + change, total);
    active = active && significant(change, total, tolerance);
  }
  using V = Plain<A>;
  return total * select(active, nan<V>(), V(1));
}

// The partial numerator and denominator at one level of a continued fraction.
template <typename A>
struct Level {
  A numerator;
  A denominator;
};

// leading + a1 / (b1 + a2 / (b2 + ...)), as a series of the changes between its convergents
// (Steed's algorithm, DLMF 3.10(iii)). `next(k)` returns level k, from 2 on.
template <typename A, typename Next>
EXT_INLINE A continued_fraction(A leading, const Level<A>& first, Condition<A> active,
                                double tolerance, Next next) {
  A ratio = reciprocal(first.denominator);  // of successive convergents' denominators
  A change = first.numerator * ratio;
  return converge(leading + change, active, tolerance, [&](int round) {
    const Level<A> level = next(round + 2);
    const A carried = level.numerator * ratio;
    ratio = reciprocal(level.denominator + carried);
    return change = -(change * carried) * ratio;
  });
}

}  // namespace ext::numeric::inline EXT_TARGET
