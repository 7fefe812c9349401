// The bodies of derivatives from the second on.
#pragma once

#include "exec/taylor.h"

namespace ext::ops {

// The body of an operator whose first inputs are one or two gradients. It multiplies them by the
// derivative that is computed from the other inputs, in double.
Tensor with_derivative(const Call& call,
                       c10::function_ref<Tensor(c10::ArrayRef<Tensor>)> derivative,
                       size_t gradients);

// Throws unless the order of a derivative is within these limits.
int checked_order(const Call& call, int64_t order, int lowest, int highest = kMaxDerivativeOrder);

// The `order` of a double backward operator.
inline int derivative_order(const Call& call, int highest = kMaxDerivativeOrder) {
  return checked_order(call, call.arguments[3].toInt(), 2, highest);
}

// The body of one, from a function with a curvature. Where the later derivatives have a closed
// form, later_derivative(function, order) is a struct whose `curvature` is that of this order.
template <typename Function>
Tensor launch_curvature(const Call& call, const Function& function) {
  using Fused = FusedOrders<Function>;
  const int order = derivative_order(call);
  if (order == 2) {
    return launch<SecondOrder<Function>::template DoubleBackward>(call, function);
  }
  if constexpr (requires { later_derivative(function, order); }) {
    const auto later = later_derivative(function, order);
    return launch<SecondOrder<std::decay_t<decltype(later)>>::template DoubleBackward>(call, later);
  } else {
    if (order <= 4 && is_compiled<typename Fused::template DoubleBackward<double>>()) {
      return launch<Fused::template DoubleBackward>(call, function, order);
    }
    const auto by_series = [&](c10::ArrayRef<Tensor> x) {
      return in_blocks(x[0], [&](const Tensor& block) {
        return function.curvature(Taylor::variable(block, order - 2)).derivative(order - 2);
      });
    };
    return with_derivative(call, by_series, /*gradients=*/2);
  }
}

}  // namespace ext::ops
