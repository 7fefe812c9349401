// Gathers the families. The build names each folder of csrc/ops in EXT_FOR_EACH_FAMILY.
#include "dispatch/table.h"

#include "cpu/install.h"
#include "cuda/install.h"

namespace ext {

#define EXT_DECLARE(family) \
  namespace ops::family {   \
  struct Family;            \
  Definitions define();     \
  }
EXT_FOR_EACH_FAMILY(EXT_DECLARE)

namespace {

template <typename Family>
void add(Definitions definitions, Operators& table) {
  cpu::install<Family>(definitions.stubs);
  if constexpr (kWithCuda) {
    cuda::install<Family>(definitions.stubs);
  }
  std::ranges::move(definitions.operators, std::back_inserter(table));
}

Operators define_all() {
  Operators table;
#define EXT_ADD(family) add<ops::family::Family>(ops::family::define(), table);
  EXT_FOR_EACH_FAMILY(EXT_ADD)
  return table;
}

}  // namespace

const std::vector<Overload>& overloads() {
  static const Operators operators = define_all();
  static const auto all = [] {
    std::vector<Overload> forms;
    for (const Operator& op : operators) {
      std::ranges::move(overloads_of(op), std::back_inserter(forms));
    }
    // torch.ops tries a name's overloads in turn, and each miss costs an exception.
    std::ranges::stable_sort(forms, {}, &Overload::form);
    return forms;
  }();
  return all;
}

}  // namespace ext
