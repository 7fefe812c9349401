#include "cpu/huge_pages.h"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <memory>

namespace ext::cpu {

void request_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
  // The least that is sure to hold one aligned 2 MiB page.
  constexpr size_t kMinBytes = 4 << 20;
  if (bytes >= kMinBytes && huge_pages_enabled.load(std::memory_order_relaxed)) {
    const size_t page = getpagesize();
    std::align(page, page, data, bytes);
    madvise(data, bytes / page * page, MADV_HUGEPAGE);  // only advice: a refusal changes nothing
  }
#endif
}

}  // namespace ext::cpu
