#include "ops/bessel/kernels.h"

#include "exec/unary.h"
#include "ops/bessel_real_order/kernels.h"

namespace ext::ops::bessel {
namespace {

constinit Handle<Tensor, Tensor, int64_t> i0_backward;
constinit Handle<Tensor, Tensor, Tensor, int64_t> i0_double_backward;

// Past the kernel's orders, the n-th derivative of I0 is the mean of I_(n - 2 k) over a binomial k.
Tensor high_derivative_of_i0(const Call& call, int order, size_t gradients) {
  const auto mean = [order](c10::ArrayRef<Tensor> x) {
    using bessel_real_order::Bessel;
    const Multivariate<Bessel>::Value<double> iv(
        Bessel(math::BesselKind::I, math::BesselForm::Whole));
    Tensor sum = x[0].new_zeros({});
    double weight = std::ldexp(1, -order);
    for (int k = 0; k <= order; weight *= (order - k) / (k + 1.0), ++k) {
      const Tensor v = x[0].new_full({}, order - 2 * k);
      sum = sum.add(evaluate(iv, {v, x[0]}), weight);
    }
    return sum;
  };
  return with_derivative(call, mean, gradients);
}

Tensor i0_backward_body(const Call& call) {
  const int order = checked_order(call, call.arguments.back().toInt(), 1);
  if (order > math::kMaxI0Order) {
    return high_derivative_of_i0(call, order, /*gradients=*/1);
  }
  return order == 1 ? launch<Unary<I0>::Backward>(call) : launch<I0HigherBackward>(call, order);
}

Tensor i0_double_backward_body(const Call& call) {
  const int order = derivative_order(call);
  return order > math::kMaxI0Order ? high_derivative_of_i0(call, order, /*gradients=*/2)
                                   : launch<I0DoubleBackward>(call, order);
}

template <int kOrder>
Tensor derivative_of_order(const Partial& p) {
  return i0_backward(p.vector, p.arguments[0].toTensor(), kOrder);
}

Tensor i0_backward_derivative(const Partial& p) {
  const Tensor &grad_output = p.arguments[0].toTensor(), &x = p.arguments[1].toTensor();
  const int64_t order = p.arguments[2].toInt();
  return p.argument == 0 ? i0_backward(p.vector, x, order)
                         : i0_double_backward(p.vector, grad_output, x, order + 1);
}

Operators i0_and_i1() {
  return {
      {.schema = "i0(Tensor self)",
       .body = launch<Unary<I0>::Value>,
       .promotion = Promotion::CommonFloat,
       .derivative = derivative_of_order<1>,
       .has_inplace = true,
       .aten = {.node = "I0Backward0", .second_name = "special_modified_bessel_i0"}},
      {.schema = "i1(Tensor self)",
       .body = launch<I1>,
       .promotion = Promotion::CommonFloat,
       .derivative = derivative_of_order<2>,
       .aten = {.node = "SpecialI1Backward0", .second_name = "special_modified_bessel_i1"}},
      backward_operator({"i0_backward(Tensor grad_output, Tensor self, int order=1)", "i0",
                         i0_backward_body, i0_backward_derivative, &i0_backward}),
      double_backward_operator("i0", "", i0_double_backward_body, &i0_double_backward),
  };
}

}  // namespace

Definitions define() {
  return {stubs_of<Kernels>(),
          join({
              unary(Functions()),
              i0_and_i1(),
              unary<I0e>({.name = "i0e", .aten = {"SpecialI0EBackward0"}}),
              unary<I1e>({.name = "i1e", .aten = {"SpecialI1EBackward0"}}),
              unary<K0e>({.name = "scaled_modified_bessel_k0", .input = "x"}),
              unary<K1e>({.name = "scaled_modified_bessel_k1", .input = "x"}),
              unary<SphericalJ0>({.name = "spherical_bessel_j0", .input = "x"}),
              unary<AiryAi>({.name = "airy_ai", .input = "x"}),
          })};
}

}  // namespace ext::ops::bessel
