#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include "operator.h"

namespace ext {

// ATen's overloads that compute the same from the same arguments, less mere aliases of those.
std::vector<c10::OperatorHandle> twins_of(const Overload& overload);

}  // namespace ext
