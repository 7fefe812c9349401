#include "one_row.h"

#include <ATen/EmptyTensor.h>
#include <ATen/MemoryOverlap.h>
#include <ATen/cuda/EmptyTensor.h>
#include <c10/util/strides.h>

#include "cpu/huge_pages.h"
#include "cuda/loop.h"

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

Tensor allocate_like(const Tensor& model) {
  const at::DimVector strides = output_strides(model);
  if constexpr (kWithCuda) {
    if (model.is_cuda()) {
      return at::detail::empty_strided_cuda(model.sizes(), strides, model.scalar_type(),
                                            model.device());
    }
  }
  Tensor output = at::detail::empty_strided_cpu(model.sizes(), strides, model.scalar_type());
  cpu::request_huge_pages(output.mutable_data_ptr(), output.nbytes());
  return output;
}

}  // namespace

void run_rows(const DispatchStub& stub, const void* functor, const Rows& rows, int64_t count,
              at::Device device) {
  if (device.is_cpu()) {
    cpu::run({stub, functor}, rows, count);
  } else if constexpr (kWithCuda) {
    cuda::run({stub, functor}, rows, count, device);
  }
}

Tensor run_in_one_row(const Call& call, const DispatchStub& stub, const void* functor) {
  const int64_t element_size = stub.element_size;
  const Tensor& model = *std::ranges::max_element(call.inputs, {}, &Tensor::dim);
  const auto row_of = [&](const Tensor& tensor) {
    const bool usable = tensor.device() == call.device && tensor.scalar_type() == call.dtype;
    const int64_t stride = usable ? row_stride(tensor, model) : kNoRow;
    return Row{usable ? static_cast<char*>(const_cast<void*>(tensor.const_data_ptr())) : nullptr,
               stride * element_size};
  };
  Rows rows{};
  std::ranges::transform(call.inputs, rows.begin() + 1, row_of);
  Tensor output = call.destination;
  const bool fits =
      output.defined() ? output.sizes() == model.sizes() && row_of(output).stride > 0
                       : !call.overload.row->is_contiguous_on(call.device) || model.is_contiguous();
  if (!fits || std::ranges::min(rows, {}, &Row::stride).stride < 0) {
    return {};
  }

  if (output.defined()) {
    for (const Tensor& input : call.inputs) {
      at::assert_no_partial_overlap(output, input);
    }
  } else {
    output = allocate_like(model);
  }
  const int64_t stride = output.dim() == 1 && !output.is_contiguous() ? output.stride(0) : 1;
  rows[0] = {static_cast<char*>(output.mutable_data_ptr()), stride * element_size};
  run_rows(stub, functor, rows, output.numel(), call.device);
  return output;
}

}  // namespace ext
