// Torch's headers that most sources include. The build parses them once for the host code, and once
// for the kernels of each instruction set.
#ifdef CPU_CAPABILITY
#include <c10/util/complex.h>
#include <torch/headeronly/core/ScalarType.h>

#include <algorithm>
#include <numeric>
#include <span>
#ifndef CPU_CAPABILITY_DEFAULT
#include <ATen/cpu/vec/functional.h>
#include <ATen/cpu/vec/vec.h>
#endif
#else
#include <ATen/ATen.h>
#include <ATen/TensorIterator.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>
#endif
