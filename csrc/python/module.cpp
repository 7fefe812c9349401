// torch_ext._C: what is not an operator. Loading it registers the operators.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <algorithm>
#include <set>

#include "cpu/huge_pages.h"
#include "cpu_capability.h"
#include "operator.h"
#include "python/fast_call.h"

PYBIND11_MODULE(_C, m) {
  using namespace ext;
  m.attr("compiler") = "C++ compiler " __VERSION__;
  m.def("cpu_capability", [] { return name_of(cpu_capability()); });
  m.def("supported_cpu_capabilities", [] {
    std::vector<std::string_view> names;
    std::ranges::transform(supported_cpu_capabilities(), std::back_inserter(names), name_of);
    return names;
  });
  m.def("operator_names", [] {
    std::set<std::string> names;
    for (const Overload& overload : overloads()) {
      names.insert(overload.schema.name().substr(std::strlen("ext::")));
    }
    return names;
  });
  m.def("make_fast_call", python::make_fast_call);
  m.def("huge_pages_enabled", [] { return cpu::huge_pages_enabled.load(); });
  m.def("set_huge_pages", [](bool enabled) { cpu::huge_pages_enabled = enabled; });
}
