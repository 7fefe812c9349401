// The functors of a smooth function, from a struct that states its value and its first derivatives.
#pragma once

#include "ops/functor.h"

namespace ext::ops {

// Function has `cost`, `value(x)` and `slope(x)`.
template <typename Function>
struct Unary {
  template <Floating T>
  struct Value : Pointwise<T, Function::cost> {
    template <typename V>
    EXT_INLINE V operator()(V x) const {
      return Function::value(x);
    }
  };

  template <Floating T>
  struct Backward : Pointwise<T, Function::cost> {
    template <typename V>
    EXT_INLINE V operator()(V grad, V x) const {
      return grad * Function::slope(x);
    }
  };
};

template <typename... Functions>
using UnaryKernels =
    KernelList<Unary<Functions>::template Value..., Unary<Functions>::template Backward...>;

// States a function whose value and slope are each one expression in the lane `x`, of type V.
#define EXT_FUNCTION(Name, function_cost, value_expression, slope_expression) \
  struct Name {                                                               \
    static constexpr Cost cost = Cost::function_cost;                         \
    template <typename V>                                                     \
    static EXT_INLINE V value(V x) {                                          \
      return value_expression;                                                \
    }                                                                         \
    template <typename V>                                                     \
    static EXT_INLINE V slope(V x) {                                          \
      return slope_expression;                                                \
    }                                                                         \
  }

// Function has `cost`, `value(a, b)`, `slope_in_first(a, b)` and `slope_in_second(a, b)`.
template <typename Function>
struct Binary {
  template <Floating T>
  struct Value : Pointwise<T, Function::cost> {
    template <typename V>
    EXT_INLINE V operator()(V a, V b) const {
      return Function::value(a, b);
    }
  };

  template <Floating T>
  struct Backward : Pointwise<T, Function::cost> {
    bool in_first;

    explicit Backward(bool in_first) : in_first(in_first) {}

    template <typename V>
    EXT_INLINE V operator()(V grad, V a, V b) const {
      return grad * (in_first ? Function::slope_in_first(a, b) : Function::slope_in_second(a, b));
    }
  };
};

template <typename... Functions>
using BinaryKernels =
    KernelList<Binary<Functions>::template Value..., Binary<Functions>::template Backward...>;

}  // namespace ext::ops
