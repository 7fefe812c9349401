#pragma once

#include <ATen/core/Tensor.h>

namespace ext::drop_in {

// The tensor beneath all wrappers of torch.func.
const at::Tensor& unwrapped(const at::Tensor& tensor);

}  // namespace ext::drop_in
