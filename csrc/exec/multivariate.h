// A function of several tensors, from its struct in a family's kernels.h.
#pragma once

#include <span>

#include "exec/pointwise.h"
#include "kernel/multivariate.h"
#include "registry/multivariate.h"

namespace ext::ops {

// Reads the counts that end a backward operator's arguments. It throws unless `implemented` holds
// of them, and they ask for some derivative.
void read_orders(const Call& call, std::span<int> orders, c10::function_ref<bool()> implemented);

// The `argument` that ends a binary backward operator's.
bool is_first_argument(const Call& call);

// Unless Function has `implements(orders)`, derivatives go up to the second.
template <typename Function>
MultivariateBodies multivariate_bodies(Function function) {
  using Functors = Multivariate<Function>;
  const auto backward = [=](const Call& call) {
    Orders<Function::kArity> orders;
    read_orders(call, orders.in, [&] {
      if constexpr (requires { Function::implements(orders); }) {
        return Function::implements(orders);
      } else {
        return orders.total() <= 2;
      }
    });
    return launch<Functors::template Backward>(call, function, orders);
  };
  return {[=](const Call& call) { return launch<Functors::template Value>(call, function); },
          backward,
          [=](const Call& call) {
            return launch<Functors::template Gradients>(call, function, call.wanted);
          }};
}

using ext::binary;
using ext::multivariate;

template <typename Function>
  requires requires { Function::kArity; }
Operators multivariate(const MultivariateOptions& options, Function function) {
  return multivariate(options, multivariate_bodies(function));
}

template <typename Function>
Operators binary(const MultivariateOptions& options, BinaryCurvature curvature) {
  using Functors = Binary<Function>;
  const auto backward = [](const Call& call) {
    return launch<Functors::template Backward>(call, is_first_argument(call));
  };
  const auto gradients = [](const Call& call) {
    return launch<Functors::template Gradients>(call, call.wanted);
  };
  return binary(options, {launch<Functors::template Value>, backward, gradients}, curvature);
}

}  // namespace ext::ops
