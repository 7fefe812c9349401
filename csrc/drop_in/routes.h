// Which of ATen's overloads the drop-in mode reroutes, and to what.
#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include "operator.h"

namespace ext::drop_in {

struct Route {
  c10::OperatorHandle aten;
  const Overload& overload;
  // Its place in operator_names().
  size_t operator_index;
  // Whether our derivative replaces ATen's.
  bool differentiates;
  // Whether ATen's kernel only calls another overload that has a route. It is then left in place,
  // and this route serves the compiler alone.
  bool is_forwarded;
};

const std::vector<Route>& routes();

// What users call the operators: `elu` stands for `elu_` and `elu_backward` too.
const std::vector<std::string>& operator_names();

inline bool is_polygamma(const Route& route) {
  return route.overload.functional.name == "ext::polygamma";
}

// The operator that a call is switched and counted under. ATen's selu is a call of its elu.
size_t operator_of(const Route& route, Arguments arguments);

}  // namespace ext::drop_in
