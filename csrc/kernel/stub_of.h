// The host's way from a functor to its stub.
#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "kernel/dispatch_stub.h"
#include "kernel/functor.h"

namespace ext {

template <typename T>
constexpr OperandType kOperandType{c10::CppTypeToScalarType<T>::value, sizeof(T)};

template <typename Functor, typename... Inputs>
constexpr DispatchStub empty_stub(std::tuple<Inputs...>*) {
  using Output = typename Functor::output_t;
  return {.dtype = kOperandType<typename Functor::stored_t>.dtype,
          .element_size = std::max({sizeof(Output), sizeof(Inputs)...}),
          .inputs = Signature<Functor>::inputs,
          .outputs = Signature<Functor>::outputs,
          .output_type = kOperandType<Output>,
          .input_types = {kOperandType<Inputs>...},
          .is_uniform = Signature<Functor>::is_uniform,
          .cost = Functor::cost};
}

template <typename Functor>
inline constinit DispatchStub stub_of =
    empty_stub<Functor>(static_cast<typename Signature<Functor>::inputs_t*>(nullptr));

template <typename Kernels>
std::vector<DispatchStub*> stubs_of() {
  std::vector<DispatchStub*> stubs;
  for_each_kernel(Kernels(), [&]<typename Functor>() { stubs.push_back(&stub_of<Functor>); });
  return stubs;
}

// Whether some family lists the functor among its kernels.
template <typename Functor>
bool is_compiled() {
  return stub_of<Functor>.cpu.block != nullptr;
}

template <typename Functor>
BoundKernel bind(const Functor& functor) {
  const OutputMask wanted = wanted_outputs(functor);
  return {stub_of<Functor>, &functor, wanted, std::popcount(wanted)};
}

}  // namespace ext
