#pragma once

#include <pybind11/pybind11.h>

namespace ext::python {

// What torch_ext/_drop_in.py and the compiler's hooks need of the drop-in mode.
void bind_drop_in(pybind11::module_& m);

}  // namespace ext::python
