#pragma once

#include "kernel/dispatch_stub.h"

namespace ext::cuda {

// Fills a family's stubs with its CUDA kernels. It is cuda/kernels.cu, compiled for that family.
template <typename Family>
void install(Stubs stubs);

}  // namespace ext::cuda
