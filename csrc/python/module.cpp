// torch_ext._C: what is not an operator. Loading it registers the operators.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>

#include "compat.h"
#include "cpu/huge_pages.h"
#include "cpu_capability.h"
#include "drop_in/overrides.h"
#include "drop_in/routes.h"
#include "operator.h"
#include "python/fast_call.h"

PYBIND11_MODULE(_C, m) {
  using namespace ext;
  namespace py = pybind11;
  m.attr("compiler") = "C++ compiler " __VERSION__;
  m.def("cpu_capability", [] { return name_of(cpu_capability()); });
  m.def("supported_cpu_capabilities", [] {
    std::vector<std::string_view> names;
    std::ranges::transform(supported_cpu_capabilities(), std::back_inserter(names), name_of);
    return names;
  });
  py::enum_<Form>(m, "Form")
      .value("Functional", Form::Functional)
      .value("Inplace", Form::Inplace)
      .value("Out", Form::Out);
  py::enum_<Promotion>(m, "Promotion")
      .value("Self", Promotion::Self)
      .value("SelfAndScalars", Promotion::SelfAndScalars)
      .value("Common", Promotion::Common)
      .value("CommonFloat", Promotion::CommonFloat)
      .value("Operands", Promotion::Operands)
      .value("IntegerOrDefault", Promotion::IntegerOrDefault)
      .value("DefaultOrComplex", Promotion::DefaultOrComplex);
  m.def("overloads", [] {
    py::list table;
    for (const Overload& overload : overloads()) {
      table.append(py::make_tuple(overload.unqualified_name(), overload.schema.overload_name(),
                                  overload.form, overload.row->promotion,
                                  overload.row->is_contiguous_on(at::kCPU),
                                  overload.row->is_contiguous_on(at::kCUDA)));
    }
    return table;
  });
  m.attr("clamp_splits_ties") = compat::kClampSplitsTies;
  m.def("make_fast_call", python::make_fast_call);
  m.def("make_fast_function", python::make_fast_function);
  m.def("routes", [] {
    const auto names = [](const c10::OperatorHandle& handle) {
      return py::make_tuple(handle.operator_name().name, handle.operator_name().overload_name);
    };
    py::list table;
    for (const drop_in::Route& route : drop_in::routes()) {
      table.append(py::make_tuple(route.name, names(route.aten), names(route.ours)));
    }
    return table;
  });
  m.def("choose_routes", drop_in::choose);
  m.def("route_counts", drop_in::counts);
  m.def("huge_pages_enabled", [] { return cpu::huge_pages_enabled.load(); });
  m.def("set_huge_pages", [](bool enabled) { cpu::huge_pages_enabled = enabled; });
}
