// Fills a family's stubs with the kernels of the instruction set that this CPU runs.
#pragma once

#include "cpu/capability.h"
#include "kernel/dispatch_stub.h"

namespace ext::cpu {

// Each is cpu/kernels.cpp, compiled for that family and instruction set.
// clang-format off
namespace DEFAULT { template <typename Family> void install(Stubs stubs); }
namespace AVX2 { template <typename Family> void install(Stubs stubs); }
namespace AVX512 { template <typename Family> void install(Stubs stubs); }
namespace NEON { template <typename Family> void install(Stubs stubs); }
// clang-format on

// No code compiled for an instruction set runs before this has chosen it.
template <typename Family>
void install(Stubs stubs) {
  switch (cpu_capability()) {
#if defined(__x86_64__)
    case CpuCapability::AVX512:
      return AVX512::install<Family>(stubs);
    case CpuCapability::AVX2:
      return AVX2::install<Family>(stubs);
#elif defined(__aarch64__)
    case CpuCapability::NEON:
      return NEON::install<Family>(stubs);
#endif
    default:
      return DEFAULT::install<Family>(stubs);
  }
}

}  // namespace ext::cpu
