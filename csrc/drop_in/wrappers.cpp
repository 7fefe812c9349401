#include "drop_in/wrappers.h"

#include <ATen/FunctionalTensorWrapper.h>
#include <ATen/functorch/BatchedTensorImpl.h>

namespace ext::drop_in {
namespace {

// How at::functorch::TensorWrapper begins. Its header includes one that torch does not ship.
struct GradWrapper : c10::TensorImpl {
  at::Tensor value;
};

}  // namespace

const at::Tensor& unwrapped(const at::Tensor& tensor) {
  using enum c10::DispatchKey;
  const c10::DispatchKeySet keys = tensor.key_set();
  if (keys.has(FuncTorchGradWrapper)) {
    return unwrapped(static_cast<const GradWrapper*>(tensor.unsafeGetTensorImpl())->value);
  }
  if (keys.has(FuncTorchBatched)) {
    return unwrapped(at::functorch::unsafeGetBatchedImpl(tensor)->value());
  }
  if (keys.has(Functionalize)) {
    return unwrapped(at::functionalization::impl::unsafeGetFunctionalWrapper(tensor)->value());
  }
  return tensor;
}

}  // namespace ext::drop_in
