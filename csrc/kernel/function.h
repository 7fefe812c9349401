// The functors of a smooth function, from a struct that states its value and its derivatives.
#pragma once

#include <algorithm>

#include "kernel/functor.h"

namespace ext::ops::inline EXT_TARGET {

// The chain rule. A zero gradient gives zero whatever the slope, so `where` can mask a pole.
template <typename V>
EXT_INLINE V chain(V grad, V slope) {
  return select(grad == V(0), V(0), grad * slope);
}

// The same where either factor is a gradient.
template <typename V>
EXT_INLINE V gradient_product(V a, V b) {
  return select(b == V(0), V(0), chain(a, b));
}

template <Inexact T>
struct GradientProduct : Pointwise<T, Cost::Copy> {
  template <typename V>
  EXT_INLINE V operator()(V a, V b) const {
    return gradient_product(a, b);
  }
};

// In double, a curvature has room for a few roundings and for subnormal factors. One that needs
// neither may say so, where its speed matters.
template <typename Function>
constexpr bool kCurvatureNeedsDouble = true;

// Two gradients times function.curvature(x).
template <typename Function>
struct SecondOrder {
  template <Floating T>
  struct DoubleBackward
      : Widening<T, std::min(Function::cost, Cost::Heavy),
                 std::conditional_t<kCurvatureNeedsDouble<Function>, double, Wide<T>>> {
    Function function;

    explicit DoubleBackward(Function function = {}) : function(function) {}

    template <typename V>
    EXT_INLINE V operator()(V grad, V grad_output, V x) const {
      return chain(gradient_product(grad, grad_output), function.curvature(x));
    }
  };
};

// For a derivative that is already computed, and is passed in place of x.
struct GivenCurvature {
  static constexpr Cost cost = Cost::Copy;

  template <typename V>
  static EXT_INLINE V curvature(V derivative) {
    return derivative;
  }
};

template <typename... Functions>
using SecondOrderKernels = KernelList<SecondOrder<Functions>::template DoubleBackward...>;

// Function has `cost`, `value(x)`, `slope(x)` and `curvature(x)`; see curvature.h for the last.
template <typename Function>
struct Unary {
  template <Floating T>
  struct Value : Widening<T, Function::cost> {
    template <typename V>
    EXT_INLINE V operator()(V x) const {
      return Function::value(x);
    }
  };

  template <Floating T>
  struct Backward : Widening<T, Function::cost> {
    template <typename V>
    EXT_INLINE V operator()(V grad, V x) const {
      return chain(grad, Function::slope(x));
    }
  };
};

template <typename... Functions>
using UnaryKernels =
    KernelList<Unary<Functions>::template Value..., Unary<Functions>::template Backward...,
               SecondOrder<Functions>::template DoubleBackward...>;

// Function has `cost`, and `value(z)` and `slope(z)` on a Complex lane. With `using compute_t =
// double`, complex64 is computed in double.
template <typename Function>
struct Holomorphic {
  template <typename T>
  static auto compute_type() {
    if constexpr (requires { typename Function::compute_t; }) {
      return typename Function::compute_t();
    } else {
      return RealPart<T>();
    }
  }

  template <ComplexNumber T>
  struct Value : Pointwise<T, Function::cost, decltype(compute_type<T>())> {
    template <typename Z>
    EXT_INLINE Z operator()(Z z) const {
      return Function::value(z);
    }
  };

  template <ComplexNumber T>
  struct Backward : Pointwise<T, Function::cost, decltype(compute_type<T>())> {
    template <typename Z>
    EXT_INLINE Z operator()(Z grad, Z z) const {
      return chain(grad, conj(Function::slope(z)));
    }
  };
};

template <typename... Functions>
using HolomorphicKernels = KernelList<Holomorphic<Functions>::template Value...,
                                      Holomorphic<Functions>::template Backward...>;

template <size_t kSize>
struct OperatorName {
  char letters[kSize];

  constexpr OperatorName(const char (&name)[kSize]) { std::copy_n(name, kSize, letters); }
};

template <OperatorName kName, typename Function>
struct Named {
  using function_t = Function;
};

// Functions of one tensor whose operators have nothing to declare but a name. Listing one here
// defines both its kernels and its operators.
template <typename... Entries>
struct NamedFunctions : UnaryKernels<typename Entries::function_t...> {};

// States a function whose value and slope are each one expression in the lane `x`, of type V.
// EXT_CURVATURE follows it, once the functions that its body names have been stated too.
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
    template <typename X>                                                     \
    static EXT_INLINE X curvature(X x);                                       \
  }

#define EXT_CURVATURE(Name) \
  template <typename X>     \
  EXT_INLINE X Name::curvature(X x)

// Function has `cost`, `value(a, b)`, `slope_in_first(a, b)` and `slope_in_second(a, b)`.
template <typename Function>
struct Binary {
  template <Floating T>
  struct Value : Widening<T, Function::cost> {
    template <typename V>
    EXT_INLINE V operator()(V a, V b) const {
      return Function::value(a, b);
    }
  };

  template <Floating T>
  struct Backward : Widening<T, Function::cost> {
    bool in_first;

    explicit Backward(bool in_first) : in_first(in_first) {}

    template <typename V>
    EXT_INLINE V operator()(V grad, V a, V b) const {
      return chain(grad,
                   in_first ? Function::slope_in_first(a, b) : Function::slope_in_second(a, b));
    }
  };

  template <Floating T>
  struct Gradients : Pointwise<T, Function::cost> {
    OutputMask wanted;

    explicit Gradients(OutputMask wanted) : wanted(wanted) {}

    template <typename V>
    EXT_INLINE std::array<V, 2> operator()(V grad, V a, V b) const {
      return {chain(grad, Function::slope_in_first(a, b)),
              chain(grad, Function::slope_in_second(a, b))};
    }
  };
};

template <typename... Functions>
using BinaryKernels =
    KernelList<Binary<Functions>::template Value..., Binary<Functions>::template Backward...,
               Binary<Functions>::template Gradients...>;

}  // namespace ext::ops::inline EXT_TARGET
