#include <ATen/autocast_mode.h>

#include "dispatch/boxed_call.h"

namespace ext::dispatch {

void autocast(const BoxedCall& boxed, c10::DeviceType device) {
  const Autocast policy = boxed.overload.op->aten.autocast;
  TORCH_CHECK(!(device == at::kCUDA && policy == Autocast::RefusedOnCuda),
              boxed.overload.schema.name(),
              " is unsafe to autocast, since its gradient may not fit float16. Use the form that "
              "takes logits.");
  const c10::impl::ExcludeDispatchKeyGuard guard(
      at::autocast::get_autocast_dispatch_key_from_device_type(device));
  ScalarType dtype = at::kFloat;
  if (policy == Autocast::ToWidest) {
    dtype = at::autocast::get_lower_precision_fp_from_device_type(device);
    for (const c10::IValue& argument : boxed) {
      dtype = at::autocast::prioritize(dtype, argument.toTensor(), device);
    }
  }
  for (c10::IValue& argument : boxed) {
    if (argument.isTensor()) {
      argument = at::autocast::cached_cast(dtype, argument.toTensor(), device);
    }
  }
  boxed.handle.callBoxed(boxed.stack);
}

}  // namespace ext::dispatch
