#include "exec/loops.h"

#include <ATen/EmptyTensor.h>
#include <ATen/ops/empty.h>

#include "cpu/huge_pages.h"
#include "cpu/loop.h"
#include "cuda/loop.h"

namespace ext {

void run_loop(const BoundKernel& kernel, at::TensorIteratorBase& iter) {
  if (iter.numel() == 0) {
    return;
  }
  if (iter.device_type() != at::kCUDA) {
    cpu::run(kernel, iter);
    iter.cast_outputs();
  } else if constexpr (kWithCuda) {
    cuda::run(kernel, iter);
  }
}

void run_loop(const BoundKernel& kernel, const Rows& rows, int64_t count, at::Device device) {
  if (device.is_cpu()) {
    cpu::run(kernel, rows, count);
  } else if constexpr (kWithCuda) {
    cuda::run(kernel, rows, count, device);
  }
}

void check_device(const Call& call, const Tensor& tensor) {
  EXT_CHECK(tensor.device() == call.device, call.name(),
            ": Expected all tensors to be on the same device, but found at least two devices, ",
            call.device, " and ", tensor.device(), "!");
}

// On the CPU, the dispatcher would take a tenth of a small call's time.
Tensor allocate_output(at::IntArrayRef shape, const at::TensorOptions& options) {
  Tensor output =
      options.device().is_cpu() ? at::detail::empty_cpu(shape, options) : at::empty(shape, options);
  prepare_fresh_output(output);
  return output;
}

void prepare_fresh_output(const Tensor& output) {
  if (output.is_cpu()) {
    cpu::request_huge_pages(output.mutable_data_ptr(), output.nbytes());
  }
}

void keeping_shapes_on_failure(at::TensorList outs, c10::function_ref<void()> resize) {
  if (outs.empty()) {
    return resize();
  }
  const at::DimVector sizes(outs[0].sizes()), strides(outs[0].strides());
  try {
    keeping_shapes_on_failure(outs.slice(1), resize);
  } catch (const c10::Error&) {
    outs[0].unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides);
    throw;
  }
}

}  // namespace ext
