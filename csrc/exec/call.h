// One call of an operator, in any of its forms: what its body works from.
#pragma once

#include "kernel/stub_of.h"
#include "registry/overload.h"
#include "registry/refusal.h"

namespace ext {

struct Call {
  // `stack` holds the arguments in the order of the functional form, and then each `out`.
  Call(const Overload& overload, Arguments stack);

  const Overload& overload;
  Arguments arguments;
  // The tensors that a pointwise kernel reads. A factory has none.
  c10::SmallVector<Tensor, 4> inputs;
  OutputMask wanted;
  // `self`, or the `out` of each wanted output. The functional form has none.
  Outputs destinations;
  // Where the kernel runs, and the promoted dtype, which chooses it.
  at::Device device = at::kCPU;
  ScalarType dtype = ScalarType::Undefined;
  // The body makes its checks, but no kernel runs, and the outputs are undefined.
  bool is_dry_run = false;

  const std::string& name() const { return overload.schema.name(); }

  // The dtype of an operand for which a kernel declares this one.
  ScalarType dtype_for(const DispatchStub& stub, OperandType declared) const {
    return declared.dtype == stub.dtype ? dtype : declared.dtype;
  }

  // A factory's `dtype`, `layout`, `device` and `pin_memory`, with the defaults filled in.
  at::TensorOptions factory_options() const;

  // Throws one error that names each device, layout and dtype that no kernel exists for.
  void check_supported(c10::ArrayRef<ScalarType> dtypes) const;
};

template <template <typename> class Functor, typename T>
constexpr bool kAccepts = requires { typename Functor<T>; };

// Returns body.operator()<T>() for the call's dtype, which one of the functors must accept.
template <template <typename> class... Functors, typename Typed>
auto dispatch_dtype(const Call& call, Typed body) {
  static const auto dtypes = [] {
    std::vector<ScalarType> accepted;
    (for_each_dtype<Functors>(
         [&]<typename T>() { accepted.push_back(c10::CppTypeToScalarType<T>::value); }),
     ...);
    return accepted;
  }();
  call.check_supported(dtypes);

  constexpr bool kTakesFloat = (kAccepts<Functors, float> || ...);
  decltype(body.template operator()<std::conditional_t<kTakesFloat, float, c10::complex<float>>>())
      result;
  const auto run_if_chosen = [&]<typename T>() {
    if (call.dtype == c10::CppTypeToScalarType<T>::value) {
      result = body.template operator()<T>();
    }
  };
  (for_each_dtype<Functors>(run_if_chosen), ...);
  return result;
}

// A body from a function of the call and the schema's leading arguments.
template <auto function>
Tensor unboxed(const Call& call) {
  return [&]<typename... Types>(Tensor (*)(const Call&, Types...)) {
    return [&]<size_t... I>(std::index_sequence<I...>) {
      return function(call, call.arguments[I].template to<std::decay_t<Types>>()...);
    }(std::index_sequence_for<Types...>());
  }(function);
}

}  // namespace ext
