// Torch's pool of threads.
#pragma once

#include <c10/util/FunctionRef.h>

#include <cstdint>

namespace ext::cpu {

// As at::parallel_for from 0 to `count`. The work must not throw.
void parallel_for(int64_t count, int64_t grain, c10::function_ref<void(int64_t, int64_t)> work);

}  // namespace ext::cpu
