// A gradient has the strides that ATen's formula would give it, since a program may take a view of
// it. They differ from our kernel's only where the input and the incoming gradient lie differently.
#pragma once

#include "registry/counterpart.h"

namespace ext::drop_in {

class GradientLayout {
 public:
  GradientLayout(Follows follows, Arguments arguments);

  // `result`, the gradient of that input, or a copy of it.
  at::Tensor conform(const at::Tensor& result, size_t input, const at::Tensor& grad) const;

 private:
  Follows follows_;
  at::DimVector input_sizes_;
  at::DimVector input_strides_;
};

}  // namespace ext::drop_in
