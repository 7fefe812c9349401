#include "cpu/capability.h"

#include <cstdlib>

namespace ext {

std::vector<CpuCapability> supported_cpu_capabilities() {
  std::vector supported{CpuCapability::DEFAULT};
#if defined(__x86_64__)
  __builtin_cpu_init();  // we may run before the constructor that would call it
  // Every CPU with AVX2 and FMA also has F16C.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    supported.push_back(CpuCapability::AVX2);
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
      supported.push_back(CpuCapability::AVX512);
    }
  }
#elif defined(__aarch64__)
  supported.push_back(CpuCapability::NEON);
#endif
  return supported;
}

// at::get_cpu_capability() would not do: it believes the variable whatever the CPU has.
CpuCapability cpu_capability() {
  static const CpuCapability chosen = [] {
    const char* requested = std::getenv("ATEN_CPU_CAPABILITY");
    const auto supported = supported_cpu_capabilities();
    for (const CpuCapability capability : supported) {
      if (requested != nullptr && name_of(capability) == requested) {
        return capability;
      }
    }
    return supported.back();
  }();
  return chosen;
}

std::string_view name_of(CpuCapability capability) {
  constexpr std::string_view kNames[] = {"default", "neon", "avx2", "avx512"};
  return kNames[static_cast<int>(capability)];
}

}  // namespace ext
