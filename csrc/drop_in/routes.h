// Which of ATen's overloads the drop-in mode reroutes, and to what.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include "operator.h"

namespace ext::drop_in {

struct Route {
  c10::OperatorHandle aten;
  c10::OperatorHandle ours;
  const Overload& overload;
  // What users call the operator: `elu` stands for `elu_` and `elu_backward` too.
  std::string name;
  // Whether our derivative replaces ATen's.
  bool differentiates;
  // A composite has no kernels of its own for autograd or the version counter.
  bool is_composite;
};

const std::vector<Route>& routes();

// Whether our kernel may stand in for ATen's on these arguments. It may still refuse them.
bool accepts(const Route& route, Arguments arguments, c10::DeviceType device);

}  // namespace ext::drop_in
