// What goes into an operator and comes out of it.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/ivalue.h>

#include "kernel/operands.h"

namespace ext {

using at::Scalar;
using at::ScalarType;
using at::Tensor;

// The arguments of the functional form, in the order of its schema.
using Arguments = c10::ArrayRef<c10::IValue>;

// One tensor or several.
struct Outputs : c10::SmallVector<Tensor, 1> {
  Outputs() = default;
  /*implicit*/ Outputs(Tensor only) { push_back(std::move(only)); }

  Tensor only() && { return std::move(front()); }
};

// An undefined term is a zero.
inline Tensor sum_of_terms(const Tensor& a, const Tensor& b) {
  return a.defined() && b.defined() ? a.add(b) : (a.defined() ? a : b);
}

inline bool is_tensor(const c10::IValue& value) {
  return value.isTensor() && value.toTensor().defined();
}

inline bool is_complex(const c10::IValue& value) {
  return is_tensor(value) ? value.toTensor().is_complex() : value.isComplexDouble();
}

}  // namespace ext
