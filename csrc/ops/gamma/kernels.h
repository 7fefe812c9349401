#pragma once

#include "kernel/curvature.h"
#include "kernel/multivariate.h"
#include "math/gamma_function.h"
#include "math/zeta.h"

namespace ext::ops::gamma::inline EXT_TARGET {

EXT_FUNCTION(Gamma, Heavy, math::times_gamma(x, V(1)), math::times_gamma(x, math::digamma(x)));
EXT_FUNCTION(Lgamma, Heavy, math::lgamma(x), math::digamma(x));
EXT_FUNCTION(Digamma, Heavy, math::digamma(x), math::trigamma(x));

EXT_CURVATURE(Gamma) {
  return fma(slope_of<Gamma>(x), value_of<Digamma>(x), value_of<Gamma>(x) * slope_of<Digamma>(x));
}

EXT_CURVATURE(Lgamma) {
  return slope_of<Digamma>(x);
}

template <Floating T>
struct Trigamma : Pointwise<T, Cost::Heavy> {
  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return math::trigamma(x);
  }
};

template <Floating T>
struct Polygamma : InDouble<T> {
  math::Polygamma<Wide<T>> function;

  explicit Polygamma(int order) : function(order) {}

  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return function(x);
  }
};

// For the Taylor series of digamma, which then needs no curvature.
inline Polygamma<double> derivative_kernel(Digamma, int order) {
  return Polygamma<double>(order);
}

template <Floating T>
struct PolygammaBackward : Polygamma<T> {
  using Polygamma<T>::Polygamma;

  template <typename V>
  EXT_INLINE V operator()(V grad, V x) const {
    return chain(grad, this->function(x));
  }
};

// The sum of f(x - j / 2) over j < p, and NaN outside the domain x > (p - 1) / 2.
template <typename V, typename Function>
EXT_INLINE V sum_of_half_steps(V x, int p, V sum, Function f) {
  for (int j = 0; j < p; ++j) {
    sum = sum + f(x - V(0.5 * j));
  }
  return select(x >= V(0.5 * (p - 1)), sum, nan<V>());
}

template <Floating T>
struct Mvlgamma : InDouble<T> {
  int p;

  explicit Mvlgamma(int p) : p(p) {}

  template <typename V>
  EXT_INLINE V operator()(V x) const {
    constexpr double kLogPi = 1.1447298858494002;
    return sum_of_half_steps(x, p, V(kLogPi / 4 * p * (p - 1)),
                             [](V y) { return math::lgamma(y); });
  }
};

template <Floating T>
struct MvlgammaBackward : Mvlgamma<T> {
  using Mvlgamma<T>::Mvlgamma;

  template <typename V>
  EXT_INLINE V operator()(V grad, V x) const {
    return chain(grad, sum_of_half_steps(x, this->p, V(0), [](V y) { return math::digamma(y); }));
  }
};

// A derivative of lgamma from the second on, or with p that of mvlgamma. It is polygamma(n).
struct LgammaDerivative {
  static constexpr Cost cost = Cost::Iterative;
  int n;
  int p;
  math::Polygamma<double> polygamma;

  explicit LgammaDerivative(int n, int p = 0) : n(n), p(p), polygamma(n) {}

  template <typename V>
  EXT_INLINE V curvature(V x) const {
    return p == 0 ? term(x) : sum_of_half_steps(x, p, V(0), [&](V y) { return term(y); });
  }

 private:
  template <typename V>
  EXT_OUTLINE V term(V x) const {
    return n == 1 ? math::trigamma(x) : polygamma(x);
  }
};

struct Zeta {
  static constexpr size_t kArity = 2;

  static bool implements(Orders<2> orders) {
    return orders.in[0] <= 2 && orders.in[1] <= math::kMaxPolygammaOrder;
  }

  template <typename Result, typename V>
  EXT_INLINE V value(V s, V x) const {
    return math::zeta<Result>(s, x);
  }

  template <typename Result, typename V>
  EXT_INLINE std::array<V, 2> gradient(OutputMask wanted, V s, V x) const {
    return math::zeta_gradient<Result>(wanted, s, x);
  }

  template <typename V>
  EXT_INLINE V partial(Orders<2> orders, V s, V x) const {
    return math::zeta_partial(orders, s, x);
  }
};

using Functions = NamedFunctions<Named<"gamma", Gamma>>;

using Kernels =
    KernelLists<Functions, UnaryKernels<Lgamma>,
                KernelList<Unary<Digamma>::Value, Unary<Digamma>::Backward>,
                SecondOrderKernels<LgammaDerivative>, MultivariateKernels<Zeta>,
                KernelList<Trigamma, Polygamma, PolygammaBackward, Mvlgamma, MvlgammaBackward>>;

}  // namespace ext::ops::gamma::inline EXT_TARGET
