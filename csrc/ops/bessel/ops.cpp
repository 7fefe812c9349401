#include "ops/bessel/kernels.h"

#include "ops/rows.h"

namespace ext::ops::bessel {
namespace {

// Past the kernel's orders, the n-th derivative of I0 is the mean of I_(n - 2 k) over a binomial k.
Tensor high_derivative_of_i0(const Call& call, int order, size_t gradients) {
  const auto mean = [order](c10::ArrayRef<Tensor> x) {
    Tensor sum = x[0].new_zeros({});
    double weight = std::ldexp(1, -order);
    for (int k = 0; k <= order; weight *= (order - k) / (k + 1.0), ++k) {
      const Tensor v = x[0].new_full({}, order - 2 * k);
      sum = sum.add(call_operator({"ext::iv", ""}, {v, x[0]}), weight);
    }
    return sum;
  };
  return with_derivative(call, mean, gradients);
}

Tensor i0_backward(const Call& call, const Tensor&, const Tensor&, int64_t order) {
  EXT_CHECK_SUPPORTED(1 <= order && order <= kMaxDerivativeOrder, call.name(),
                      ": order must be from 1 to ", kMaxDerivativeOrder, ", not ", order);
  if (order > math::kMaxI0Order) {
    return high_derivative_of_i0(call, order, /*gradients=*/1);
  }
  return order == 1 ? launch<Unary<I0>::Backward>(call) : launch<I0HigherBackward>(call, order);
}

Tensor i0_double_backward(const Call& call) {
  const int order = derivative_order(call);
  return order > math::kMaxI0Order ? high_derivative_of_i0(call, order, /*gradients=*/2)
                                   : launch<I0DoubleBackward>(call, order);
}

template <int kOrder>
Tensor derivative_of_order(const Partial& p) {
  return call_operator({"ext::i0_backward", ""}, {p.vector, p.arguments[0], kOrder});
}

Tensor i0_backward_derivative(const Partial& p) {
  return p.argument == 0 ? with_gradient({"ext::i0_backward", ""}, p)
                         : double_backward("i0", p, p.arguments[2].toInt() + 1, {});
}

Rows i0_and_i1() {
  return {
      {.schema = "i0(Tensor self)",
       .body = launch<Unary<I0>::Value>,
       .promotion = Promotion::CommonFloat,
       .derivative = derivative_of_order<1>,
       .has_inplace = true},
      {.schema = "i1(Tensor self)",
       .body = launch<I1>,
       .promotion = Promotion::CommonFloat,
       .derivative = derivative_of_order<2>},
      backward_row("i0_backward(Tensor grad_output, Tensor self, int order=1)", typed<i0_backward>,
                   i0_backward_derivative),
      double_backward_row("i0", "", i0_double_backward),
  };
}

}  // namespace

Rows rows() {
  return join({
      i0_and_i1(),
      unary<I0e>({"i0e"}),
      unary<I1e>({"i1e"}),
      unary<K0>({"modified_bessel_k0"}),
      unary<K1>({"modified_bessel_k1"}),
      unary<K0e>({.name = "scaled_modified_bessel_k0", .input = "x"}),
      unary<K1e>({.name = "scaled_modified_bessel_k1", .input = "x"}),
      unary<J0>({"bessel_j0"}),
      unary<J1>({"bessel_j1"}),
      unary<Y0>({"bessel_y0"}),
      unary<Y1>({"bessel_y1"}),
      unary<SphericalJ0>({.name = "spherical_bessel_j0", .input = "x"}),
      unary<AiryAi>({.name = "airy_ai", .input = "x"}),
  });
}

Definitions define() {
  return {stubs_of<Kernels>(), rows()};
}

}  // namespace ext::ops::bessel
