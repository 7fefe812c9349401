#define TORCH_ASSERT_NO_OPERATORS
#include <ATen/Dispatch.h>
#include <ATen/TensorIterator.h>
#include <c10/cuda/CUDAGuard.h>

#include <algorithm>

#include "cuda/layout.h"
#include "cuda/lookup.h"
#include "cuda/loop.h"

namespace ext::cuda {
namespace {

using Strides = std::array<const int64_t*, kMaxOperands>;

// Calls visit(i, place) for each operand i of the call, with its place in a Layout.
template <typename Visitor>
void for_each_operand(const BoundKernel& kernel, Visitor visit) {
  for (int place = 0, i = 0; i < kernel.operands(); ++place) {
    if (place >= kernel.stub.outputs || kernel.wanted >> place & 1) {
      visit(i++, place);
    }
  }
}

bool is_aligned(const Operand& operand, at::IntArrayRef strides, int64_t element_size) {
  const auto whole = [](int64_t bytes) { return bytes % kVectorBytes == 0; };
  return strides[0] == element_size && whole(reinterpret_cast<int64_t>(operand.data)) &&
         std::all_of(strides.begin() + 1, strides.end(), whole);
}

// Completes a layout whose operands are named, and launches. `strides` has the call's operands.
// Offsets must fit in 31 bits.
void launch(const BoundKernel& kernel, Layout& layout, at::IntArrayRef shape,
            const Strides& strides) {
  const int64_t element_size = kernel.stub.element_size;
  bool dense = shape.size() == 1;
  bool casts = false;
  bool outputs_aligned = true;
  for_each_operand(kernel, [&](int i, int place) {
    Operand& operand = layout.operands[place];
    operand.stride = strides[i][0];
    operand.aligned = is_aligned(operand, {strides[i], shape.size()}, element_size);
    dense &= operand.aligned;
    operand.element_size = c10::elementSize(operand.dtype);
    casts |= operand.dtype != kernel.stub.dtype;
    outputs_aligned &= operand.aligned || place >= kernel.stub.outputs;
  });

  // Only the very last vector may be short.
  const int64_t vector_width = kVectorBytes / element_size;
  const bool by_vectors = kernel.stub.cuda.by_vectors.function && !casts && outputs_aligned &&
                          (shape.size() == 1 || shape[0] % vector_width == 0);
  const int64_t width = by_vectors ? vector_width : 1;
  layout.last_count = (shape[0] - 1) % width + 1;
  layout.outermost = shape.size() - 1;
  layout.pieces = 1;
  for (int dim = 0; dim <= layout.outermost; ++dim) {
    const int64_t step = dim == 0 ? width : 1;
    Dimension& dimension = layout.dimensions[dim];
    dimension.size = (shape[dim] - 1) / step + 1;
    layout.pieces *= dimension.size.divisor;
    for_each_operand(kernel,
                     [&](int i, int place) { dimension.strides[place] = strides[i][dim] * step; });
  }

  const auto [function, pieces_per_block] =
      by_vectors ? kernel.stub.cuda.by_vectors : kernel.stub.cuda.by_elements;
  layout.dense_blocks = dense ? shape[0] / (width * pieces_per_block) : 0;
  void* arguments[] = {const_cast<void*>(kernel.functor), &layout};
  C10_CUDA_CHECK(cudaLaunchKernel(function, (layout.pieces - 1) / pieces_per_block + 1, kThreads,
                                  arguments, 0, c10::cuda::getCurrentCUDAStream()));
}

Operand operand_of(const at::TensorIteratorBase& iter, int i, c10::ScalarType dtype) {
  if (!iter.is_cpu_scalar(i)) {
    return {.data = static_cast<char*>(iter.data_ptr(i)), .dtype = iter.dtype(i)};
  }
  Operand operand{.dtype = dtype};
  AT_DISPATCH_ALL_TYPES_AND3(at::kHalf, at::kBFloat16, at::kBool, dtype, "operand_of", [&] {
    const auto number = c10::fetch_and_cast<scalar_t>(iter.dtype(i), iter.data_ptr(i));
    std::memcpy(&operand.number, &number, sizeof(number));
  });
  return operand;
}

}  // namespace

void run(const BoundKernel& kernel, at::TensorIteratorBase& iter) {
  if (!iter.can_use_32bit_indexing()) {
    for (at::TensorIteratorBase& part : iter.with_32bit_indexing()) {
      run(kernel, part);
    }
    return;
  }
  static constexpr int64_t kOne = 1, kZero = 0;
  const bool single = iter.numel() == 1;  // it may have no dimension
  Layout layout;
  Strides strides;
  for_each_operand(kernel, [&](int i, int place) {
    layout.operands[place] = operand_of(iter, i, kernel.stub.dtype);
    strides[i] = single ? &kZero : iter.strides(i).data();
  });
  const c10::cuda::CUDAGuard guard(iter.device());
  launch(kernel, layout, single ? at::IntArrayRef(kOne) : iter.shape(), strides);
}

void run(const BoundKernel& kernel, const Rows& rows, int64_t count, c10::Device device) {
  const c10::cuda::CUDAGuard guard(device);
  const int64_t looked_up = look_up(kernel, rows, count);
  int64_t longest = 1;
  for (int i = 0; i < kernel.operands(); ++i) {
    longest = std::max(longest, rows[i].stride);
  }
  // A power of two, so that each part is aligned as the first is.
  const int64_t per_launch = std::bit_floor<uint64_t>(INT32_MAX / longest | 1);
  Layout layout;
  Strides strides;
  for (layout.first = looked_up; layout.first < count; layout.first += per_launch) {
    for_each_operand(kernel, [&](int i, int place) {
      layout.operands[place] = {.data = rows[i].data + layout.first * rows[i].stride,
                                .dtype = kernel.stub.dtype};
      strides[i] = &rows[i].stride;
    });
    launch(kernel, layout, std::min(per_launch, count - layout.first), strides);
  }
}

}  // namespace ext::cuda
