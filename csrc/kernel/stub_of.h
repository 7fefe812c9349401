// The host's way from a functor to its stub.
#pragma once

#include <bit>
#include <vector>

#include "kernel/dispatch_stub.h"
#include "kernel/functor.h"

namespace ext {

template <typename Functor>
inline constinit DispatchStub stub_of{
    .dtype = c10::CppTypeToScalarType<typename Functor::stored_t>::value,
    .element_size = sizeof(typename Functor::stored_t),
    .inputs = Signature<Functor>::inputs,
    .outputs = Signature<Functor>::outputs,
    .cost = Functor::cost};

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
