// The cross-entropy of a Bernoulli distribution relative to a target y, from its probability p or
// from its logit x. The floors are PyTorch's, which keep a loss and its gradient finite.
#pragma once

#include "math/logistic.h"

namespace ext::math::inline EXT_TARGET {

constexpr double kLeastLogProbability = -100;
constexpr double kLeastVariance = 1e-12f;  // of p (1 - p). ATen holds it in a float.

namespace detail {

// -log(p + lost), for p in [0, 1] and what its rounding lost, which is nothing below 1/2. Above,
// 1 - k is 2^-k. Away from the floor, p is normal.
template <bool kNearFloor, typename V>
EXT_INLINE V surprisal(V p, V lost) {
  const auto [k, significand] = kNearFloor ? decompose(p) : decompose_normal(p);
  const V f = fma(lost, V(1) - k, significand - V(1));
  const V usual = fma(k, V(-std::numbers::ln2), V(0) - log1p_reduced(f));
  const V most(-kLeastLogProbability);
  return kNearFloor ? select(p > V(0), at_most(usual, most), most) : usual;
}

// Targets of 0 and 1 need one logarithm.
template <bool kNearFloor, typename V>
EXT_INLINE V cross_entropy(V y, V p) {
  const V q = V(1) - p;
  const V lost = (V(1) - q) - p;
  if (kNearFloor || any(y > V(0) && y < V(1))) {
    return fma(y, surprisal<kNearFloor>(p, V(0)), (V(1) - y) * surprisal<kNearFloor>(q, lost));
  }
  const auto positive = y > V(0);
  return surprisal<kNearFloor>(select(positive, p, q), select(positive, V(0), lost));
}

template <typename V>
EXT_OUTLINE_ON_CPU V cross_entropy_near_floor(V y, V p) {
  return cross_entropy<true>(y, p);
}

}  // namespace detail

// -y log(p) - (1 - y) log(1 - p), for y and p in [0, 1]. The least normal float is e^-87, so no
// logarithm of a larger number reaches the floor.
template <typename V>
EXT_INLINE V cross_entropy(V y, V p) {
  const bool is_near_floor = any(p < V(Limits<float>::min()) || p == V(1));
  return is_near_floor ? detail::cross_entropy_near_floor(y, p)
                       : detail::cross_entropy<false>(y, p);
}

// Its derivative in p: (p - y) / (p (1 - p)).
template <typename V>
EXT_INLINE V cross_entropy_slope(V y, V p) {
  return (p - y) / at_least(p * (V(1) - p), V(kLeastVariance));
}

// Its derivative in y: -logit(p), which has no floor.
template <typename V>
EXT_INLINE V cross_entropy_target_slope(V p) {
  const auto lower = p < V(0.5);
  const V logit = logit_of_lower_half(select(lower, p, V(1) - p));
  return select(lower, -logit, logit + V(0));
}

// a softplus(x) + b softplus(-x), which with a = 1 - y and b = y is the cross-entropy at p =
// sigma(x). Both share log(1 + e^-|x|), and no term cancels. A zero weight masks an infinite x.
template <typename V>
EXT_INLINE V logistic_loss(V a, V b, V x) {
  const V weight = select(x < V(0), b, a);
  return fma(a + b, softplus_excess(x), select(weight == V(0), V(0), weight * abs(x)));
}

// Its derivative in x: a sigma(x) - b sigma(-x).
template <typename V>
EXT_INLINE V logistic_loss_slope(V a, V b, V x) {
  const V decay = exp(-abs(x));
  return select(x < V(0), fma(a, decay, -b), fma(-b, decay, a)) / (V(1) + decay);
}

}  // namespace ext::math::inline EXT_TARGET
