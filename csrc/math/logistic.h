// The logistic function and its relatives, all from e^-|x|, which cannot overflow.
#pragma once

#include "math/exp.h"
#include "math/log.h"

namespace ext::math {

// x without its infinities: far enough out, any power of it times e^-|x| is zero.
template <typename V>
EXT_INLINE V tamed(V x) {
  return clamp(x, -exp_limit<V>(), exp_limit<V>());
}

// sigma(x) = 1 / (1 + e^-x)
template <typename V>
class Logistic {
 public:
  EXT_INLINE explicit Logistic(V x)
      : negative_(x < V(0)),
        parts_(exp_parts(-abs(x))),
        decay_((V(1) + parts_.excess) * pow2(at_least(parts_.k, V(-120)))) {}

  // e^-|x|, to be added to 1: it does not go below 2^-120.
  EXT_INLINE V decay() const { return decay_; }

  // finish(factor e^x) for x < 0, else finish(factor), where `finish` is linear. The power of two
  // goes on last, so that a subnormal result is rounded once.
  template <typename Finish>
  EXT_INLINE V weighted(V factor, Finish finish) const {
    const V product = select(negative_, fma(factor, parts_.excess, factor), factor);
    return ldexp(finish(product), select(negative_, parts_.k, V(0)));
  }

  // factor * sigma(x)
  EXT_INLINE V times(V factor) const {
    return weighted(factor, [&](V product) { return product / (V(1) + decay_); });
  }

  // sigma(-x), to be added to something of size 1.
  EXT_INLINE V complement() const { return select(negative_, V(1), decay_) / (V(1) + decay_); }

  // factor * sigma'(x)
  EXT_INLINE V slope_times(V factor) const {
    return parts_.times(factor / fma(decay_, decay_ + V(2), V(1)));
  }

 private:
  decltype(V(0) < V(0)) negative_;
  ExpParts<V> parts_;
  V decay_;
};

template <typename V>
EXT_INLINE V sigmoid(V x) {
  const V decay = exp(-abs(x));
  return select(x < V(0), decay, V(1)) / (V(1) + decay);
}

// log(1 + e^-|x|), by which softplus exceeds max(x, 0).
template <typename V>
EXT_INLINE V softplus_excess(V x) {
  return log1p_of_fraction(exp(-abs(x)));
}

template <typename V>
EXT_INLINE V tanh(V x) {
  const V m = expm1_negative(V(-2) * abs(x));
  return copysign(m / (m + V(2)), x);
}

// log(p / (1 - p)) = -log1p((1 - 2 p) / p), for p <= 1/2.
template <typename V>
EXT_INLINE V logit_of_lower_half(V p) {
  const V usual = -log1p_finite(fma(V(-2), p, V(1)) / p);
  return unless(!(p > V(0x1p-60)), [&] { return log(p); }, usual);
}

}  // namespace ext::math
