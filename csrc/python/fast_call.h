// torch.ops picks an overload by trying each until one does not throw. A miss costs 3 us, or 200 us
// when its message prints a tensor. For arguments of the everyday types, this picks the same
// overload without throwing.
#pragma once

#include <pybind11/pybind11.h>

#include <string>
#include <vector>

namespace ext::python {

// A callable for all overloads of `ext::<name>`. What it does not recognise goes to `fallback`.
pybind11::object make_fast_call(const std::string& name, pybind11::object fallback);

// The same in front of a function of the Python API. It takes only calls with at most `positional`
// arguments by position, and with none by a keyword that the function lacks.
pybind11::object make_fast_function(const std::string& name, pybind11::object fallback,
                                    size_t positional, const std::vector<std::string>& keywords,
                                    std::string doc);

}  // namespace ext::python
