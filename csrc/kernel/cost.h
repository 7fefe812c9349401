#pragma once

#include <cstdint>

namespace ext {

// The work per element, as the fewest float elements that repay a thread: 3 or 4 us of work.
// A copy repays one sooner than its time suggests, since the thread brings its own cache.
enum class Cost : int64_t { Copy = 32768, Light = 36864, Heavy = 12288, Iterative = 1024 };

}  // namespace ext
