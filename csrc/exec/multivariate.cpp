#include "exec/multivariate.h"

namespace ext::ops {

void read_orders(const Call& call, std::span<int> orders, c10::function_ref<bool()> implemented) {
  constexpr int64_t kBeyondAnyLimit = 1 << 20;  // and a sum of a few fits an int
  const size_t first = call.arguments.size() - orders.size();
  for (size_t i = 0; i < orders.size(); ++i) {
    orders[i] = std::clamp<int64_t>(call.arguments[first + i].toInt(), -1, kBeyondAnyLimit);
  }
  if (std::ranges::min(orders) < 0 || std::ranges::max(orders) == 0 || !implemented()) {
    std::vector<std::string> parts;
    for (size_t i = 0; i < orders.size(); ++i) {
      parts.push_back(c10::str(call.arguments[first + i].toInt(), " in ",
                               call.overload.schema.arguments()[1 + i].name()));
    }
    EXT_CHECK_SUPPORTED(false, call.name(), ": the derivative of order ", c10::Join(" and ", parts),
                        " is not implemented");
  }
}

bool is_first_argument(const Call& call) {
  const int64_t argument = call.arguments.back().toInt();
  EXT_CHECK(argument == 0 || argument == 1, call.name(), ": argument must be 0 or 1, not ",
            argument);
  return argument == 0;
}

}  // namespace ext::ops
