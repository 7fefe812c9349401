// Inverts a distribution function in a variable s on the whole line, in which the density is
// log-concave: log(x) for the gamma distribution, and logit(x) for the beta.
#pragma once

#include "math/distribution.h"
#include "math/erfinv.h"

namespace ext::math::inline EXT_TARGET {

// From the first guess, two or three are usual. A search that needs more than this gives NaN.
constexpr int kMaxRootRounds = 12;
// Beyond it, the first guess is exact or its x is far from representable. The widest variable is
// Student's log(df / t^2), which stays within 2200.
constexpr double kFarRoot = 3000;
// With shapes this large, the first guess is exact too: it errs by the order of (z^2 /
// shape)^(3/2), which is under 1e-22 for every probability.
constexpr double kNormalShape = 1 / kNegligible;

// What the search needs to know at s.
template <typename V>
struct Probe {
  Tail<V> tail;
  Scaled<V> density;  // in s
  V slope;            // of log(density)
  V bend;             // the size of its second derivative
};

// The masses below and above the root. The smaller one is exact.
template <typename V>
struct Target {
  V p;
  V q;

  EXT_INLINE V log_lower() const { return logarithm(p, q); }
  EXT_INLINE V log_upper() const { return logarithm(q, p); }

  // The quantile of logit(x) less log(a / b), to the first order in its skewness.
  EXT_INLINE V normal_guess(V a_reciprocal, V b_reciprocal) const {
    const V z = copysign(ndtri(at_most(p, q)), p - q);
    const V skew = (b_reciprocal - a_reciprocal) * fma(z, z, V(2)) * V(1.0 / 6);
    return fma(z, sqrt(a_reciprocal + b_reciprocal), skew);
  }

 private:
  static EXT_INLINE V logarithm(V mass, V rest) {
    const auto small = mass < rest;
    return log_of_sum(select(small, mass, V(1)), select(small, V(0), -rest)).hi;
  }
};

// `guess` lies between bounds that become exact in the far tails. Each step fits c0 + c1 e^(k s) to
// the logarithm of the smaller mass. That is of the third order, and exact in both kinds of tail.
template <typename V, typename ProbeAt>
EXT_INLINE Extended<V> find_quantile(Target<V> target, V least_shape, Extended<V> guess, V low,
                                     V high, ProbeAt probe_at) {
  low = select(target.p == V(0), V(-kLogOfInfinity), at_least(low, V(-kLogOfInfinity)));
  high = select(target.q == V(0), V(kLogOfInfinity), at_most(high, V(kLogOfInfinity)));
  const auto far_below = target.p == V(0) || (low < V(-kFarRoot) && target.q > V(0));
  const auto far_above = !far_below && (target.q == V(0) || high > V(kFarRoot));
  Extended<V> s = select(far_above || guess.hi > high, Extended<V>(high), guess);
  s = select(far_below || (!far_above && !(s.hi > low)), Extended<V>(low), s);

  const auto lower = target.p < target.q;
  const Extended<V> wanted = log_extended(at_most(target.p, target.q));
  auto active = !far_below && !far_above && least_shape < V(kNormalShape);
  for (int round = 0; round < kMaxRootRounds && any(active); ++round) {
    const Probe<V> probe = probe_at(select(active, s, Extended<V>(0)));
    const Scaled<V> mass =
        select_rare((lower && !probe.tail.is_lower) || (!lower && probe.tail.is_lower),
                    [&] { return Scaled<V>(V(1) - unscaled(probe.tail.mass)); }, probe.tail.mass);
    const V excess = (mass.exponent + log_extended(mass.factor) - wanted).rounded();
    // The bounds of 2^-1000 here and 2^1000 below keep a step finite where the mass is flat.
    const V size = at_least(unscaled(probe.density / mass), V(0x1p-1000));
    const V rate = select(lower, size, -size);
    const V k = probe.slope - rate;
    const V newton = -excess / rate;
    // At w = -1 the fit has no root. Held at -3/4, a step is under twice that of Newton's method.
    const V w = clamp(k * newton, V(-0.75), V(0x1p1000));
    const V step = select(w == V(0), newton, log1p(w) * select(w > V(1), V(1) / k, newton / w));
    s = select(active, s + step, s);
    // What the fit leaves after this step, so that no round is spent only to confirm it.
    const V error = abs(step) * step * step * fma(abs(k), size + abs(k), probe.bend);
    active = active && abs(step) > V(kFullPrecision) && !(error < V(kFullPrecision));
  }
  return select(active, Extended<V>(nan<V>()), s);
}

}  // namespace ext::math::inline EXT_TARGET
