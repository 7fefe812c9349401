// torch_ext._C: what is not an operator. Loading it registers the operators.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>

#include "compat.h"
#include "cpu/capability.h"
#include "cpu/huge_pages.h"
#include "operator.h"
#include "ops/polynomials/kernels.h"
#include "python/drop_in.h"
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
      table.append(py::make_tuple(
          overload.unqualified_name(), overload.schema.overload_name(), overload.form,
          overload.row->promotion, overload.row->is_contiguous_on(at::kCPU),
          overload.row->is_contiguous_on(at::kCUDA), python::takes_numbers(overload)));
    }
    return table;
  });
  m.attr("clamp_splits_ties") = compat::kClampSplitsTies;
  m.attr("max_degree") = ops::polynomials::kMaxDegree;
  m.def("make_fast_call", python::make_fast_call);
  m.def("make_fast_function", python::make_fast_function);
  python::bind_drop_in(m);
  m.def("huge_pages_enabled", [] { return cpu::huge_pages_enabled.load(); });
  m.def("set_huge_pages", [](bool enabled) { cpu::huge_pages_enabled = enabled; });
}
