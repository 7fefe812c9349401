#include "registry/builders.h"

namespace ext {

Operators join(std::initializer_list<Operators> groups) {
  Operators all;
  for (const Operators& group : groups) {
    all.insert(all.end(), group.begin(), group.end());
  }
  return all;
}

Operator factory(Operator op) {
  op.kind = Kind::Factory;
  op.schema.insert(op.schema.size() - 1,
                   ", *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, "
                   "bool? pin_memory=None");
  return op;
}

Operator backward_operator(BackwardOptions options) {
  return {.schema = std::move(options.schema),
          .outputs = {"grad_input"},
          .body = std::move(options.body),
          .promotion = Promotion::Common,
          .derivative = std::move(options.derivative),
          .out_overload = std::move(options.out_overload),
          .derivative_of = std::move(options.derivative_of),
          .handle = options.handle};
}

Operator holomorphic(Operator op) {
  op.takes_complex = true;
  op.derivative = [plain = op.derivative,
                   is_backward = !op.derivative_of.empty()](const Partial& p) {
    const auto of_conjugate = [&] { return plain(p.along(p.vector.conj())); };
    if (is_backward && p.argument > 0) {  // conj(f') changes with conj(z)
      return of_conjugate();
    }
    if (p.is_tangent == is_backward) {
      return plain(p);
    }
    const Tensor term = of_conjugate();  // v f' = conj(conj(v) conj(f'))
    return term.is_complex() ? term.conj().resolve_conj() : term;
  };
  return op;
}

Tensor with_gradient(const BoxedHandle& backward, const Partial& p) {
  auto arguments = p.arguments.vec();
  arguments[0] = p.vector;
  return backward.call(std::move(arguments)).only();
}

std::pair<Tensor, Tensor> operands_of(Arguments arguments) {
  const auto operand = [](const c10::IValue& value, const c10::IValue& other) {
    return value.isTensor() ? value.toTensor()
                            : other.toTensor().new_ones({}, at::kDouble).mul(value.toScalar());
  };
  return {operand(arguments[0], arguments[1]), operand(arguments[1], arguments[0])};
}

}  // namespace ext
