// The functors of a function of several arguments. They compute in double, whatever they store.
#pragma once

#include "kernel/function.h"
#include "math/distribution.h"

namespace ext::ops::inline EXT_TARGET {

using math::Orders;

template <typename T>
using InDouble = Widening<T, Cost::Iterative, double>;

// Function has `kArity`, and these, where Result is the type whose precision is wanted:
//   value<Result>(x...)
//   gradient<Result>(wanted, x...)   an array, with the derivative in argument i if bit i is set.
//                                    Its bits do not depend on which others are wanted.
//   partial(orders, x...)            a derivative of the second order or higher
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
      if (orders.total() > 1) {
        return chain(grad, function.partial(orders, x...));
      }
      const int i = orders.first();
      return chain(grad, function.template gradient<Wide<T>>(OutputMask{1} << i, x...)[i]);
    }
  };

  // The first derivatives that are wanted, in one pass.
  template <Floating T>
  struct Gradients : InDouble<T> {
    Function function;
    OutputMask wanted;

    Gradients(Function function, OutputMask wanted) : function(function), wanted(wanted) {}

    template <typename V, typename... Rest>
      requires(sizeof...(Rest) == Function::kArity)
    EXT_INLINE std::array<V, Function::kArity> operator()(V grad, Rest... x) const {
      auto gradient = function.template gradient<Wide<T>>(wanted, x...);
      for (V& slope : gradient) {
        slope = chain(grad, slope);
      }
      return gradient;
    }
  };
};

template <typename... Functions>
using MultivariateKernels = KernelList<Multivariate<Functions>::template Value...,
                                       Multivariate<Functions>::template Backward...,
                                       Multivariate<Functions>::template Gradients...>;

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
      return distribution(x).cdf(x.back(), math::Precision<Result>::series_tolerance);
    }
  }

  template <typename Result, typename V, typename... Rest>
  EXT_INLINE std::array<V, kArity> gradient(OutputMask wanted, V first, Rest... rest) const {
    const std::array<V, kArity> x{first, rest...};
    constexpr double kTolerance = math::Precision<Result>::series_tolerance;
    if constexpr (kInverse) {
      return distribution(x).quantile_gradient(wanted, x.back(), kTolerance);
    } else {
      return distribution(x).cdf_gradient(wanted, x.back(), kTolerance);
    }
  }

  template <typename V, typename... Rest>
  EXT_INLINE V partial(Orders<kArity> orders, V first, Rest... rest) const {
    const std::array<V, kArity> x{first, rest...};
    if constexpr (kInverse) {
      return distribution(x).quantile_second_partial(orders, x.back());
    } else {
      return distribution(x).cdf_second_partial(orders, x.back());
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
