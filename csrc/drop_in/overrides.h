// The drop-in mode: kernels on ATen's operators that run ours while a switch is on.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ext::drop_in {

// Sets every switch. `chosen` has a byte per route, which is nonzero to reroute it. The kernels for
// a device are registered the first time that it is asked for, and stay.
void choose(std::string_view chosen, bool with_cuda);

// For each route, the calls that ran our kernel.
std::vector<int64_t> counts(bool reset);

}  // namespace ext::drop_in
