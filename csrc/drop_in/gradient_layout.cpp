#include "drop_in/gradient_layout.h"

#include <ATen/ExpandUtils.h>
#include <ATen/core/grad_mode.h>

#include <algorithm>
#include <numeric>

namespace ext::drop_in {
namespace {

bool is_expanded(at::IntArrayRef strides) {
  return std::ranges::count(strides, 0) > 0;
}

// By permutations, which autograd and vmap can follow.
at::Tensor with_strides(const at::Tensor& tensor, at::IntArrayRef strides) {
  at::DimVector order(tensor.dim()), inverse(tensor.dim());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](int64_t dim) { return strides[dim]; });
  for (int64_t i = 0; i < tensor.dim(); ++i) {
    inverse[order[i]] = i;
  }
  return tensor.permute(order).contiguous().permute(inverse);
}

}  // namespace

GradientLayout::GradientLayout(Follows follows, Arguments arguments) : follows_(follows) {
  const at::Tensor& input = follows == Follows::MaskOfLastInput
                                ? arguments.back().toTensor()
                                : std::ranges::find_if(arguments, is_tensor)->toTensor();
  input_sizes_ = input.sizes();
  input_strides_ = input.strides();
}

at::Tensor GradientLayout::conform(const at::Tensor& result, size_t input,
                                   const at::Tensor& grad) const {
  if (!result.defined() || result.dim() < 2 || result.layout() != at::kStrided ||
      result.sizes() != input_sizes_ || is_expanded(input_strides_)) {
    return result;
  }
  const bool follows_input = follows_ == Follows::Input ||
                             (follows_ == Follows::MaskOfLastInput && input == 0) ||
                             (follows_ == Follows::InputIfRecorded && at::GradMode::is_enabled()) ||
                             (follows_ != Follows::DenseGradient && is_expanded(grad.strides()));
  const at::IntArrayRef model = follows_input ? at::IntArrayRef(input_strides_) : grad.strides();
  if (model == result.strides()) {
    return result;
  }
  const auto strides = at::infer_dense_strides(result.sizes(), model);
  return strides == result.strides() ? result : with_strides(result, strides);
}

}  // namespace ext::drop_in
