#pragma once

#include "math/incomplete_gamma.h"
#include "math/zeta.h"
#include "ops/function.h"

namespace ext::ops::gamma {

EXT_FUNCTION(Lgamma, Heavy, math::lgamma(x), math::digamma(x));
EXT_FUNCTION(Digamma, Heavy, math::digamma(x), math::trigamma(x));

template <Floating T>
struct Trigamma : Pointwise<T, Cost::Heavy> {
  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return math::trigamma(x);
  }
};

// These compute in double whatever they store, and come in two precisions.
template <typename T>
using InDouble = Pointwise<T, Cost::Iterative, double>;

template <Floating T>
struct Polygamma : InDouble<T> {
  math::Polygamma<Wide<T>> function;

  explicit Polygamma(int order) : function(order) {}

  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return function(x);
  }
};

template <Floating T>
struct PolygammaBackward : Polygamma<T> {
  using Polygamma<T>::Polygamma;

  template <typename V>
  EXT_INLINE V operator()(V grad, V x) const {
    return grad * this->function(x);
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
    return grad * sum_of_half_steps(x, this->p, V(0), [](V y) { return math::digamma(y); });
  }
};

template <Floating T>
struct Zeta : InDouble<T> {
  template <typename V>
  EXT_INLINE V operator()(V s, V x) const {
    return math::zeta<Wide<T>>(s, x);
  }
};

template <Floating T>
struct IncompleteGamma : InDouble<T> {
  bool upper;

  explicit IncompleteGamma(bool upper) : upper(upper) {}

  template <typename V>
  EXT_INLINE V operator()(V a, V x) const {
    return math::incomplete_gamma<Wide<T>>(a, x, upper);
  }
};

// The derivatives in a parameter are compiled for double alone; other dtypes are cast to it.
template <std::same_as<double> T>
struct ZetaBackward : InDouble<T> {
  int in_s;
  int in_x;

  ZetaBackward(int in_s, int in_x) : in_s(in_s), in_x(in_x) {}

  // Each derivative in x turns zeta(s, x) into -s zeta(s + 1, x).
  template <typename S, typename V>
  EXT_INLINE S differentiated(S s, V x) const {
    S factor(select(math::plain(s) > V(1), V(1), nan<V>()));
    for (int j = 0; j < in_x; ++j) {
      factor = -factor * (s + S(j));
    }
    return factor * math::zeta<T>(s + S(in_x), x);
  }

  template <typename V>
  EXT_INLINE V operator()(V grad, V s, V x) const {
    if (in_s == 0) {
      return grad * differentiated(s, x);
    }
    const auto jet = differentiated(math::Jet<V>::variable(s), x);
    // For a negative x the function exists only at integers s.
    return grad * select(x > V(0), in_s == 1 ? jet.first : jet.second, nan<V>());
  }
};

template <std::same_as<double> T>
struct IncompleteGammaBackward : InDouble<T> {
  int in_a;
  int in_x;
  bool upper;

  IncompleteGammaBackward(int in_a, int in_x, bool upper) : in_a(in_a), in_x(in_x), upper(upper) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V a, V x) const {
    grad = upper ? -grad : grad;
    if (in_a == 0) {
      const V density = math::gamma_density(a, x);
      return grad * (in_x == 1 ? density
                               : select(density == V(0), density, density * ((a - V(1) - x) / x)));
    }
    const auto variable = math::Jet<V>::variable(a);
    const auto jet = in_x == 0 ? math::incomplete_gamma<T>(variable, x, false)
                               : math::gamma_density(variable, x);
    return grad * (in_a == 1 ? jet.first : jet.second);
  }
};

using Kernels =
    KernelLists<UnaryKernels<Lgamma, Digamma>,
                KernelList<Trigamma, Polygamma, PolygammaBackward, Mvlgamma, MvlgammaBackward, Zeta,
                           ZetaBackward, IncompleteGamma, IncompleteGammaBackward>>;

}  // namespace ext::ops::gamma
