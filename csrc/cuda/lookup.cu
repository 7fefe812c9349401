#include <ATen/cuda/CUDAContextLight.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAStream.h>

#include <numeric>

#include "cuda/lookup.h"
#include "cuda/loop.h"
#include "cuda/pieces.cuh"

namespace ext::cuda {
namespace {

using Table = std::array<uint16_t, 1 << 16>;
using Vector = std::array<uint16_t, kVectorWidth<uint16_t>>;

constexpr int kLookupThreads = 1024;
constexpr int kInFlight = 4;  // vectors per thread

alignas(kVectorBytes) __device__ const Table every_input = [] {
  Table inputs{};
  std::iota(inputs.begin(), inputs.end(), 0);
  return inputs;
}();

// One block fills a multiprocessor's shared memory, so it stays for the whole tensor.
__global__ void __launch_bounds__(kLookupThreads)
    translate(const uint4* table, const uint4* in, uint4* out, int64_t count) {
  extern __shared__ uint4 shared[];
  const auto load = [&](int64_t first) {
    return generate<kInFlight>([&](int i) {
      const int64_t index = first + i * kLookupThreads;
      return index < count ? in[index] : uint4{};
    });
  };
  const int64_t step = int64_t{gridDim.x} * kInFlight * kLookupThreads;
  int64_t first = int64_t{blockIdx.x} * kInFlight * kLookupThreads + threadIdx.x;
  auto next = load(first);

#pragma unroll
  for (int i = 0; i < sizeof(Table) / kVectorBytes; i += kLookupThreads) {
    shared[i + threadIdx.x] = table[i + threadIdx.x];
  }
  __syncthreads();

  for (; first < count; first += step) {
    const auto vectors = next;
    next = load(first + step);
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) {
      const auto inputs = reinterpret<Vector>(vectors[i]);
      const Vector values = generate<kVectorWidth<uint16_t>>(
          [&](int j) { return reinterpret_cast<const uint16_t*>(shared)[inputs[j]]; });
      if (first + i * kLookupThreads < count) {
        out[first + i * kLookupThreads] = reinterpret<uint4>(values);
      }
    }
  }
}

// A table costs about 10 us, and then streams at nine tenths of the speed of a copy.
bool repays_table(Cost cost, int64_t count) {
  return (cost == Cost::Heavy && count >= 1 << 22) || (cost == Cost::Iterative && count >= 1 << 19);
}

}  // namespace

int64_t look_up(const BoundKernel& kernel, const Rows& rows, int64_t count) {
  const auto is_dense = [](Row row) {
    return row.stride == sizeof(uint16_t) &&
           reinterpret_cast<int64_t>(row.data) % kVectorBytes == 0;
  };
  if (!repays_table(kernel.stub.cost, count) || kernel.stub.inputs != 1 ||
      kernel.stub.outputs != 1 || kernel.stub.element_size != sizeof(uint16_t) ||
      !is_dense(rows[0]) || !is_dense(rows[1])) {
    return 0;
  }
  const cudaDeviceProp& device = *at::cuda::getCurrentDeviceProperties();
  if (device.sharedMemPerBlockOptin < sizeof(Table)) {
    return 0;
  }

  const auto stream = c10::cuda::getCurrentCUDAStream();
  const c10::DataPtr table = c10::cuda::CUDACachingAllocator::get()->allocate(sizeof(Table));
  void* inputs = nullptr;
  C10_CUDA_CHECK(cudaGetSymbolAddress(&inputs, every_input));
  const auto row = [](void* data) { return Row{static_cast<char*>(data), sizeof(uint16_t)}; };
  run(kernel, {row(table.get()), row(inputs)}, Table().size(), stream.device());

  const int64_t vectors = count / kVectorWidth<uint16_t>;
  C10_CUDA_CHECK(
      cudaFuncSetAttribute(translate, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Table)));
  translate<<<device.multiProcessorCount, kLookupThreads, sizeof(Table), stream>>>(
      static_cast<const uint4*>(table.get()), reinterpret_cast<const uint4*>(rows[1].data),
      reinterpret_cast<uint4*>(rows[0].data), vectors);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return vectors * kVectorWidth<uint16_t>;
}

}  // namespace ext::cuda
