// The real branches of Lambert's W, the solutions of w e^w = x (DLMF 4.13).
#pragma once

#include "math/coefficients/lambert.h"
#include "math/exp.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// A step of the fourth order toward w + log(w) = log(x): Fritsch, Shafer and Crowley,
// Communications of the ACM 16 (1973), 123-124.
template <typename V>
EXT_INLINE V lambert_step(V x, V w) {
  // On the lower branch |w| < 2^10, so x / w is a normal float down to x = 2^-100. Below, 2^64
  // lifts even the least double far enough.
  const auto tiny = abs(x) < V(0x1p-100) && w < V(-1);
  const V scaled = select(tiny, x * V(0x1p64), x);
  const V quotient = scaled / w;
  const V z = (log_plus(quotient, select(tiny, V(-64 * std::numbers::ln2), V(0))) - w) +
              fma(-quotient, w, scaled) / scaled;
  const V v = V(1) + w;
  const V q = v * fma(z, V(2.0 / 3), v);
  return fma(w, z * fma(z, V(-0.5), q) / (v * (q - z)), w);
}

// W, away from the branch point. The first guess is within 8%, and two steps leave 1e-21. On the
// lower branch the guess is log(-x) - log(-w), with -w taken as 0.6 - log(-x).
template <typename V>
EXT_INLINE V lambert_by_steps(V x, bool lower_branch) {
  V w = log1p_finite(x);
  if (lower_branch) {
    const V outer = log(-x);
    w = outer - log(V(0.6) - outer);
  } else {  // Winitzki, 2003
    w = fma(-w, log1p_finite(w) / (V(2) + w), w);
  }
  return lambert_step(x, lambert_step(x, w));
}

}  // namespace detail

template <typename V>
struct Lambert {
  V w;
  V w_plus_one;  // accurate beside the branch point
};

// W(x), for x >= -1/e on the principal branch and -1/e <= x <= 0 on the lower; NaN elsewhere.
// Beside the branch point it is a polynomial in p = +-sqrt(2 (e x + 1)), and elsewhere an
// iteration. The number nearest to -1/e counts as the branch point.
template <typename V>
EXT_INLINE Lambert<V> lambert_w(V x, bool lower_branch) {
  const auto inverse_e =
      two_part_cast<element_t<V>>({0.36787944117144233, -1.2428753672788363e-17});
  const V gap = x + V(inverse_e.hi);
  const V distance = select(gap == V(0), gap, gap + V(inverse_e.lo));
  const V root = sqrt(distance * V(2 * std::numbers::e));
  const V p = lower_branch ? -root : root;
  // A step divides its rounding errors by 1 + W, which is over 1/2 in size beyond this root.
  const auto near = !(root > V(0.625));
  const V excess =
      select_rare(near, [&] { return p * p * fitted::lambert_branch_remainder(p); }, V(0));
  V w = branch(
      near, [&] { return (p - V(1)) + excess; },
      [&] { return detail::lambert_by_steps(x, lower_branch); });
  if (lower_branch) {
    w = select(x < V(0), w, select(x == V(0), -infinity<V>(), nan<V>()));
  } else {
    w = select(abs(x) < V(kNegligible) || x == infinity<V>(), x, w);  // W = x (1 - x + ...)
  }
  return {w, select(near, p + excess, V(1) + w)};
}

// W'(x) = W / (x (1 + W))
template <typename V>
EXT_INLINE V lambert_w_slope(V x, bool lower_branch) {
  const auto [w, w_plus_one] = lambert_w(x, lower_branch);
  const V share = select(abs(w) == infinity<V>(), V(1), w / w_plus_one);
  return select(x == V(0), lower_branch ? -infinity<V>() : V(1), share / x);
}

}  // namespace ext::math::inline EXT_TARGET
