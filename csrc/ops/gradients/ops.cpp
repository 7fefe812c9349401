#include "ops/gradients/kernels.h"

#include "ops/rows.h"

namespace ext::ops {

Tensor product_of_gradients(const Tensor& a, const c10::IValue& b) {
  return call_operator({"ext::gradient_product", ""}, {a, b});
}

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
    return gradients == 1 ? launch<gradients::Product>(wide)
                          : launch<SecondOrder<gradients::Given>::DoubleBackward>(wide);
  });
}

namespace gradients {

Rows rows() {
  return {{.schema = "gradient_product(Tensor self, Tensor other)",
           .body = launch<Product>,
           .promotion = Promotion::Common,
           .derivative = [](const Partial& p) {
             return product_of_gradients(p.vector, p.arguments[1 - p.argument]);
           }}};
}

Definitions define() {
  return {stubs_of<Kernels>(), rows()};
}

}  // namespace gradients
}  // namespace ext::ops
