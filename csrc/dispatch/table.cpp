// Gathers the families. The build names each folder of csrc/ops in EXT_FOR_EACH_FAMILY.
#include "cpu/install.h"
#include "cuda/install.h"
#include "operator.h"

namespace ext {

#define EXT_DECLARE(family) \
  namespace ops::family {   \
  struct Family;            \
  Definitions define();     \
  }
EXT_FOR_EACH_FAMILY(EXT_DECLARE)

namespace {

template <typename Family>
void add(Definitions definitions, std::vector<Operator>& table) {
  cpu::install<Family>(definitions.stubs);
  if constexpr (kWithCuda) {
    cuda::install<Family>(definitions.stubs);
  }
  std::ranges::move(definitions.operators, std::back_inserter(table));
}

}  // namespace

const std::vector<Operator>& operator_table() {
  static const auto table = [] {
    std::vector<Operator> all;
#define EXT_ADD(family) add<ops::family::Family>(ops::family::define(), all);
    EXT_FOR_EACH_FAMILY(EXT_ADD)
    return all;
  }();
  return table;
}

}  // namespace ext
