// What the dispatcher knows as one operator: a definition in one of its forms.
#pragma once

#include <algorithm>

#include "registry/operator.h"

namespace ext {

enum class Form { Functional, Inplace, Out };

struct Overload {
  const Operator* op;
  Form form;
  c10::FunctionSchema schema;
  // What users call it: `elu` for `elu_` and `elu_backward` too.
  std::string function;
  // Where the functional form takes the `self` that the in-place form takes first.
  int self_position;

  // Reorders this overload's arguments to the order of the functional form.
  void reorder(c10::IValue* arguments) const {
    std::rotate(arguments, arguments + 1, arguments + 1 + self_position);
  }

  std::string unqualified_name() const {
    return schema.name().substr(schema.name().rfind(':') + 1);
  }
};

// The functional form comes first.
std::vector<Overload> overloads_of(const Operator& op);

// ATen's overloads that compute the same from the same arguments, less mere aliases of those. That
// of Counterpart::second_name comes second.
std::vector<c10::OperatorHandle> counterparts_of(const Overload& overload);

// Throws unless an output of one dtype may be written to `self` or an `out` of the other.
void check_destination_dtype(const Overload& overload, size_t output, ScalarType result,
                             ScalarType destination);

inline bool narrows_integer(ScalarType from, ScalarType to) {
  return c10::isIntegralType(to, /*includeBool=*/false) && c10::promoteTypes(from, to) != to;
}

}  // namespace ext
