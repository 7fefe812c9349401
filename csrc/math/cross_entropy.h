// The cross-entropy of a Bernoulli distribution relative to a target y, from its probability p or
// from its logit x. The floors are PyTorch's, which keep a loss and its gradient finite.
#pragma once

#include "math/logistic.h"

namespace ext::math::inline EXT_TARGET {

constexpr double kLeastLogProbability = -100;
constexpr double kLeastVariance = 1e-12f;  // of p (1 - p). ATen holds it in a float.

namespace detail {

// -log(p + error), for p in [0, 1] and what its rounding lost.
template <typename V>
EXT_INLINE V surprisal(V p, V error) {
  const V least(kLeastLogProbability);
  return V(0) - select(p > V(0), at_least(log_with_error(p, error), least), least);
}

}  // namespace detail

// -y log(p) - (1 - y) log(1 - p), for y and p in [0, 1]. Targets of 0 and 1 need one logarithm.
template <typename V>
EXT_INLINE V cross_entropy(V y, V p) {
  const V q = V(1) - p;
  const V q_error = (V(1) - q) - p;
  if (any(y > V(0) && y < V(1))) {
    return fma(y, detail::surprisal(p, V(0)), (V(1) - y) * detail::surprisal(q, q_error));
  }
  const auto positive = y > V(0);
  return detail::surprisal(select(positive, p, q), select(positive, V(0), q_error));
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
