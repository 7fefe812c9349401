// Most of the time that a cheap operator spends on a large fresh output goes to page faults. Where
// Linux gives huge pages on request, asking for them removes 511 faults in 512. NumPy does the
// same.
#pragma once

#include <atomic>
#include <cstddef>

namespace ext::cpu {

inline std::atomic<bool> huge_pages_enabled = true;

// For memory that was just allocated and not yet touched.
void request_huge_pages(void* data, size_t bytes);

}  // namespace ext::cpu
