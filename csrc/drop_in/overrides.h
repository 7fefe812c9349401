// The kernels that the drop-in mode puts on ATen's operators.
#pragma once

#include <cstdint>
#include <vector>

#include "drop_in/selection.h"

namespace ext::drop_in {

// Registers those that are not yet there, unless the selection is empty. They stay.
void install_overrides(const Selection& selection);

// For each of operator_names(), the calls that ran our kernel.
std::vector<int64_t> counts(bool reset);

}  // namespace ext::drop_in
