#pragma once

#include "registry/overload.h"

namespace ext {

// Every form of every family's operators. The first use installs their kernels.
const std::vector<Overload>& overloads();

}  // namespace ext
