// The beta function B(a, b) = gamma(a) gamma(b) / gamma(a + b) and its logarithm, in double
// (DLMF 5.12.1).
#pragma once

#include "math/gamma_ratio.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// Two arguments by size. Of a and -a, the negative one is `more`.
template <typename V>
struct BySize {
  V less;
  V more;
};

template <typename V>
EXT_INLINE BySize<V> by_size(V a, V b) {
  const auto a_is_less = abs(a) < abs(b) || a == abs(b);
  return {select(a_is_less, a, b), select(a_is_less, b, a)};
}

// log|B|, unless both arguments are large and one is negative. It is lgamma(less) - log_poch(more,
// less). Where both are large those would cancel, and Stirling's formula is applied to all three.
template <typename V>
EXT_OUTLINE Extended<V> log_beta_unreflected(V a, V b) {
  const BySize<V> sorted = by_size(a, b);
  const V less = sorted.less;
  const V more = sorted.more;
  const auto by_stirling = [&] {
    const Extended<V> growth = log_of_sum(V(1), less / more);
    const Extended<V> log_more = log_extended(more);
    const V errors = stirling_error(less) + stirling_error(more) - stirling_error(less + more);
    return (less - V(0.5)) * (log_extended(less) - log_more - growth) - more * growth +
           fma(V(-0.5), log_more.hi, errors + V(kHalfLog2Pi));
  };
  const auto by_pochhammer = [&] {
    // Here gamma(x) rounds to 1 / x, and one rounding of its logarithm would cost B 500 ULP.
    const auto tiny = abs(less) < V(kNegligible) && abs(less) > V(0);
    return select_rare(
               tiny, [&] { return -log_extended(abs(less)); }, Extended<V>(lgamma(less))) -
           log_poch(more, less);
  };
  const Extended<V> usual =
      branch(less >= V(kLargeParameter) && more > V(0), by_stirling, by_pochhammer);
  return select(more == infinity<V>() && less > V(0), Extended<V>(-infinity<V>()), usual);
}

}  // namespace detail

// log|B|, for any a and b. With s = a + b, two reflections make large arguments positive:
//   B(a, b) = B(1 - s, b) sin(pi s) / sin(pi a), for a < 0 and s <= 0, and
//   B(a, b) = -pi / (b sin(pi b) B(s, -b)), for b < 0 < s.
template <typename V>
EXT_OUTLINE Extended<V> log_beta(V a, V b) {
  const auto reflected = [&] {
    const auto [less, more] = detail::by_size(a, b);
    const V sum = a + b;
    const V other = select(more > V(0), sum, V(1) - select(less > V(0), sum, more));
    const Extended<V> positive = detail::log_beta_unreflected(other, abs(less));
    return select(less > V(0), positive, -positive - log(abs(less * sine_of_sum(less)))) +
           select(more > V(0), V(0), log_sine_ratio(more, less));
  };
  const auto large = at_most(abs(a), abs(b)) >= V(kLargeParameter);
  return select_rare(large && at_most(a, b) < V(0) && is_finite(a) && is_finite(b), reflected,
                     detail::log_beta_unreflected(a, b));
}

// B, for any a and b. Below zero, gamma(x) has the sign (-1)^floor(x).
template <typename V>
EXT_OUTLINE Scaled<V> beta(V a, V b) {
  const Extended<V> logarithm = log_beta(a, b);
  const auto with_signs = [&] {
    const auto sign = [](V x) { return select(x < V(0), parity_sign(floor(x)), V(1)); };
    const auto [sum, error] = two_sum(a, b);
    const V sum_sign =
        sign(sum) * select(sum < V(0) && is_integer(sum), parity_sign(floor(error)), V(1));
    // The function changes sign across a pole, and only a zero tells the side.
    const V at_zero = copysign(V(1), select(a == V(0), a, b));
    const V at_pole = select(a == V(0) || b == V(0), at_zero, nan<V>());
    const auto on_pole = logarithm.hi == infinity<V>() &&
                         ((a <= V(0) && is_integer(a)) || (b <= V(0) && is_integer(b)));
    return select(on_pole, at_pole, sign(a) * sign(b) * sum_sign);
  };
  return {logarithm, select_rare(a <= V(0) || b <= V(0), with_signs, V(1))};
}

}  // namespace ext::math::inline EXT_TARGET
