#pragma once

#include "kernel/curvature.h"
#include "math/lambert.h"
#include "math/logistic.h"
#include "math/sinc.h"

namespace ext::ops::elementary::inline EXT_TARGET {

// factor / x on the logarithm's domain.
template <typename V>
EXT_INLINE V log_slope(V x, double factor = 1) {
  return select(x < V(0), nan<V>(), V(factor) / abs(x));
}

template <typename V>
EXT_INLINE V entr(V x) {
  return select(x < V(0), -infinity<V>(), select(x == V(0), V(0), -x * math::log(x)));
}

// clang-format off
EXT_FUNCTION(Exp, Light, math::exp_mostly_normal(x), math::exp(x));
EXT_FUNCTION(Exp2, Light, math::exp2(x), math::exp2_parts(x).times(V(std::numbers::ln2)));
EXT_FUNCTION(Expm1, Light, math::expm1(x), math::exp(x));
EXT_FUNCTION(Log, Light, math::log(x), log_slope(x));
EXT_FUNCTION(Log1p, Light, math::log1p(x), log_slope(V(1) + x));
EXT_FUNCTION(Sinc, Light, math::sinc(x), math::sinc_slope(x));
EXT_FUNCTION(Entr, Light, entr(x), V(-1) - math::log(x));
EXT_FUNCTION(Log1mexp, Heavy, math::log1mexp(x), math::log1mexp_slope(x));
EXT_FUNCTION(SoftplusInverse, Heavy, math::softplus_inverse(x), math::softplus_inverse_slope(x));
// clang-format on

template <typename X>
EXT_INLINE X exponent_of_slope(Exp, X x) {
  return x;
}

EXT_CURVATURE(Exp) {
  return value_of<Exp>(x);
}

EXT_CURVATURE(Exp2) {
  return slope_of<Exp2>(x) * X(std::numbers::ln2);
}

EXT_CURVATURE(Expm1) {
  return value_of<Exp>(x);
}

EXT_CURVATURE(Log) {
  return -square(slope_of<Log>(x));
}

EXT_CURVATURE(Log1p) {
  return -square(slope_of<Log1p>(x));
}

EXT_CURVATURE(Sinc) {
  return sine_ratio_curvature<Sinc>(x, std::numbers::pi);
}

EXT_CURVATURE(Entr) {
  return -slope_of<Log>(x);
}

EXT_CURVATURE(Log1mexp) {
  const X slope = slope_of<Log1mexp>(x);
  return slope * (X(1) - slope);
}

EXT_CURVATURE(SoftplusInverse) {
  return slope_of<SoftplusInverse>(x) * slope_of<Log1mexp>(-x);
}

template <int kBranch>
struct LambertW {
  static constexpr Cost cost = Cost::Heavy;

  template <typename V>
  static EXT_INLINE V value(V x) {
    return math::lambert_w(x, kBranch == -1).w;
  }

  template <typename V>
  static EXT_INLINE V slope(V x) {
    return math::lambert_w_slope(x, kBranch == -1);
  }

  // -W'^2 (2 + W) / (1 + W). Beside the branch point 1 + W cancels, but it equals e^-W / W'.
  template <typename X>
  static EXT_INLINE X curvature(X x) {
    const X w = finite(value_of<LambertW>(x));
    const X slope = slope_of<LambertW>(x);
    const X inverse = branch(
        abs(w + X(1)) < X(0.5), [&] { return slope * value_of<Exp>(w); },
        [&] { return X(1) / (w + X(1)); });
    return -slope * (slope * ((w + X(2)) * inverse));
  }
};

// p is first clamped to [eps, 1 - eps], exactly: 1 - eps is never rounded. A negative eps is none.
// With eps > 1/2 the bounds cross, and ATen gives logit(eps) below eps and its negative above.
template <Floating T>
struct Logit : Pointwise<T, Cost::Light> {
  bool is_clamped;
  Wide<T> floor;
  Wide<T> middle;

  explicit Logit(double eps)
      : is_clamped(!(eps < 0)), floor(std::min(eps, 1 - eps)), middle(std::max(eps, 0.5)) {}

  template <typename V>
  EXT_INLINE V operator()(V p) const {
    V nearer = at_most(p, V(1) - p);
    V side = p - V(middle);
    if (is_clamped) {
      const bool crossed = middle > Wide<T>(0.5);
      nearer = clamp(nearer, V(floor), V(crossed ? floor : 1));
      side = crossed ? -side : side;
    }
    return copysign(math::logit_of_lower_half(nearer), side);
  }
};

template <Floating T>
struct LogitBackward : Pointwise<T, Cost::Copy> {
  Wide<T> eps;

  explicit LogitBackward(double eps) : eps(eps) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V p) const {
    const V slope = log_slope(fma(-p, p, p));
    const V product = chain(grad, slope);
    return eps < 0 ? product : select(p < V(eps) || V(1) - p < V(eps), V(0), product);
  }
};

struct LogitCurvature {
  static constexpr Cost cost = Cost::Light;
  double eps;

  template <typename X>
  EXT_INLINE X curvature(X p) const {
    const X slope = slope_of<Log>(fma(-p, p, p));
    const X inside = fma(X(2), p, X(-1)) * slope * slope;
    return eps < 0 ? inside : select(p < X(eps) || X(1) - p < X(eps), X(0), inside);
  }
};

struct LogAddExp {
  static constexpr Cost cost = Cost::Heavy;

  // a - b, but zero for equal infinities.
  template <typename V>
  static EXT_INLINE V gap(V a, V b) {
    return select(a == b, V(0), a - b);
  }

  template <typename V>
  static EXT_INLINE V value(V a, V b) {
    return at_least(a, b) + math::softplus_excess(gap(a, b));
  }

  template <typename V>
  static EXT_INLINE V slope_in_first(V a, V b) {
    return math::sigmoid(abs(gap(a, b)), a < b);
  }

  template <typename V>
  static EXT_INLINE V slope_in_second(V a, V b) {
    return math::sigmoid(abs(gap(a, b)), b < a);
  }
};

// x f(y) for a logarithm f, and 0 wherever x is 0 and y is a number.
template <typename Logarithm>
struct XTimes {
  static constexpr Cost cost = Cost::Light;

  template <typename V>
  static EXT_INLINE V value(V x, V y) {
    return select(x == V(0) && !isnan(y), V(0), x * Logarithm::value(y));
  }

  template <typename V>
  static EXT_INLINE V slope_in_first(V x, V y) {
    const V outside = select(x == V(0) && shifted(y) <= V(0), V(0), Logarithm::value(y));
    return select(isnan(x), x, outside);
  }

  template <typename V>
  static EXT_INLINE V slope_in_second(V x, V y) {
    return select(x == V(0) && !isnan(y), V(0),
                  select(shifted(y) < V(0), nan<V>(), x / abs(shifted(y))));
  }

  template <typename V>
  static EXT_INLINE V shifted(V y) {
    return std::same_as<Logarithm, Log1p> ? V(1) + y : y;
  }
};

using Functions =
    NamedFunctions<Named<"log1mexp", Log1mexp>, Named<"softplus_inverse", SoftplusInverse>>;

using Kernels = KernelLists<
    Functions, UnaryKernels<Exp, Exp2, Expm1, Log, Log1p, Sinc, Entr, LambertW<0>, LambertW<-1>>,
    BinaryKernels<LogAddExp, XTimes<Log>, XTimes<Log1p>>, KernelList<Logit, LogitBackward>,
    SecondOrderKernels<LogitCurvature>, FusedOrderKernels<Sinc, Entr, LogitCurvature>>;

}  // namespace ext::ops::elementary::inline EXT_TARGET
