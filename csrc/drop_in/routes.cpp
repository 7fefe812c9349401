#include "drop_in/routes.h"

#include "dispatch/table.h"

namespace ext::drop_in {
namespace {

struct RouteTable {
  std::vector<Route> routes;
  std::vector<std::string> names;

  size_t index_of(const std::string& name) {
    const size_t index = std::ranges::find(names, name) - names.begin();
    if (index == names.size()) {
      names.push_back(name);
    }
    return index;
  }

  void add(const Overload& overload, const c10::OperatorHandle& aten, bool has_node) {
    const Operator& op = *overload.op;
    const bool has_own_node = overload.form == Form::Inplace && op.aten.inplace_node;
    const char* const special_case = op.aten.special_case.function;
    routes.push_back(
        {.aten = aten,
         .overload = overload,
         .node = !has_node ? nullptr : (has_own_node ? op.aten.inplace_node : op.aten.node),
         .operator_index = index_of(overload.function),
         .special_case_index = index_of(special_case ? special_case : overload.function),
         .differentiates = overload.form != Form::Out && op.kind != Kind::Factory &&
                           op.derivative_of.empty() && op.aten.graph != Graph::AtensDerivative,
         .is_forwarded = op.aten.forwards && !aten.hasKernelForDispatchKey(c10::DispatchKey::CPU)});
  }

  RouteTable() {
    for (const Overload& overload : overloads()) {
      const auto counterparts = counterparts_of(overload);
      for (size_t i = 0; i < counterparts.size(); ++i) {
        add(overload, counterparts[i], /*has_node=*/i == 0);
      }
    }
  }
};

const RouteTable& route_table() {
  static const RouteTable& table = *new RouteTable;  // outlives any call at exit
  return table;
}

}  // namespace

const std::vector<Route>& routes() {
  return route_table().routes;
}

const std::vector<std::string>& operator_names() {
  return route_table().names;
}

}  // namespace ext::drop_in
