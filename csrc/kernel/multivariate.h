// The functors of a function of several arguments. They compute in double, whatever they store.
#pragma once

#include "kernel/function.h"
#include "math/distribution.h"

namespace ext::ops::inline EXT_TARGET {

using math::Orders;

template <typename T>
using InDouble = Pointwise<T, Cost::Iterative, double>;

// Function has `kArity`, `value<Result>(x...)` and `partial(orders, x...)`. Result is the type
// whose precision is wanted.
template <typename Function>
struct Multivariate {
  template <Floating T>
  struct Value : InDouble<T> {
    Function function;

    explicit Value(Function function) : function(function) {}

    template <typename... V>
      requires(sizeof...(V) == Function::kArity)
    EXT_INLINE auto operator()(V... x) const {
      return function.template value<Wide<T>>(x...);
    }
  };

  template <Floating T>
  struct Backward : InDouble<T> {
    Function function;
    Orders<Function::kArity> orders;

    Backward(Function function, Orders<Function::kArity> orders)
        : function(function), orders(orders) {}

    template <typename V, typename... Rest>
      requires(sizeof...(Rest) == Function::kArity)
    EXT_INLINE V operator()(V grad, Rest... x) const {
      return chain(grad, function.partial(orders, x...));
    }
  };
};

template <typename... Functions>
using MultivariateKernels = KernelList<Multivariate<Functions>::template Value...,
                                       Multivariate<Functions>::template Backward...>;

// A distribution function or its inverse: the parameters, then a point or a probability.
template <typename D, bool kInverse>
struct OfDistribution {
  static constexpr size_t kArity = math::Distribution<D, double>::kCount + 1;
  bool upper = false;

  template <typename Result, typename V, typename... Rest>
  EXT_INLINE V value(V first, Rest... rest) const {
    const std::array<V, kArity> x{first, rest...};
    if constexpr (kInverse) {
      return distribution(x).quantile(x.back());
    } else {
      return distribution(x).cdf(x.back(), is_single<Result> ? 0x1p-28 : math::kFullPrecision);
    }
  }

  template <typename V, typename... Rest>
  EXT_INLINE V partial(Orders<kArity> orders, V first, Rest... rest) const {
    const std::array<V, kArity> x{first, rest...};
    if constexpr (kInverse) {
      return distribution(x).quantile_partial(orders, x.back());
    } else {
      return distribution(x).cdf_partial(orders, x.back());
    }
  }

 private:
  template <typename V>
  EXT_INLINE math::Distribution<D, V> distribution(const std::array<V, kArity>& x) const {
    std::array<V, kArity - 1> parameters;
    for (size_t i = 0; i + 1 < kArity; ++i) {
      parameters[i] = x[i];
    }
    return {parameters, upper};
  }
};

template <typename D>
using Cdf = OfDistribution<D, false>;

template <typename D>
using Quantile = OfDistribution<D, true>;

}  // namespace ext::ops::inline EXT_TARGET
