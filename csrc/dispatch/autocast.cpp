#include <ATen/autocast_mode.h>

#include "dispatch/boxed_call.h"

namespace ext::dispatch {

void autocast_to_float32(const BoxedCall& boxed, c10::DeviceType device) {
  TORCH_CHECK(!(device == at::kCUDA && boxed.overload.op->aten.refuses_cuda_autocast),
              boxed.overload.schema.name(),
              " is unsafe to autocast, since its gradient may not fit float16. Use the form that "
              "takes logits.");
  const c10::impl::ExcludeDispatchKeyGuard guard(
      at::autocast::get_autocast_dispatch_key_from_device_type(device));
  for (c10::IValue& argument : boxed) {
    if (argument.isTensor()) {
      argument = at::autocast::cached_cast(at::kFloat, argument.toTensor(), device);
    }
  }
  boxed.handle.callBoxed(boxed.stack);
}

}  // namespace ext::dispatch
