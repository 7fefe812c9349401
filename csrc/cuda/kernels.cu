// The CUDA launchers. The build compiles this file once for each family, named in EXT_FAMILY.
#define TORCH_ASSERT_NO_OPERATORS
#include <ATen/cuda/CUDAContext.h>
#include <ATen/native/TensorIterator.h>
#include <c10/cuda/CUDAGuard.h>

#include <ATen/cuda/detail/OffsetCalculator.cuh>
#include <ATen/native/cuda/Loops.cuh>
#include <utility>

#include "dispatch_stub.h"

#include EXT_FAMILY_HEADER

namespace ext::cuda {
namespace {

// gpu_kernel would inline a functor some fifty times over, at 15 s of compile time or more.
template <typename Functor, typename... Inputs>
__device__ __noinline__ auto out_of_line(const Functor& functor, Inputs... inputs) {
  return functor(inputs...);
}

// gpu_kernel reads the dtypes off a call operator that is not a template.
template <typename Functor, typename = std::make_index_sequence<count_inputs<Functor>()>>
struct OnStoredValues;

template <typename Functor, size_t... Input>
struct OnStoredValues<Functor, std::index_sequence<Input...>> {
  using T = typename Functor::stored_t;
  template <size_t>
  using Stored = T;

  Functor functor;

  __device__ T operator()(Stored<Input>... inputs) const {
    using Compute = typename Functor::compute_t;
    if constexpr (Functor::cost == Cost::Copy) {
      return round_to<T>(functor(static_cast<Compute>(inputs)...));
    } else {
      return round_to<T>(out_of_line(functor, static_cast<Compute>(inputs)...));
    }
  }
};

// gpu_kernel tells a functor no index, so factories have a kernel of their own.
[[maybe_unused]] constexpr int kThreads = 256;
[[maybe_unused]] constexpr int kElementsPerThread = 4;

template <typename Functor, typename Offsets>
__global__ void __launch_bounds__(kThreads)
    generate(Functor functor, typename Functor::stored_t* out, Offsets offsets, int64_t count) {
  int64_t i = int64_t{blockIdx.x} * kThreads * kElementsPerThread + threadIdx.x;
#pragma unroll
  for (int element = 0; element < kElementsPerThread; ++element, i += kThreads) {
    if (i < count) {
      const auto index = static_cast<typename Functor::index_t>(i);
      out[offsets.get(i)[0]] = round_to<typename Functor::stored_t>(functor(index));
    }
  }
}

template <typename Functor>
void launch_generator(const Functor& functor, const at::TensorIteratorBase& iter) {
  const auto launch = [&](auto offsets) {
    const int64_t blocks = (iter.numel() - 1) / (kThreads * kElementsPerThread) + 1;
    generate<<<blocks, kThreads, 0, at::cuda::getCurrentCUDAStream()>>>(
        functor, static_cast<typename Functor::stored_t*>(iter.data_ptr(0)), offsets, iter.numel());
    C10_CUDA_KERNEL_LAUNCH_CHECK();
  };
  if (iter.is_contiguous()) {
    launch(TrivialOffsetCalculator<1, uint64_t>());
  } else {
    const int64_t* strides = iter.strides(0).data();
    const int64_t element_size = iter.element_size(0);
    launch(
        OffsetCalculator<1, uint64_t>(iter.ndim(), iter.shape().data(), &strides, &element_size));
  }
}

template <typename Functor>
struct Backend {
  static void launch(const void* state, at::TensorIteratorBase& iter) {
    const c10::cuda::CUDAGuard guard(iter.device());
    const Functor& functor = *static_cast<const Functor*>(state);
    if constexpr (Generates<Functor>) {
      launch_generator(functor, iter);
    } else {
      at::native::gpu_kernel(iter, OnStoredValues<Functor>{functor});
    }
  }

  static void install(DispatchStub& stub) { stub.cuda = launch; }
};

}  // namespace

template <typename Kernels>
void install() {
  install_each<Backend>(Kernels());
}

template void install<ops::EXT_FAMILY::Kernels>();

}  // namespace ext::cuda
