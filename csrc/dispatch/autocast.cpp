#include <ATen/autocast_mode.h>

#include "dispatch/keys.h"

namespace ext::keys {

void autocast_to_float32(const Invocation& call, c10::DeviceType device) {
  const c10::impl::ExcludeDispatchKeyGuard guard(
      at::autocast::get_autocast_dispatch_key_from_device_type(device));
  for (c10::IValue& argument : call) {
    if (argument.isTensor()) {
      argument = at::autocast::cached_cast(at::kFloat, argument.toTensor(), device);
    }
  }
  call.handle.callBoxed(call.stack);
}

}  // namespace ext::keys
