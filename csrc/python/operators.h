#pragma once

#include <pybind11/pybind11.h>

namespace ext::python {

// The overloads and their traits, for torch_ext/_table.py.
void bind_operators(pybind11::module_& m);

}  // namespace ext::python
