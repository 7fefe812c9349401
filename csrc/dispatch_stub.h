// The kernel registry. As with ATen's DispatchStub, an operator calls a stub without knowing what
// was compiled. Here the stub belongs to a functor type, and is filled once, when the library
// loads.
#pragma once

#include <torch/headeronly/core/ScalarType.h>

#include <cstdint>

#include "cpu/plane.h"
#include "cpu_capability.h"
#include "ops/functor.h"

namespace at {
struct TensorIteratorBase;
}

namespace ext {

constexpr bool kWithCuda = EXT_WITH_CUDA;

// The most tensors that a kernel reads.
constexpr int kMaxInputs = 4;

struct CpuKernel {
  // Computes `count` contiguous elements, a multiple of `width`. data[0] is the output and the
  // inputs follow. `first` is the index of the first element, which only a factory reads.
  void (*block)(const void* functor, char* const* data, int64_t first, int64_t count);
  // The same for any layout. Only a functor that costs less than packing its inputs has it.
  void (*unpacked)(const void* functor, const cpu::Plane* planes, cpu::Shape shape);
  int64_t width;
  int64_t grain;
  int64_t element_size;
  int inputs;
  Cost cost;
};

struct CudaKernel {
  // A __global__ function of the functor and a cuda::Layout.
  struct Entry {
    const void* function;
    int pieces_per_block;
  };
  Entry by_elements;
  Entry by_vectors;  // null for a functor whose cost hides that of its loads
  c10::ScalarType dtype;
  int inputs;
  Cost cost;
};

struct DispatchStub {
  CpuKernel cpu;
  CudaKernel cuda;
};

template <typename Functor>
inline constinit DispatchStub stub_of{};

// Whether some family lists the functor among its kernels.
template <typename Functor>
bool is_compiled() {
  return stub_of<Functor>.cpu.block != nullptr;
}

// Calls visit.operator()<T>() for each stored type T that the functor accepts.
template <template <typename> class Functor, typename Visitor>
void for_each_dtype(Visitor visit) {
  const auto visit_if_accepted = [&]<typename T>() {
    if constexpr (requires { typename Functor<T>; }) {
      visit.template operator()<T>();
    }
  };
  [&]<typename... T>() {
    (visit_if_accepted.template operator()<T>(), ...);
  }.template operator()<float, double, c10::Half, c10::BFloat16, int64_t, int32_t, int16_t, int8_t,
                        uint8_t, bool, c10::complex<float>, c10::complex<double>>();
}

template <template <typename> class Backend, template <typename> class Functor>
void install_dtypes() {
  for_each_dtype<Functor>([&]<typename T>() { Backend<Functor<T>>::install(stub_of<Functor<T>>); });
}

// Calls Backend<Functor<T>>::install(stub) for each functor of a family and each of its dtypes.
template <template <typename> class Backend, template <typename> class... Functors>
void install_each(KernelList<Functors...>) {
  (install_dtypes<Backend, Functors>(), ...);
}

template <template <typename> class Backend, typename... Lists>
void install_each(KernelLists<Lists...>) {
  (install_each<Backend>(Lists()), ...);
}

// Each back end defines its own, in cpu/kernels.cpp or cuda/kernels.cu.
// clang-format off
namespace DEFAULT { template <typename Kernels> void install(); }
namespace AVX2 { template <typename Kernels> void install(); }
namespace AVX512 { template <typename Kernels> void install(); }
namespace NEON { template <typename Kernels> void install(); }
namespace cuda { template <typename Kernels> void install(); }
// clang-format on

// No code compiled for an instruction set runs before this has chosen it.
template <typename Kernels>
void install_kernels() {
  switch (cpu_capability()) {
#if defined(__x86_64__)
    case CpuCapability::AVX512:
      AVX512::install<Kernels>();
      break;
    case CpuCapability::AVX2:
      AVX2::install<Kernels>();
      break;
#elif defined(__aarch64__)
    case CpuCapability::NEON:
      NEON::install<Kernels>();
      break;
#endif
    default:
      DEFAULT::install<Kernels>();
  }
  if constexpr (kWithCuda) {
    cuda::install<Kernels>();
  }
}

}  // namespace ext
