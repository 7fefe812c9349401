// The kernels that apply gradients to a derivative that is already computed.
#pragma once

#include "kernel/function.h"

namespace ext::ops::gradients::inline EXT_TARGET {

using Kernels = KernelLists<KernelList<GradientProduct>, SecondOrderKernels<GivenCurvature>>;

}  // namespace ext::ops::gradients::inline EXT_TARGET
