// Shares the rows of a kernel that works along a dimension among torch's threads.
#pragma once

#include "kernel/row_operands.h"

namespace ext::cpu {

// How many threads could take part. A row is never split.
int64_t shares_of(const RowOperands& operands);

void run(const RowKernels& kernels, const RowOperands& operands);

}  // namespace ext::cpu
