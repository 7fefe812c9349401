// Backward, forward mode and higher orders, all from the one `derivative` of an operator.
#pragma once

#include <c10/util/FunctionRef.h>

#include "dispatch/backward.h"
#include "dispatch/boxed_call.h"

namespace ext::dispatch {

// The level of forward mode. PyTorch has only this one; torch.func nests by other means.
constexpr uint64_t kLevel = 0;

inline bool has_tangent(const c10::IValue& value) {
  return is_tensor(value) && value.toTensor()._fw_grad(kLevel).defined();
}

// Whether the call gets a node.
bool is_recorded(const BoxedCall& boxed);

// Whether it gets a node or has a tangent to carry.
inline bool is_differentiated(const BoxedCall& boxed) {
  return is_recorded(boxed) || std::ranges::any_of(boxed, has_tangent);
}

void run_below_autograd(const BoxedCall& boxed);

// Runs a functional or in-place call, records it if need be in the node that `make_node` makes
// from the functional form's arguments, and gives the result its tangent. `make_node` may replace
// those that the node is to save.
void differentiate(const BoxedCall& boxed, c10::function_ref<Recording(ArgumentList&)> make_node);

}  // namespace ext::dispatch
