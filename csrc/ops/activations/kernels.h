#pragma once

#include "math/logistic.h"
#include "ops/elementary/kernels.h"
#include "ops/error_function/kernels.h"

namespace ext::ops::activations::inline EXT_TARGET {

using elementary::Exp;
using math::clamp_to_exp_limit;
using math::Logistic;

// clang-format off
EXT_FUNCTION(Sigmoid, Light, math::sigmoid(x), Logistic<V>(x).slope_times(V(1)));
EXT_FUNCTION(Tanh, Light, math::tanh(x), Logistic<V>(x + x).slope_times(V(4)));
EXT_FUNCTION(LogSigmoid, Heavy, at_most(x, V(0)) - math::softplus_excess(x), math::sigmoid(-x));
// clang-format on

// 1 - 2 sigma(x), without the cancellation.
template <typename X>
EXT_INLINE X imbalance(X x) {
  return value_of<Tanh>(x * X(-0.5));
}

EXT_CURVATURE(Sigmoid) {
  return slope_of<Sigmoid>(x) * imbalance(x);
}

EXT_CURVATURE(Tanh) {
  return X(-2) * value_of<Tanh>(x) * slope_of<Tanh>(x);
}

// With d = e^-|x|, sigma' = d / (1 + d)^2.
EXT_CURVATURE(LogSigmoid) {
  const X d = slope_of<Exp>(-abs(x));
  return -d / square(X(1) + d);
}

// x as the factor of a weight that tends to 0 on the left and to 1 on the right.
template <typename V>
EXT_INLINE V gated(V x) {
  return at_least(x, -math::exp_limit<V>());
}

// x sigma(x)
struct Silu {
  static constexpr Cost cost = Cost::Light;

  template <typename V>
  static EXT_INLINE V value(V x) {
    return Logistic<V>(x).times(gated(x));
  }

  template <typename V>
  static EXT_INLINE V slope(V x) {
    const Logistic<V> sigma(x);
    return sigma.times(fma(clamp_to_exp_limit(x), sigma.complement(), V(1)));
  }

  // With the same d as above, 1 - 2 sigma is (1 - d) / (1 + d) in size.
  template <typename X>
  static EXT_INLINE X curvature(X x) {
    const X size = finite(abs(x));
    const X d = slope_of<Exp>(-size);
    const X r = X(1) / (X(1) + d);
    return d * r * r * fma(size * (d - X(1)), r, X(2));
  }
};

// x tanh(log(1 + e^x)). With d = e^-|x|, the tanh is 1 - deficit, times e^x below zero.
struct Mish {
  static constexpr Cost cost = Cost::Heavy;

  template <typename V>
  struct Terms {
    V d;
    V denominator;
    V deficit;

    EXT_INLINE Terms(V x, V d)
        : d(d),
          denominator(select(x < V(0), fma(d, d + V(2), V(2)), fma(d + d, d + V(1), V(1)))),
          deficit(select(x < V(0), fma(d, d, d), (d + d) * d) / denominator) {}
  };

  template <typename V>
  static EXT_INLINE V value(V x) {
    const Logistic<V> sigma(x);
    const V deficit = Terms<V>(x, sigma.decay()).deficit;
    return sigma.weighted(gated(x), [&](V product) {
      return copysign(fma(-clamp_to_exp_limit(product), deficit, product), x);
    });
  }

  template <typename V>
  static EXT_INLINE V slope(V x) {
    const Logistic<V> sigma(x);
    const auto [d, denominator, deficit] = Terms<V>(x, sigma.decay());
    const V rise = V(4) * (d + V(1)) * select(x < V(0), V(1), d * d) / (denominator * denominator);
    return sigma.weighted(fma(clamp_to_exp_limit(x), rise, V(1) - deficit),
                          [](V product) { return product; });
  }

  // The tanh is 1 - 2 r, with r = 1 / (w^2 + 1) and w = 1 + e^x. Its slope is 4 w e^x r^2.
  template <typename X>
  static EXT_INLINE X curvature(X x) {
    x = finite(x);
    const X d = slope_of<Exp>(-abs(x));
    // e^x as a quotient, neither part of which overflows.
    const X above = select(x < X(0), d, X(1));
    const X below = select(x < X(0), X(1), d);
    const X w = X(1) + d;
    const X r = X(1) / fma(w, w, below * below);
    const X bend = fma(X(-4) * above, w * w * r, w + above);
    return X(4) * d * below * r * r * fma(x, bend, w + w);
  }
};

// x ndtr(x)
struct Gelu {
  static constexpr Cost cost = Cost::Heavy;

  template <typename V>
  static EXT_INLINE V value(V x) {
    const V a = at_most(abs(x), math::normal_limit<V>());
    const V tail = math::normal_tail(a, a);
    return select(x < V(0), -tail, x - tail);
  }

  template <typename V>
  static EXT_INLINE V slope(V x) {
    const V a = at_most(abs(x), math::normal_limit<V>());
    const V scaled = fma(a, V(-math::kOneOverSqrt2Pi), math::mills_parts(a, V(1)).value());
    const V tail = math::exp_of_square(a, -0.5).times(scaled);
    return select(x < V(0), tail, V(1) - tail);
  }

  template <typename X>
  static EXT_INLINE X curvature(X x) {
    x = finite(x);
    return slope_of<error_function::Ndtr>(x) * fma(-x, x, X(2));
  }
};

// x (1 + tanh(t / 2)) / 2 = x sigma(t), for a cubic t.
struct TanhGelu {
  static constexpr Cost cost = Cost::Heavy;
  static constexpr double kLinear = 4 * math::kOneOverSqrt2Pi;
  static constexpr double kCubic = 0.044715 * kLinear;

  // 13/8 is exact and most of the linear term, so t is rounded about once.
  template <typename V>
  static EXT_INLINE V cubic(V x) {
    return fma(x, V(1.625), x * fma(x * x, V(kCubic), V(kLinear - 1.625)));
  }

  template <typename V>
  static EXT_INLINE V value(V x) {
    return Logistic<V>(cubic(clamp_to_exp_limit(x))).times(gated(x));
  }

  template <typename V>
  static EXT_INLINE V slope(V x) {
    x = clamp_to_exp_limit(x);
    const Logistic<V> sigma(cubic(x));
    return sigma.times(fma(x * fma(x * x, V(3 * kCubic), V(kLinear)), sigma.complement(), V(1)));
  }

  // It is even. With d = e^-t, sigma' = d / (1 + d)^2 and 1 - 2 sigma = (d - 1) / (1 + d).
  template <typename X>
  static EXT_INLINE X curvature(X x) {
    x = at_most(abs(x), X(100));
    const X d = slope_of<Exp>(-cubic(x));
    const X r = X(1) / (X(1) + d);
    const X rate = fma(x * x, X(3 * kCubic), X(kLinear));
    return d * r * r * fma(x, fma(rate * rate, (d - X(1)) * r, X(6 * kCubic) * x), rate + rate);
  }
};

// log(1 + e^(beta x)) / beta, or x where beta x > threshold. beta is carried in two parts.
template <Floating T>
struct Softplus : Pointwise<T, Cost::Heavy> {
  math::TwoPart<Wide<T>> beta;
  math::TwoPart<Wide<T>> reciprocal;
  Wide<T> threshold;

  Softplus(double beta, double threshold)
      : beta(math::two_part_cast<Wide<T>>({beta, 0})),
        reciprocal(math::two_part_cast<Wide<T>>({1 / beta, fma(-beta, 1 / beta, 1.0) / beta})),
        threshold(threshold) {}

  template <typename V>
  EXT_INLINE V operator()(V x) const {
    const V t = x * V(beta.hi);
    const V ramp = select(t > V(0), x, V(0));
    if (beta.hi == 1 && beta.lo == 0) {
      return select(t > V(threshold), x, ramp + math::softplus_excess(x));
    }
    const V size = at_most(abs(x), math::exp_limit<V>() * V(abs(reciprocal.hi)));
    const V decay =
        math::exp_parts(math::two_product(-copysign(size, V(beta.hi)), beta)).times(V(1));
    const V excess = math::log1p_of_fraction(decay);
    const V smooth = fma(excess, V(reciprocal.hi), fma(excess, V(reciprocal.lo), ramp));
    return select(t > V(threshold), x, smooth);
  }
};

template <Floating T>
struct SoftplusBackward : Pointwise<T, Cost::Light> {
  Wide<T> beta;
  Wide<T> threshold;

  SoftplusBackward(double beta, double threshold) : beta(beta), threshold(threshold) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V x) const {
    const V t = x * V(beta);
    return chain(grad, select(t > V(threshold), V(1), math::sigmoid(t)));
  }
};

struct SoftplusCurvature {
  static constexpr Cost cost = Cost::Heavy;
  double beta;
  double threshold;

  template <typename X>
  EXT_INLINE X curvature(X x) const {
    const X t = x * X(beta);
    return select(t > X(threshold), X(0), X(-beta) * LogSigmoid::curvature(t));
  }
};

using Kernels = KernelLists<
    UnaryKernels<Sigmoid, Tanh, LogSigmoid, Silu, Mish, Gelu, TanhGelu>,
    KernelList<Softplus, SoftplusBackward>, SecondOrderKernels<SoftplusCurvature>,
    FusedOrderKernels<Sigmoid, Tanh, LogSigmoid, Silu, Mish, Gelu, TanhGelu, SoftplusCurvature>>;

}  // namespace ext::ops::activations::inline EXT_TARGET
