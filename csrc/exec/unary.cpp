#include "exec/unary.h"

namespace ext::ops {

UnaryBodies either(bool (*chooses_first)(const Call&), UnaryBodies first, UnaryBodies second) {
  const auto choose = [&](Body UnaryBodies::* body) -> Body {
    return [chooses_first, a = first.*body, b = second.*body](const Call& call) {
      return chooses_first(call) ? a(call) : b(call);
    };
  };
  return {choose(&UnaryBodies::value), choose(&UnaryBodies::backward),
          choose(&UnaryBodies::double_backward)};
}

}  // namespace ext::ops
