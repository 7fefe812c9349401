// Which of ATen's overloads the drop-in mode reroutes, and to what.
#pragma once

#include "registry/overload.h"

namespace ext::drop_in {

struct Route {
  c10::OperatorHandle aten;
  const Overload& overload;
  // The class of the node that ATen records. Null where it has no derivative at all.
  const char* node;
  // The places in operator_names() of its function, and of that of Counterpart::special_case.
  size_t operator_index;
  size_t special_case_index;
  // Whether our derivative replaces ATen's.
  bool differentiates;
  // Whether ATen's kernel only calls another overload that has a route. It is then left in place,
  // and this route serves the compiler alone.
  bool is_forwarded;

  const Counterpart& traits() const { return overload.op->aten; }
};

const std::vector<Route>& routes();

// What users call the operators: `elu` stands for `elu_` and `elu_backward` too.
const std::vector<std::string>& operator_names();

// The operator that a call is switched and counted under.
inline size_t operator_of(const Route& route, Arguments arguments) {
  const auto applies = route.traits().special_case.applies;
  return applies && applies(arguments) ? route.special_case_index : route.operator_index;
}

}  // namespace ext::drop_in
