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

Operators with_result_derivatives(Operators of_input, Operators of_result) {
  of_input[0].derivative = [usual = of_input[0].derivative,
                            from_result = of_result[0].derivative](const Partial& p) {
    return p.self_is_result ? from_result(p) : usual(p);
  };
  of_result.erase(of_result.begin());
  return join({of_input, of_result});
}

}  // namespace ext::ops
