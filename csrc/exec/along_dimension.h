// From the call of an operator that works along dimensions to its kernel. Results are contiguous.
#pragma once

#include "exec/call.h"
#include "kernel/row_functor.h"

namespace ext {

// The dimensions that a call names in its argument `dim`, in order. An empty list means all.
at::DimVector dimensions_of(const c10::IValue& dim, int64_t rank);

// The number of rows, and their length and stride once the last input is contiguous.
RowOperands rows_of(const Call& call);

// The inputs have one shape, except that a first input which the kernel does not read along the
// rows has one element for each. An operator with a `keepdim` has such a result.
Tensor run_along_dimensions(const Call& call, const DispatchStub& stub);

template <template <typename> class Functor>
Tensor launch_along_dimensions(const Call& call) {
  return dispatch_dtype<Functor>(
      call, [&]<typename T>() { return run_along_dimensions(call, stub_of<Functor<T>>); });
}

}  // namespace ext
