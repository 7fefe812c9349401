// I_v(x) / I_(v - 1)(x) beside v = 1/2. There it is tanh(x) less about (v - 1/2) / x, so its
// derivatives in x are far smaller than the terms of a continued fraction. With d = v - 1/2 and
// z = 2 x, it is (1 - q) / (1 + q) for a quotient of Kummer's functions (DLMF 10.39.5),
//   q = M(d, 2 d + 1, z) / M(d + 1, 2 d + 1, z),
// whose series have d as a factor.
#pragma once

#include "math/dual_functions.h"

namespace ext::math::inline EXT_TARGET::detail {

// The derivatives of the continued fraction lose 1 / max(|d|, e^-z) roundings. Outside these
// bounds that is 256 at most.
template <typename V>
EXT_INLINE auto is_near_half(V v, V x) {
  return abs(v - V(0.5)) < V(0x1p-8) && x > V(2);
}

template <typename A>
EXT_OUTLINE A ratio_near_half(const A& v, const A& x) {
  using V = Plain<A>;
  // At this z, the last term of either series is under 1e-15 in the second derivative. The
  // asymptotic terms k! / z^k are least near k = z, and the convergent ones z^k / k! end near e z.
  constexpr double kAsymptoticFrom = 52;
  constexpr int kConvergentTerms = 128;
  constexpr int kAsymptoticTerms = 48;
  const A d = v - V(0.5);

  const auto convergent = [&] {
    const A z = x + x;
    A term = z / (d + d + V(1));
    A above(0), below(1);
    EXT_KEEP_LOOP
    for (int k = 1; k <= kConvergentTerms; ++k) {
      const A raised = term * (d + V(k));
      above = above + term;
      below = below + raised;
      term = raised * z / ((d + d + V(k + 1)) * V(k + 1));
    }
    return (d * above + V(1)) / below;
  };
  // DLMF 13.7.2. The exponential counts only for a d too small to change it.
  const auto asymptotic = [&] {
    const A reciprocal = A(0.5) / x;
    const A square = d * d;
    A term = reciprocal;
    A above(0), below(0);
    EXT_KEEP_LOOP
    for (int k = 1; k <= kAsymptoticTerms; ++k) {
      const A share = term * V(1.0 / k);
      above = above + term;
      below = below + share;
      term = share * (-square + V(k * k)) * reciprocal;
    }
    return d * above / (-(square * below) + V(1)) + exp(-x) * exp(-x);
  };
  const A q = branch(plain(x) < V(kAsymptoticFrom / 2), convergent, asymptotic);
  return A(2) / (q + V(1)) - V(1);
}

}  // namespace ext::math::inline EXT_TARGET::detail
