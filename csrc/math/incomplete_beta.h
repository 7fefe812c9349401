// The beta distribution: the regularized incomplete beta function I_x(a, b), with y = 1 - x. The
// continued fraction is from DiDonato and Morris, ACM Transactions on Mathematical Software 18
// (1992), 360-373. The uniform expansion is Temme's, 1987 (DLMF 8.18(ii)).
#pragma once

#include "math/gamma_ratio.h"
#include "math/quantile.h"

namespace ext::math::inline EXT_TARGET {

// A point of [0, 1]. The smaller of x and y is exact, and its logarithm holds where it underflows.
template <typename A>
struct UnitPoint {
  A x;
  A y;
  Extended<A> log_x;
  Extended<A> log_y;

  template <typename Mask>
  EXT_INLINE UnitPoint mirrored(Mask mask) const {
    return {select(mask, y, x), select(mask, x, y), select(mask, log_y, log_x),
            select(mask, log_x, log_y)};
  }
};

// The point where log(x / y) = s, for any s.
template <typename A>
EXT_OUTLINE UnitPoint<A> from_logit(const Extended<A>& s) {
  using V = Plain<A>;
  const auto past_half = plain(s.hi) > V(0);
  const Extended<A> log_odds = select(past_half, -s, s);
  const A odds = unscaled(Scaled<A>{log_odds, A(1)});
  const A y = A(1) / (odds + V(1));
  const Extended<A> log_y = -log_of_sum(A(1), odds);
  return UnitPoint<A>{odds * y, y, log_odds + log_y, log_y}.mirrored(past_half);
}

// a y - b x, which is a + b times the distance below the mean. It starts from the exact one of x
// and y.
template <typename A, typename X>
EXT_INLINE A beta_gap(const A& a, const A& b, const UnitPoint<X>& at) {
  using V = Plain<A>;
  const auto low = plain(at.x) < plain(at.y);
  const V near = select(low, plain(at.x), plain(at.y));
  const auto sum = two_sum(plain(a), plain(b));
  const V gap = fma(-sum.lo, near, fma(-sum.hi, near, select(low, plain(a), plain(b))));
  return with_value(a * at.y - b * at.x, select(low, gap, -gap));
}

// x^a y^b / B(a, b), for finite a, b > 0, with the smaller parameter as its factor. Where both are
// large the terms would cancel, and Stirling's formula turns them into two deviances.
template <typename A>
EXT_OUTLINE Scaled<A> beta_kernel(const A& a, const A& b, const UnitPoint<A>& at) {
  using V = Plain<A>;
  const auto a_is_less = plain(a) <= plain(b);
  const A less = select(a_is_less, a, b);
  const A more = select(a_is_less, b, a);
  const auto directly = [&] {
    return a * at.log_x + b * at.log_y + log_rising(more, less) - lgamma1p(less);
  };
  const auto by_stirling = [&] {
    const A gap = beta_gap(a, b, at);
    const A sum = a + b;
    const Extended<A> log_sum = log_of_sum(a, b);
    const A errors = stirling_error(sum) - stirling_error(a) - stirling_error(b);
    return -deviance(a, Extended<A>(-gap), [&] { return at.log_x + log_sum - log_extended(a); }) -
           deviance(b, Extended<A>(gap), [&] { return at.log_y + log_sum - log_extended(b); }) +
           (log(more / sum / less) * V(0.5) + errors - V(kHalfLog2Pi));
  };
  return {branch(plain(less) < V(kLargeParameter), directly, by_stirling), less};
}

// The derivative in a of its exponent: log(x) + digamma(a + b) - digamma(a), less 1 / a where a is
// the factor. The leading logarithms cancel near the mean, so they are taken as one. With
// z = a + n, that is of x (z + b) / z = 1 - (gap + n y) / z, whose right side is the better from
// 1/2 on.
template <typename V>
EXT_OUTLINE V beta_kernel_slope(const V& a, const V& b, const V& x, const V& y, const V& log_x,
                                const V& gap, const Condition<V>& a_is_factor) {
  const V t = V(1) / (a + V(kLargeParameter));
  const V excess = fma(y, V(kLargeParameter), gap) * -t;
  const auto near = excess > V(-0.5);
  // A subnormal x may have lost digits that its logarithm has.
  const auto apart = !near && x < V(Limits<V>::min());
  const V ratio = select(near, V(1) + excess, select(apart, V(1), x) * fma(b, t, V(1)));
  const V logarithm = log_with_error(ratio, select(near, excess - (ratio - V(1)), V(0))) +
                      select(apart, log_x, V(0));
  const V first_step = select(a_is_factor, V(-1), b) / (a + b) / select(a_is_factor, V(1), a);
  return logarithm + (digamma_change_remainder(a, b) + first_step);
}

namespace detail {

// Near the mean the fraction slows as a and b grow, to 50 rounds at this size. The expansion takes
// over where both have it, within this many standard deviations. Its series in z converges up to
// sqrt(4 pi 200) = 50, so 16 terms leave (4 / 50)^16 = 3e-18. Farther out, the fraction takes about
// 32 rounds at any size.
constexpr double kBetaUniformFrom = 200;
constexpr double kBetaUniformReach = 4;

// Below it, nearly all the mass may lie at one end. From it on, the mass beyond the reach of the
// fraction is over 1/100, so a subtraction from 1 loses under 7 bits.
constexpr double kTinyShape = 0.25;

// Level m of the fraction below. `before` and `after` are 1 / (a + 2 m - 1) and 1 / (a + 2 m + 1).
// Each of a, b and x may be a plain lane.
template <typename A, typename B, typename X, typename Result>
EXT_INLINE Level<Result> beta_level(int m, const A& a, const B& b, const X& x, const Result& gap,
                                    const A& before, const A& after) {
  using V = Plain<A>;
  // The first level would have the factor a, which is taken out of the fraction.
  const A rising = m == 1 ? A(1) : a + V(m - 1);
  const Result falling = (b - V(m)) * x * before * V(m);
  const Result rest = gap + (-x + V(2)) * V(m) + V(1);
  return {rising * before * ((a + b) * x + x * V(m - 1)) * falling,
          fma((a + V(m)) * after, rest, falling + V(m))};
}

// x^a y^b / (a B(a, b) I_x(a, b)), for an x below the mean or little above it.
template <typename A>
EXT_OUTLINE A beta_fraction(const A& a, const A& b, const A& x, const A& gap, Condition<A> active,
                            double tolerance) {
  using V = Plain<A>;
  A after = reciprocal(a + V(1));
  const A leading = (gap + V(1)) * after;
  const auto level = [&](int m) {
    const A before = after;
    after = reciprocal(a + V(2 * m + 1));
    return beta_level(m, a, b, x, gap, before, after);
  };
  return continued_fraction(leading, level(1), active, tolerance, level);
}

// The same at a fixed x, where a moves in one direction and b in the other. A level is evaluated
// once for each with the other plain, so that no product has a slope of zero to carry. The compiler
// merges the two values.
template <typename V>
EXT_OUTLINE Dual<V, 2> beta_fraction(const Dual<V, 2>& given_a, const Dual<V, 2>& given_b,
                                     const V& x, const Dual<V, 2>& given_gap, Condition<V> active,
                                     double tolerance) {
  const auto in_order = given_a[0] > V(0);
  const auto along_a = [&](const Dual<V, 2>& u) {
    return Dual<V>{u.value, select(in_order, u[0], u[1])};
  };
  const auto along_b = [&](const Dual<V, 2>& u) {
    return Dual<V>{u.value, select(in_order, u[1], u[0])};
  };
  const Dual<V> a = along_a(given_a), gap_in_a = along_a(given_gap);
  const Dual<V> b = along_b(given_b), gap_in_b = along_b(given_gap);
  Dual<V> after = reciprocal(a + V(1));
  const auto leading = joined((gap_in_a + V(1)) * after, (gap_in_b + V(1)) * after.value);
  const auto level = [&](int m) {
    const Dual<V> before = after;
    after = reciprocal(a + V(2 * m + 1));
    const auto in_a = beta_level(m, a, b.value, x, gap_in_a, before, after);
    const auto in_b = beta_level(m, a.value, b, x, gap_in_b, before.value, after.value);
    return Level<Dual<V, 2>>{joined(in_a.numerator, in_b.numerator),
                             joined(in_a.denominator, in_b.denominator)};
  };
  const Dual<V, 2> fraction = continued_fraction(leading, level(1), active, tolerance, level);
  return joined(along_a(fraction), along_b(fraction));
}

// For a small a, where I is close to 1: 1 - I = 1 - u - u a sum (1 - b)_n x^n / (n! (a + n)), with
// u = x^a / (a B(a, b)) (DLMF 8.17.7).
template <typename A, typename X>
EXT_OUTLINE A beta_complement(const A& a, const A& b, const UnitPoint<X>& at, Condition<A> active,
                              double tolerance) {
  using V = Plain<A>;
  const A u_minus_one = expm1(
      (a * Extended<A>{A(at.log_x.hi), at.log_x.lo} + log_rising(b, a) - lgamma1p(a)).rounded());
  A term(1);
  const A sum = converge(A(0), active, tolerance, [&](int round) {
    term = term * ((-b + V(round + 1)) * at.x * V(1.0 / (round + 1)));
    return term / (a + V(round + 1));
  });
  return -fma((u_minus_one + V(1)) * a, sum, u_minus_one);
}

// I_x(a, b) for an x a little below the mean. In the variable z that makes the density normal, the
// distance u from the mean, in standard deviations, obeys u u' = z (1 + skew u - u^2 / (a + b)).
// That gives the Taylor series of z / u, which is then integrated against e^(-z^2 / 2) term by
// term.
template <typename A>
EXT_OUTLINE Scaled<A> beta_expansion(const A& a, const A& b, const A& gap) {
  using V = Plain<A>;
  constexpr int kTerms = 16;
  const A flatness = A(1) / (a + b);
  const A skew = (b - a) * flatness * sqrt(A(1) / a + A(1) / b);

  A u[kTerms], inverse[kTerms];  // of u / z and z / u
  A squares[kTerms];             // of (u / z)^2
  u[0] = inverse[0] = squares[0] = A(1);
  EXT_KEEP_LOOP
  for (int n = 1; n < kTerms; ++n) {
    squares[n] = (skew * u[n - 1] - (n > 1 ? flatness * squares[n - 2] : A(0))) * V(2.0 / (n + 2));
    A cross(0), carried(0);
    EXT_KEEP_LOOP
    for (int k = 1; k < n; ++k) {
      cross = fma(u[k], u[n - k], cross);
      carried = fma(u[k], inverse[n - k], carried);
    }
    u[n] = (squares[n] - cross) * V(0.5);
    inverse[n] = -(carried + u[n]);
  }

  // z / u = norm + z r - r' for a polynomial r.
  const A square = deviance_ratio(a, -gap) / a + deviance_ratio(b, gap) / b;
  const A scaled_z = gap * sqrt(square);
  const A z = scaled_z * V(-std::numbers::sqrt2);
  A r(0), next(0), after(0);
  EXT_KEEP_LOOP
  for (int k = kTerms - 1; k >= 1; --k) {
    const A coefficient = inverse[k] + after * V(k + 1);
    after = next, next = coefficient;
    r = fma(r, z, coefficient);
  }
  return corrected_normal_tail(Extended<A>(scaled_z * scaled_z), scaled_z,
                               r * V(-kOneOverSqrt2Pi) / (after + V(1)));
}

// Two directions would share little of its work, so each that is wanted has a pass of its own.
template <typename A>
EXT_INLINE Scaled<A> beta_expansion_in(unsigned wanted, const A& a, const A& b, const A& gap) {
  using V = Plain<A>;
  if constexpr (std::same_as<A, Dual<V, 2>>) {
    const auto along = [&](int k) {
      return beta_expansion<Dual<V>>({a.value, a[k]}, {b.value, b[k]}, {gap.value, gap[k]});
    };
    const Scaled<Dual<V>> first = along(wanted & 1 ? 0 : 1);
    const Scaled<Dual<V>> second = (wanted & 3) == 3 ? along(1) : first;
    return {{joined(first.exponent.hi, second.exponent.hi), first.exponent.lo},
            joined(first.factor, second.factor)};
  } else {
    return beta_expansion(a, b, gap);
  }
}

}  // namespace detail

// I or 1 - I, for finite a, b > 0, from beta_kernel at that point. The point may be a plain one.
// By I_x(a, b) = 1 - I_y(b, a), each method needs only the lower side. Of two directions, one
// whose bit is not in `wanted` may be left out.
template <typename A, typename X>
EXT_OUTLINE Tail<A> beta_tail(const A& given_a, const A& given_b, const UnitPoint<X>& given,
                              const Scaled<A>& kernel, double tolerance, unsigned wanted = ~0u) {
  using V = Plain<A>;
  const A given_gap = beta_gap(given_a, given_b, given);
  const V less = plain(kernel.factor);
  const V variance = less / (V(1) + less / at_least(plain(given_a), plain(given_b)));
  const auto uniform = less >= V(detail::kBetaUniformFrom) &&
                       abs(plain(given_gap)) < V(detail::kBetaUniformReach) * sqrt(variance);
  // The fraction is quicker from the nearer end, so it goes on past the mean from there, for as
  // long as the mass beyond is not small.
  const V reach = select(less < V(detail::kTinyShape), V(2), at_most(V(1) + less, V(2)));
  const auto upper =
      plain(given_gap) < select(uniform, V(0), reach * (plain(given.x) - plain(given.y)));
  const A a = select(upper, given_b, given_a);
  const A b = select(upper, given_a, given_b);
  const A gap = select(upper, -given_gap, given_gap);
  const UnitPoint<X> at = given.mirrored(upper);

  const auto inside = plain(at.log_x.hi) > V(-kLogOfInfinity);
  // The leading term of I, x^a / (a B(a, b)), is over e^-0.7 = 1/2.
  const auto tiny_order = inside && plain(a) == less && less < V(detail::kTinyShape) &&
                          plain(kernel.exponent.hi) - plain(b) * plain(at.log_y.hi) > V(-0.7);
  const auto by_fraction = inside && !uniform && !tiny_order;
  const auto fraction = [&] {
    // At a = b, the kernel's factor is the a that was given.
    const auto over_a = plain(a) < plain(b) || (plain(a) == plain(b) && !upper);
    return select(over_a, A(1), b) /
           (select(over_a, A(1), a) *
            detail::beta_fraction(a, b, at.x, gap, by_fraction, tolerance));
  };
  Scaled<A> mass{kernel.exponent, select_rare(by_fraction, fraction, A(0))};
  mass = select_rare(
      tiny_order,
      [&] { return Scaled<A>(detail::beta_complement(a, b, at, tiny_order, tolerance)); }, mass);
  mass = select_rare(uniform, [&] { return detail::beta_expansion_in(wanted, a, b, gap); }, mass);
  return {mass, (upper && tiny_order) || (!upper && !tiny_order)};
}

// The logit of the x with I_x(a, b) = p.
template <typename V>
EXT_OUTLINE Extended<V> beta_quantile_logit(V a, V b, Target<V> target) {
  // I < e^(a s) / (a B(a, b)), and likewise 1 - I. From 2^1000 on, lgamma could overflow.
  const auto bound = [](V log_mass, V own, V other) {
    const V log_scale = lgamma1p(own) - log_rising(other, own).rounded();
    return select(own < V(0x1p1000), (log_mass + log_scale) / own, V(-kFarRoot));
  };
  const V low = bound(target.log_lower(), a, b);
  const V high = -bound(target.log_upper(), b, a);
  const Extended<V> guess =
      log_extended(a) - log_extended(b) + target.normal_guess(V(1) / a, V(1) / b);
  return find_quantile(target, at_most(a, b), guess, low, high, [&](const Extended<V>& s) {
    const UnitPoint<V> at = from_logit(s);
    const Scaled<V> kernel = beta_kernel(a, b, at);
    return Probe<V>{beta_tail(a, b, at, kernel, kFullPrecision), kernel, beta_gap(a, b, at),
                    (a + b) * at.x * at.y};
  });
}

// With the shapes a and b, as distribution.h takes it.
struct BetaDistribution {
  template <typename A>
  using Parameters = std::array<A, 2>;
  template <typename A>
  using Point = UnitPoint<A>;
  static constexpr double kLowest = 0;
  static constexpr double kHighest = 1;

  template <typename V>
  static EXT_INLINE Point<V> locate(V x) {
    return {x, V(1) - x, log_extended(x), log_of_sum(V(1), -x)};
  }

  template <typename A, typename V, typename Motion>
  static EXT_INLINE Point<A> moved(const Point<V>& at, const Motion& motion) {
    return {motion.template coordinate<A>(at.x, V(1)), motion.template coordinate<A>(at.y, V(-1)),
            motion.template logarithm<A>(at.log_x, V(1)),
            motion.template logarithm<A>(at.log_y, V(-1))};
  }

  template <typename V>
  static EXT_INLINE auto holds(V x) {
    return x >= V(0) && x <= V(1);
  }

  template <typename V>
  static EXT_INLINE auto is_regular(const Parameters<V>& shape) {
    const auto& [a, b] = shape;
    return a > V(0) && b > V(0) && a < infinity<V>() && b < infinity<V>();
  }

  template <typename V>
  static EXT_INLINE V atom(const Parameters<V>& shape) {
    const auto& [a, b] = shape;
    return select(a >= V(0) && b >= V(0), V(1) / (V(1) + abs(b / a)), nan<V>());
  }

  // As in SciPy, I is 0 and 1 at the ends, whichever holds the mass.
  template <typename V>
  static EXT_INLINE V on_atom(V x) {
    return abs(x);
  }

  // Where a + b could overflow, the distribution is far narrower than one ULP, and at 2^800 it
  // still is.
  template <typename V>
  static EXT_INLINE Parameters<V> bounded(const Parameters<V>& shape) {
    const V scale = select(is_distorted(shape), V(0x1p-100), V(1));
    return {shape[0] * scale, shape[1] * scale};
  }

  template <typename V>
  static EXT_INLINE auto is_distorted(const Parameters<V>& shape) {
    return at_most(shape[0], shape[1]) > V(0x1p900);
  }

  template <typename V>
  static EXT_INLINE V log_distance(int i, const Point<V>& at) {
    return i == 0 ? at.log_x.hi : at.log_y.hi;
  }

  // From the nearer end, where the mean keeps its digits.
  template <typename A>
  static EXT_OUTLINE Spread<A> spread(const Parameters<A>& shape) {
    const auto& [a, b] = shape;
    const auto low = plain(a) < plain(b);
    const A less = select(low, a, b);
    const A more = select(low, b, a);
    const A odds = less / more;
    const A far = A(1) / (odds + Plain<A>(1));
    const A near = odds * far;
    const A root = sqrt(less * far);  // of a b / (a + b)
    const A flatness = far / more;
    const A lean = (b - a) / more * far;
    return {select(low, near, -near), near * far / root, lean / root, flatness, lean * flatness};
  }

  template <typename A>
  static EXT_INLINE Tail<A> tail(const Parameters<A>& shape, const Point<A>& at, double tolerance) {
    return beta_tail(shape[0], shape[1], at, beta_kernel(shape[0], shape[1], at), tolerance);
  }

  template <typename A>
  static EXT_INLINE Scaled<A> density(const Parameters<A>& shape, const Point<A>& at) {
    return beta_kernel(shape[0], shape[1], at).times_exp(-(at.log_x + at.log_y));
  }

  template <typename V>
  static EXT_INLINE TailAndDensity<Dual<V, 2>> tail_and_density(const Parameters<Dual<V, 2>>& shape,
                                                                const Point<V>& at, unsigned wanted,
                                                                double tolerance) {
    using A = Dual<V, 2>;
    const auto& [a, b] = shape;
    const Scaled<V> kernel = beta_kernel(a.value, b.value, at);
    const auto a_is_less = a.value <= b.value;
    Scaled<A> moving{constant<A>(kernel.exponent), select(a_is_less, a, b)};
    const V gap = beta_gap(a.value, b.value, at);
    if (wanted & 1) {
      moving.exponent.hi[0] =
          a[0] * beta_kernel_slope(a.value, b.value, at.x, at.y, at.log_x.hi, gap, a_is_less);
    }
    if (wanted & 2) {
      moving.exponent.hi[1] =
          b[1] * beta_kernel_slope(b.value, a.value, at.y, at.x, at.log_y.hi, -gap, !a_is_less);
    }
    return {beta_tail(a, b, at, moving, tolerance, wanted),
            kernel.times_exp(-(at.log_x + at.log_y))};
  }

  template <typename V>
  static EXT_OUTLINE_ON_CPU Scaled<V> log_slope(const Parameters<V>& shape, const Point<V>& at) {
    const V a = shape[0];
    const V b = shape[1];
    // (a - 1) / x - (b - 1) / y. At the mode of large shapes, the terms cancel.
    return branch(
        at_most(a, b) >= V(kLargeParameter),
        [&] { return Scaled<V>{-(at.log_x + at.log_y), beta_gap(a, b, at) + (at.x - at.y)}; },
        [&] { return Scaled<V>{-at.log_x, a - V(1)} + Scaled<V>{-at.log_y, V(1) - b}; });
  }

  template <typename V>
  static EXT_INLINE Point<V> solve(const Parameters<V>& shape, V p, V q) {
    return from_logit(beta_quantile_logit(shape[0], shape[1], {p, q}));
  }
};

}  // namespace ext::math::inline EXT_TARGET
