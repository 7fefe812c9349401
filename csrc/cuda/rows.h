// Launches a CUDA kernel that works along a dimension.
#pragma once

#include <c10/core/Device.h>

#include "kernel/row_operands.h"

namespace ext::cuda {

constexpr int kMostThreadsPerRow = 256;

void run(const RowKernels& kernels, RowOperands operands, c10::Device device);

}  // namespace ext::cuda
