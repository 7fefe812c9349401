#include <ATen/ceil_div.h>
#include <c10/cuda/CUDAGuard.h>

#include <algorithm>

#include "cuda/rows.h"

namespace ext::cuda {

void run(const RowKernels& kernels, RowOperands operands, c10::Device device) {
  constexpr int64_t kWarp = 32, kElementsPerWarp = 8 * kWarp;
  // With this many rows side by side, a thread for each fills the device, and their loads coalesce.
  constexpr int64_t kManyRows = 16384;
  const bool by_blocks = kernels.block_per_row && operands.length >= kWarp &&
                         (operands.inner == 1 || operands.rows < kManyRows);
  const int64_t threads = std::min<int64_t>(
      kMostThreadsPerRow, kWarp * (by_blocks ? at::ceil_div(operands.length, kElementsPerWarp)
                                             : at::ceil_div(operands.rows, kWarp)));
  const int64_t blocks = by_blocks ? operands.rows : at::ceil_div(operands.rows, threads);

  const c10::cuda::CUDAGuard guard(device);
  void* arguments[] = {&operands};
  C10_CUDA_CHECK(cudaLaunchKernel(by_blocks ? kernels.block_per_row : kernels.thread_per_row,
                                  std::min<int64_t>(blocks, INT32_MAX), threads, arguments, 0,
                                  c10::cuda::getCurrentCUDAStream()));
}

}  // namespace ext::cuda
