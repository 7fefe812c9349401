// torch.ops picks an overload by trying each until one does not throw. A miss costs 3 us, or 200 us
// when its message prints a tensor. For arguments of the everyday types, this picks the same
// overload without throwing.
#pragma once

#include <pybind11/pybind11.h>

#include <string>

namespace ext::python {

// A callable for all overloads of `ext::<name>`. What it does not recognise goes to `fallback`.
pybind11::object make_fast_call(const std::string& name, pybind11::object fallback);

}  // namespace ext::python
