#include "exec/derivatives.h"

namespace ext::ops {

Tensor with_derivative(const Call& call,
                       c10::function_ref<Tensor(c10::ArrayRef<Tensor>)> derivative,
                       size_t gradients) {
  return computed_in(at::kDouble, call, [&](Call wide) {
    for (Tensor& input : wide.inputs) {  // a call in double may have narrower ones
      input = input.to(at::kDouble);
    }
    const Tensor computed = derivative(at::TensorList(wide.inputs).slice(gradients));
    wide.inputs.resize(gradients);
    wide.inputs.push_back(computed);
    return gradients == 1 ? launch<GradientProduct>(wide)
                          : launch<SecondOrder<GivenCurvature>::DoubleBackward>(wide);
  });
}

int checked_order(const Call& call, int64_t order, int lowest, int highest) {
  EXT_CHECK_SUPPORTED(lowest <= order && order <= highest, call.name(), ": order must be from ",
                      lowest, " to ", highest, ", not ", order);
  return order;
}

}  // namespace ext::ops
