// From the call of a pointwise operator to its kernel.
#pragma once

#include <c10/util/FunctionRef.h>

#include "exec/call.h"

namespace ext {

Outputs run_pointwise(const Call& call, const BoundKernel& kernel);
Tensor run_on_tensors(at::TensorList inputs, const BoundKernel& kernel);

// Applies the functor to the call's inputs. It returns a Tensor, or Outputs if there are several.
template <typename Functor>
auto run(const Call& call, const Functor& functor) {
  if constexpr (Signature<Functor>::outputs == 1) {
    return call.is_dry_run ? Tensor() : run_pointwise(call, bind(functor)).only();
  } else {
    return call.is_dry_run ? Outputs() : run_pointwise(call, bind(functor));
  }
}

// The same with Functor<T>(parameters...), for the call's dtype.
template <template <typename> class Functor, typename... Parameters>
auto launch(const Call& call, const Parameters&... parameters) {
  return dispatch_dtype<Functor>(
      call, [&]<typename T>() { return run(call, Functor<T>(parameters...)); });
}

// The same with whichever of two functors takes the call's dtype.
template <template <typename> class First, template <typename> class Second, typename... Parameters>
auto launch_either(const Call& call, const Parameters&... parameters) {
  return dispatch_dtype<First, Second>(call, [&]<typename T>() {
    if constexpr (requires { typename First<T>; }) {
      return run(call, First<T>(parameters...));
    } else {
      return run(call, Second<T>(parameters...));
    }
  });
}

// Applies the functor to tensors of its dtype, as a step within a body.
template <typename Functor>
  requires(Signature<Functor>::outputs == 1)
Tensor evaluate(const Functor& functor, at::TensorList inputs) {
  return run_on_tensors(inputs, bind(functor));
}

// Runs a body on the inputs cast to a wider dtype, and rounds its result to the call's.
Tensor computed_in(ScalarType wide, const Call& call, c10::function_ref<Tensor(const Call&)> body);

}  // namespace ext
