#pragma once

#include <string_view>
#include <vector>

namespace ext {

enum class CpuCapability { DEFAULT, NEON, AVX2, AVX512 };

// What this CPU can run, in rising order.
std::vector<CpuCapability> supported_cpu_capabilities();

// The best of those that ATEN_CPU_CAPABILITY allows.
CpuCapability cpu_capability();

// As ATEN_CPU_CAPABILITY spells it.
std::string_view name_of(CpuCapability capability);

}  // namespace ext
