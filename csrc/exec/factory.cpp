#include "exec/factory.h"

#include <ATen/native/Resize.h>
#include <ATen/ops/empty.h>

#include "exec/loops.h"

namespace ext {

Tensor run_factory(const Call& call, at::IntArrayRef shape, const BoundKernel& kernel) {
  const bool fresh = call.destinations.empty();
  Tensor output = fresh ? allocate_output(shape, call.factory_options()) : call.destinations[0];
  if (!fresh && output.numel() != c10::multiply_integers(shape)) {
    // With the right number of elements, any shape is kept, as in ATen.
    keeping_shapes_on_failure(output, [&] { at::native::resize_output(output, shape); });
  }

  const auto fill = [&](const Tensor& dense) {
    const Row row{static_cast<char*>(dense.mutable_data_ptr()), kernel.stub.element_size};
    run_loop(kernel, {row}, dense.numel(), dense.device());
  };
  if (output.is_contiguous()) {
    fill(output);
  } else if (output.is_cuda()) {  // a kernel knows an element's index only along one row
    const Tensor dense = at::empty(output.sizes(), output.options());
    fill(dense);
    output.copy_(dense);
  } else {
    auto iter = at::TensorIteratorConfig()
                    .add_output(output)
                    .check_all_same_dtype(false)
                    .resize_outputs(false)
                    .enforce_linear_iteration()
                    .build();
    run_loop(kernel, iter);
  }
  return output;
}

}  // namespace ext
