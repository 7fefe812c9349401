#include "python/drop_in.h"

#include <pybind11/stl.h>
#include <torch/csrc/autograd/python_cpp_function.h>
#include <torch/csrc/jit/python/pybind_utils.h>

#include "drop_in/eligibility.h"
#include "drop_in/nodes.h"
#include "drop_in/overrides.h"

namespace ext::python {
namespace {

using namespace drop_in;

// A node of ours is then the same class to Python as ATen's, with its `_saved_` attributes.
void share_python_classes() {
  const auto classes = py::module_::import("torch._C").attr("_functions");
  for (const auto& [name, node] : node_classes()) {
    const py::object type = classes.attr(py::str(name));
    torch::autograd::registerCppFunction(*node.type, reinterpret_cast<PyTypeObject*>(type.ptr()));
  }
}

py::list route_table() {
  const auto names = [](const c10::OperatorName& op) {
    return py::make_tuple(op.name, op.overload_name);
  };
  py::list table;
  for (const Route& route : routes()) {
    table.append(py::make_tuple(names(route.aten.operator_name()),
                                names(route.overload.schema.operator_name()), route.differentiates,
                                route.traits().in_eager_only));
  }
  return table;
}

bool would_reroute(size_t index, const py::args& args, const py::kwargs& kwargs) {
  const Route& route = routes().at(index);
  const auto stack = torch::jit::createStackForSchema(route.aten.schema(), args, kwargs, {});
  return is_selected(route, stack) && passes_dry_run(route, stack);
}

}  // namespace

void bind_drop_in(py::module_& m) {
  py::class_<Selection, std::unique_ptr<Selection, py::nodelete>>(m, "Selection")
      .def(py::init<std::vector<bool>, bool>());
  m.def("reroutable_operators", operator_names);
  m.def("routes", route_table);
  m.def("select", [](const Selection& selection) {
    static std::once_flag shared;
    std::call_once(shared, share_python_classes);
    install_overrides(selection);
    selection_of_process = &selection;
  });
  m.def("select_for_thread", [](const Selection* selection) { selection_of_thread = selection; });
  m.def("would_reroute", would_reroute);
  m.def("rerouted_counts", counts);
}

}  // namespace ext::python
