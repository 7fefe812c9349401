// What a second derivative, or curvature, is written in terms of. Its argument, of type X, is a
// lane. For the higher orders it is a dual number, or else a Taylor series (exec/taylor.h).
#pragma once

#include "kernel/function.h"
#include "math/dual_functions.h"
#include "numeric/partial.h"

namespace ext::ops::inline EXT_TARGET {

template <typename Function, typename X>
EXT_OUTLINE X curvature_of(Function function, X x) {
  return function.curvature(x);
}

template <typename Function, typename V>
EXT_OUTLINE V value_of(V x) {
  return Function::value(x);
}

template <typename Function, typename V>
EXT_OUTLINE V slope_of(V x) {
  return Function::slope(x);
}

// A slope c e^g(x) is evaluated only once, if exponent_of_slope(Function(), x) states g.
template <typename Function, typename A>
EXT_INLINE math::Dual<A> slope_of(math::Dual<A> x) {
  if constexpr (requires { exponent_of_slope(Function(), x); }) {
    return exp_around(exponent_of_slope(Function(), x), slope_of<Function>(plain(x)));
  } else {
    return {slope_of<Function>(x.value), x.slope * curvature_of(Function(), x.value)};
  }
}

template <typename Function, typename A>
EXT_INLINE math::Dual<A> value_of(math::Dual<A> x) {
  return {value_of<Function>(x.value), x.slope * slope_of<Function>(x.value)};
}

// How many derivatives a number carries.
template <typename V>
EXT_INLINE int order_of(const V&) {
  return 0;
}

template <typename A>
EXT_INLINE int order_of(const math::Dual<A>& x) {
  return 1 + order_of(x.value);
}

// x without its infinities, for a factor whose product with an exponential tail must be 0.
template <typename X>
EXT_INLINE X finite(X x) {
  return clamp(x, X(-1e100), X(1e100));
}

template <typename X>
EXT_INLINE X square(X x) {
  return x * x;
}

// 1 + r(1) x + r(1) r(2) x^2 + ..., with one term more for each derivative that x carries.
template <typename X, typename Ratio>
EXT_INLINE X series(X x, int terms, Ratio r) {
  X sum(1);
  for (int k = terms - 1 + order_of(x); k > 0; --k) {
    sum = fma(sum, x * X(r(k)), X(1));
  }
  return sum;
}

// Of f(x) = sin(rate x) / (rate x). Its differential equation cancels as 1 / x^2.
template <typename Function, typename X>
EXT_INLINE X sine_ratio_curvature(X x, double rate) {
  const X rate_squared(rate * rate);
  return branch(
      abs(x) < X(0.5 / rate),
      [&] {
        return rate_squared * X(-1.0 / 3) * series(rate_squared * x * x, 8, [](double k) {
                 return -(2 * k + 1) / ((2 * k + 3) * 2 * k * (2 * k - 1));
               });
      },
      [&] { return -rate_squared * value_of<Function>(x) - X(2) * slope_of<Function>(x) / x; });
}

// The third or the fourth derivative in one kernel, as networks that solve differential equations
// need them. It takes time to build, so it is for those functions whose formulas are quick in ATen.
template <typename Function>
struct FusedOrders {
  template <Floating T>
  struct DoubleBackward : Widening<T, Cost::Iterative, double> {
    Function function;
    int order;

    DoubleBackward(Function function, int order) : function(function), order(order) {}

    template <typename V>
    EXT_INLINE V operator()(V grad, V grad_output, V x) const {
      const V derivative = math::with_dual_of_order<V>(order - 2, [&]<typename A>(A) {
        return math::highest(curvature_of(function, math::variable<A>(x, V(1), V(1))));
      });
      return chain(gradient_product(grad, grad_output), derivative);
    }
  };
};

template <typename... Functions>
using FusedOrderKernels = KernelList<FusedOrders<Functions>::template DoubleBackward...>;

}  // namespace ext::ops::inline EXT_TARGET
