#include "cpu/rows.h"

#include <ATen/ceil_div.h>

#include <algorithm>

#include "cpu/threads.h"
#include "kernel/cost.h"

namespace ext::cpu {
namespace {

// Rows that go side by side in lanes stay together, as many as the widest pack has.
int64_t rows_per_share(const RowOperands& operands) {
  constexpr int64_t kWidest = 64, kLong = 1024;
  return operands.inner == 1 && operands.length >= kLong ? 1 : kWidest;
}

}  // namespace

int64_t shares_of(const RowOperands& operands) {
  return at::ceil_div(operands.rows, rows_per_share(operands));
}

void run(const RowKernels& kernels, const RowOperands& operands) {
  constexpr int64_t kGrain = static_cast<int64_t>(Cost::Heavy);
  if (operands.rows * operands.length < 2 * kGrain) {
    return kernels.cpu(operands, 0, operands.rows);
  }
  const int64_t rows = rows_per_share(operands);
  parallel_for(shares_of(operands), at::ceil_div(kGrain, rows * operands.length),
               [&](int64_t begin, int64_t end) {
                 kernels.cpu(operands, begin * rows, std::min(end * rows, operands.rows));
               });
}

}  // namespace ext::cpu
