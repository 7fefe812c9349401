// torch.ops picks an overload by trying each until one does not throw. A miss costs 3 us, or 200 us
// when its message prints a tensor. For arguments of the everyday types, this picks the same
// overload without throwing. It also lets torch.jit.trace follow a size that is passed for a
// number, which torch.ops would record as a constant.
#pragma once

#include <pybind11/pybind11.h>

#include <optional>
#include <string>
#include <vector>

#include "registry/overload.h"

namespace ext::python {

// Whether some argument is a Scalar, an int or a float.
bool takes_numbers(const Overload& overload);

// A callable for one overload of `ext::<name>`, or all. What it does not recognise goes to
// `fallback`.
pybind11::object make_fast_call(const std::string& name, pybind11::object fallback,
                                const std::optional<std::string>& overload_name);

// The same in front of a function of the Python API. It takes only calls with at most `positional`
// arguments by position, and with none by a keyword that the function lacks.
pybind11::object make_fast_function(const std::string& name, pybind11::object fallback,
                                    size_t positional, const std::vector<std::string>& keywords,
                                    std::string doc);

}  // namespace ext::python
