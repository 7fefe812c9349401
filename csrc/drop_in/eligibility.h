// Which calls the drop-in mode takes. All of it is decided before anything is written.
#pragma once

#include "drop_in/routes.h"
#include "exec/call.h"

namespace ext::drop_in {

// Whether a dispatch mode or a tracer is watching this thread. It must see ATen's operators.
bool is_observed();

// Plain, dense and real, beneath any wrappers of torch.func. A subclass that intercepts calls may
// know only ATen's operators.
bool is_ordinary(const Tensor& tensor);

// Whether the mode is on for this operator and device, and every tensor is ordinary.
// `arguments` are those of ATen's overload, here and below.
bool is_selected(const Route& route, Arguments arguments);

// Our kernel's outputs. There are none, and nothing is written, if the call is left to ATen.
std::optional<Outputs> compute_unless_refused(const Route& route, Arguments arguments);

// Whether that would compute.
bool passes_dry_run(const Route& route, Arguments arguments);

}  // namespace ext::drop_in
