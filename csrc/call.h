// One call of an operator, in any of its forms, and the ways in which its body reaches a kernel.
#pragma once

#include <c10/util/FunctionRef.h>

#include "kernel/stub_of.h"
#include "operator.h"
#include "refusal.h"

namespace ext {

struct Call {
  // `stack` holds the arguments in the order of the functional form, and then any `out`.
  Call(const Overload& overload, Arguments stack);

  const Overload& overload;
  Arguments arguments;
  // The tensors that a pointwise kernel reads. A factory has none.
  c10::SmallVector<Tensor, 4> inputs;
  // `out` or `self`; undefined in the functional form.
  Tensor destination;
  // Where the kernel runs, and the dtype of its operands.
  at::Device device = at::kCPU;
  ScalarType dtype = ScalarType::Undefined;
  // The body makes its checks, but no kernel runs, and the result is undefined.
  bool is_dry_run = false;

  const std::string& name() const { return overload.schema.name(); }

  // A factory's `dtype`, `layout`, `device` and `pin_memory`, with the defaults filled in.
  at::TensorOptions factory_options() const;

  // Throws one error that names each device, layout and dtype that no kernel exists for.
  void check_supported(c10::ArrayRef<ScalarType> dtypes) const;
};

Tensor run_pointwise(const Call& call, const DispatchStub& stub, const void* functor);
Tensor run_generator(const Call& call, at::IntArrayRef shape, const DispatchStub& stub,
                     const void* functor);

Tensor run_on_tensors(at::TensorList inputs, const DispatchStub& stub, const void* functor);

// Applies the functor to tensors of its dtype, as a step within a body.
template <typename Functor>
Tensor evaluate(const Functor& functor, at::TensorList inputs) {
  return run_on_tensors(inputs, stub_of<Functor>, &functor);
}

// Applies the functor to the call's inputs.
template <typename Functor>
Tensor run(const Call& call, const Functor& functor) {
  return call.is_dry_run ? Tensor() : run_pointwise(call, stub_of<Functor>, &functor);
}

// Fills a tensor with the functor's value at each index, counted in logical order.
template <Generates Functor>
Tensor run(const Call& call, at::IntArrayRef shape, const Functor& functor) {
  return call.is_dry_run ? Tensor() : run_generator(call, shape, stub_of<Functor>, &functor);
}

// Returns body.operator()<T>() for the call's dtype, which one of the functors must accept.
template <template <typename> class... Functors, typename Typed>
Tensor dispatch(const Call& call, Typed body) {
  static const auto dtypes = [] {
    std::vector<ScalarType> accepted;
    (for_each_dtype<Functors>(
         [&]<typename T>() { accepted.push_back(c10::CppTypeToScalarType<T>::value); }),
     ...);
    return accepted;
  }();
  call.check_supported(dtypes);

  Tensor result;
  const auto run_if_chosen = [&]<typename T>() {
    if (call.dtype == c10::CppTypeToScalarType<T>::value) {
      result = body.template operator()<T>();
    }
  };
  (for_each_dtype<Functors>(run_if_chosen), ...);
  return result;
}

// Applies Functor<T>(parameters...) to the call's inputs.
template <template <typename> class Functor, typename... Parameters>
Tensor launch(const Call& call, const Parameters&... parameters) {
  return dispatch<Functor>(call,
                           [&]<typename T>() { return run(call, Functor<T>(parameters...)); });
}

// Runs a body on the inputs cast to a wider dtype, and rounds its result to the call's.
Tensor computed_in(ScalarType wide, const Call& call, c10::function_ref<Tensor(const Call&)> body);

// A body for the table from a function of the call and the schema's leading arguments.
template <auto function>
Tensor typed(const Call& call) {
  return [&]<typename... Types>(Tensor (*)(const Call&, Types...)) {
    return [&]<size_t... I>(std::index_sequence<I...>) {
      return function(call, call.arguments[I].template to<std::decay_t<Types>>()...);
    }(std::index_sequence_for<Types...>());
  }(function);
}

}  // namespace ext
