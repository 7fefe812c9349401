#include "twins.h"

namespace ext {

std::vector<c10::OperatorHandle> twins_of(const Overload& overload) {
  const std::string name = overload.unqualified_name();
  std::vector<c10::OperatorHandle> twins;
  const auto add = [&](const std::string& prefix) {
    const auto handle =
        c10::Dispatcher::singleton().findSchema({prefix + name, overload.schema.overload_name()});
    const auto type = [](const c10::Argument& argument) { return argument.type()->kind(); };
    if (handle && std::ranges::equal(handle->schema().arguments(), overload.schema.arguments(), {},
                                     type, type)) {
      twins.push_back(*handle);
    }
  };
  add("aten::");
  if (twins.empty()) {
    add("aten::special_");
  }
  if (name == "i0" || name == "i1") {  // ATen has each of these twice
    add("aten::special_modified_bessel_");
  }
  return twins;
}

}  // namespace ext
