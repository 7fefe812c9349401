// A function of one 16-bit number has 65,536 values. For a large tensor they are computed once, and
// then read from shared memory as fast as the tensor can stream past.
#pragma once

#include "kernel/dispatch_stub.h"

namespace ext::cuda {

// Returns how many of the first elements it has done: none, where a table would not pay.
int64_t look_up(const BoundKernel& kernel, const Rows& rows, int64_t count);

}  // namespace ext::cuda
