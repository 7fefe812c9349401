// From the call of a factory to its kernel.
#pragma once

#include "exec/call.h"

namespace ext {

// Fills a tensor with the kernel's value at each index, counted in logical order.
Tensor run_factory(const Call& call, at::IntArrayRef shape, const BoundKernel& kernel);

template <Generates Functor>
Tensor run(const Call& call, at::IntArrayRef shape, const Functor& functor) {
  return call.is_dry_run ? Tensor() : run_factory(call, shape, bind(functor));
}

}  // namespace ext
