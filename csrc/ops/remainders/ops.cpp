#include "ops/remainders/kernels.h"

#include "exec/arithmetic.h"
#include "exec/pointwise.h"
#include "registry/builders.h"

namespace ext::ops::remainders {
namespace {

template <Integer T>
bool holds_zero(const Tensor& tensor) {
  if (!tensor.is_non_overlapping_and_dense()) {
    return !tensor.all().item<bool>();
  }
  const T* const data = tensor.const_data_ptr<T>();
  T found = 0;  // with no early exit, the loop is vectorized
  for (int64_t i = 0, count = tensor.numel(); i < count; ++i) {
    found |= data[i] == 0;
  }
  return found;
}

// As in ATen, a GPU is not made to wait for this check.
template <Integer T>
void check_divisor(const Call& call) {
  if (call.device.is_cpu() && call.inputs[0].numel() > 0) {
    const Tensor& divisor = call.inputs[1];
    EXT_CHECK(!holds_zero<T>(divisor.dtype() == call.dtype ? divisor : divisor.to(call.dtype)),
              call.name(), ": ZeroDivisionError: other holds an integer zero");
  }
}

template <Rounding kRounding>
Tensor remainder_body(const Call& call) {
  return dispatch_dtype<Remainder<kRounding>::template Value>(call, [&]<typename T>() {
    const Call on_tensors = with_number_operands<T>(call);
    if constexpr (Integer<T>) {
      check_divisor<T>(on_tensors);
    }
    return run(on_tensors, typename Remainder<kRounding>::template Value<T>());
  });
}

// ATen's node saves the operands only if the divisor needs a gradient.
bool divisor_requires_grad(Arguments arguments) {
  return arguments[1].toTensor().requires_grad();
}

// `name` on two tensors and on a number, and `name`_backward, the derivative in the divisor.
template <Rounding kRounding>
Operators remainder(const std::string& name, Counterpart on_tensors) {
  BoxedHandle* const backward = new_handle();
  const auto first = [backward](const Partial& p) {
    if (p.argument == 0) {
      return p.vector;
    }
    const auto [x, y] = operands_of(p.arguments);
    return backward->call({p.vector, x, y}).only();
  };
  const auto second = [backward](const Partial& p) {
    return p.argument == 0 ? with_gradient(*backward, p) : Tensor();
  };
  const auto overload = [&](const std::string& overload_name, const char* parameters,
                            bool has_inplace, Counterpart aten) {
    // No vector divides int64, so for fmod our check of the divisor is a pass more than ATen makes.
    aten.takes = [](const Call& call) {
      return unless_compiling_integers(call) &&
             (kRounding == Rounding::Floor || call.dtype != at::kLong);
    };
    return Operator{.schema = c10::str(name, ".", overload_name, parameters),
                    .body = remainder_body<kRounding>,
                    .promotion = Promotion::CommonAndScalars,
                    .derivative = first,
                    .has_inplace = has_inplace,
                    .out_overload = overload_name + "_out",
                    .aten = aten};
  };
  on_tensors.higher_orders = HigherOrders::Atens;
  on_tensors.follows = Follows::DenseGradient;
  on_tensors.takes_derivative = divisor_requires_grad;
  Operators operators{
      overload("Tensor", "(Tensor self, Tensor other)", /*has_inplace=*/true, on_tensors),
      overload("Scalar", "(Tensor self, Scalar other)", /*has_inplace=*/true,
               {.graph = Graph::AtensDerivative}),
      backward_operator({name + "_backward(Tensor grad_output, Tensor self, Tensor other)", name,
                         launch<Remainder<kRounding>::template Backward>, second, backward})};
  if (kRounding == Rounding::Floor) {
    operators.push_back(
        overload("Scalar_Tensor", "(Scalar self, Tensor other)", /*has_inplace=*/false, {}));
    operators.back().promotion = Promotion::SelfAndScalars;  // ATen's `out` is not cast to
  }
  return operators;
}

}  // namespace

Definitions define() {
  return {stubs_of<Kernels>(),
          join({remainder<Rounding::Truncate>("fmod", {.node = "FmodBackward1"}),
                remainder<Rounding::Floor>("remainder", {.node = "RemainderBackward1"})})};
}

}  // namespace ext::ops::remainders
