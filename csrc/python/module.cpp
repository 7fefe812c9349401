// torch_ext._C: what is not an operator. Loading it registers the operators.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>

#include "cpu/capability.h"
#include "cpu/huge_pages.h"
#include "ops/clamping/kernels.h"
#include "python/drop_in.h"
#include "python/fast_call.h"
#include "python/operators.h"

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
  python::bind_operators(m);
  m.attr("clamp_splits_ties") = ops::clamping::kClampSplitsTies;
  m.def("make_fast_call", python::make_fast_call);
  m.def("make_fast_function", python::make_fast_function);
  python::bind_drop_in(m);
  m.def("huge_pages_enabled", [] { return cpu::huge_pages_enabled.load(); });
  m.def("set_huge_pages", [](bool enabled) { cpu::huge_pages_enabled = enabled; });
}
