// What the arithmetic operators share, which take integers too, and a Scalar for either tensor.
#pragma once

#include <ATen/EmptyTensor.h>

#include "exec/call.h"
#include "exec/scalars.h"

namespace ext::ops {

// The call with a 0-d tensor in the place of each Scalar. As in ATen, the number is converted to
// the call's dtype T unchecked: it is rounded, or wraps around.
template <typename T>
Call with_number_operands(Call call) {
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    if (call.arguments[i].isScalar()) {
      const Scalar number = call.arguments[i].toScalar();
      const Tensor operand = at::detail::empty_cpu({}, call.dtype);
      if constexpr (Integer<T>) {
        *operand.mutable_data_ptr<T>() = static_cast<T>(exact_integer(number));
      } else if constexpr (ComplexNumber<T>) {
        *operand.mutable_data_ptr<T>() = static_cast<T>(number.toComplexDouble());
      } else {
        *operand.mutable_data_ptr<T>() = static_cast<T>(
            holds_integer(number) ? rounded_to_odd(exact_integer(number)) : number.toDouble());
      }
      call.inputs.insert(call.inputs.begin() + i, operand);
    }
  }
  return call;
}

// For Counterpart::takes. Integer arithmetic is exact in ATen too, and a compiler fuses ATen's with
// the indexing around it. Integers have no gradient, so only a compiler makes a dry run on them.
inline bool unless_compiling_integers(const Call& call) {
  return !call.is_dry_run || !c10::isIntegralType(call.dtype, /*includeBool=*/true);
}

}  // namespace ext::ops
