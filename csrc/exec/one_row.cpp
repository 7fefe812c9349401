#include "exec/one_row.h"

#include <ATen/EmptyTensor.h>
#include <ATen/MemoryOverlap.h>
#include <ATen/cuda/EmptyTensor.h>
#include <c10/util/strides.h>

#include "exec/loops.h"

namespace ext {
namespace {

constexpr int64_t kNoRow = -1;

// In elements, along the order in which `model` lies in memory.
int64_t row_stride(const Tensor& tensor, const Tensor& model) {
  if (tensor.sizes() != model.sizes()) {
    // Beside a 0-d tensor, ATen has other strides for a dimension with one element.
    const bool repeats = tensor.dim() == 0 && std::ranges::count(model.sizes(), 1) == 0;
    return repeats ? 0 : kNoRow;
  }
  if (tensor.is_contiguous() && model.is_contiguous()) {
    return 1;
  }
  if (tensor.dim() == 1) {
    return tensor.stride(0) > 0 ? tensor.stride(0) : kNoRow;
  }
  return tensor.is_non_overlapping_and_dense() && tensor.strides() == model.strides() ? 1 : kNoRow;
}

// The strides that an iterator would choose, which differ from the model's only at a size of one.
at::DimVector output_strides(const Tensor& model) {
  if (model.dim() == 1 || model.is_contiguous()) {
    return c10::contiguous_strides(model.sizes());
  }
  if (model.is_contiguous(at::MemoryFormat::ChannelsLast)) {
    return at::DimVector(c10::get_channels_last_strides_2d(model.sizes()));
  }
  return at::DimVector(model.strides());
}

Tensor allocate_like(const Tensor& model, ScalarType dtype) {
  if constexpr (kWithCuda) {
    if (model.is_cuda()) {
      return at::detail::empty_strided_cuda(model.sizes(), output_strides(model), dtype,
                                            model.device());
    }
  }
  Tensor output = model.is_contiguous()
                      ? at::detail::empty_cpu(model.sizes(), dtype)
                      : at::detail::empty_strided_cpu(model.sizes(), output_strides(model), dtype);
  prepare_fresh_output(output);
  return output;
}

}  // namespace

bool run_in_one_row(const Call& call, const BoundKernel& kernel, Outputs& outputs) {
  const DispatchStub& stub = kernel.stub;
  const Tensor& model = *std::ranges::max_element(call.inputs, {}, &Tensor::dim);
  const auto row_of = [&](const Tensor& tensor, OperandType type) {
    const bool usable =
        tensor.device() == call.device && tensor.scalar_type() == call.dtype_for(stub, type);
    const int64_t stride = usable ? row_stride(tensor, model) : kNoRow;
    return Row{usable ? static_cast<char*>(const_cast<void*>(tensor.const_data_ptr())) : nullptr,
               stride * type.size};
  };
  const auto fits = [&](const Tensor& destination) {
    return destination.sizes() == model.sizes() && row_of(destination, stub.output_type).stride > 0;
  };
  Rows rows;
  const auto inputs = std::span(rows).subspan(kernel.outputs, call.inputs.size());
  std::ranges::transform(call.inputs, stub.input_types, inputs.begin(), row_of);
  const bool outputs_fit =
      call.destinations.empty()
          ? !call.overload.op->is_contiguous(call.device, call.dtype) || model.is_contiguous()
          : std::ranges::all_of(call.destinations, fits);
  if (!outputs_fit || std::ranges::min(inputs, {}, &Row::stride).stride < 0) {
    return false;
  }

  for (const Tensor& destination : call.destinations) {
    for (const Tensor& input : call.inputs) {
      at::assert_no_partial_overlap(destination, input);
    }
  }
  for (int i = 0; i < kernel.outputs; ++i) {
    const Tensor& output = outputs.emplace_back(
        call.destinations.empty() ? allocate_like(model, call.dtype_for(stub, stub.output_type))
                                  : call.destinations[i]);
    const int64_t stride = output.dim() == 1 && !output.is_contiguous() ? output.stride(0) : 1;
    rows[i] = {static_cast<char*>(output.mutable_data_ptr()), stride * stub.output_type.size};
  }
  run_loop(kernel, rows, model.numel(), call.device);
  return true;
}

}  // namespace ext
