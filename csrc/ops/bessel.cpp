#include "ops/bessel.h"

#include "ops/curvature.h"
#include "ops/rows.h"

namespace ext::ops::bessel {
namespace {

Tensor i0_backward(const Call& call, const Tensor&, const Tensor&, int64_t order) {
  TORCH_CHECK_NOT_IMPLEMENTED(1 <= order && order <= math::kMaxI0Order, call.name(),
                              ": order must be from 1 to ", math::kMaxI0Order, ", not ", order);
  return order == 1 ? launch<Unary<I0>::Backward>(call) : launch<I0HigherBackward>(call, order);
}

// I0' = I1, so the derivatives of both are derivatives of I0.
template <int kOrder>
Tensor derivative_of_order(const Partial& p) {
  return call_operator({"ext::i0_backward", ""}, {p.vector, p.arguments[0], kOrder});
}

Tensor i0_backward_derivative(const Partial& p) {
  const bool in_grad = p.argument == 0;
  return call_operator({"ext::i0_backward", ""},
                       {in_grad ? p.vector : p.vector.mul(p.arguments[0].toTensor()),
                        p.arguments[1], p.arguments[2].toInt() + !in_grad});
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
  };
}

// The exponentially scaled functions' curvatures cancel for large x. From here on they come from
// the asymptotic series, sum a_k (sign / x)^k / sqrt(x) (DLMF 10.40), differentiated term by term.
constexpr double kAsymptoticFrom = 50;

template <int kOrder, int kSign>
Tensor asymptotic_curvature(const Tensor& x) {
  constexpr double kPi = std::numbers::pi;
  std::array<double, 14> coefficients;
  double a = kSign > 0 ? std::sqrt(kPi / 2) : 1 / std::sqrt(2 * kPi);
  for (int k = 0; k < std::ssize(coefficients); ++k) {
    coefficients[k] = a * (k + 0.5) * (k + 1.5);
    a *= kSign * (4.0 * kOrder - (2 * k + 1) * (2 * k + 1)) / (8 * (k + 1));
  }
  const Tensor t = x.reciprocal();
  return series(t, coefficients) * t.sqrt() * t * t;
}

template <int kOrder, int kSign>
Tensor scaled_curvature(const Tensor& x, Formula moderate) {
  return piecewise(x, x > kAsymptoticFrom, 100, asymptotic_curvature<kOrder, kSign>, 1, moderate);
}

// i0e' is zero at its kink, so this takes the limit from the right there.
Tensor i0e_curvature(const Tensor& x, Arguments) {
  return scaled_curvature<0, -1>(x.abs(), [](const Tensor& x) {
    return slope_of("i1e", x) + value_of("i0e", x) - value_of("i1e", x);
  });
}

Tensor i1e_curvature(const Tensor& x, Arguments) {
  return x.sign() * scaled_curvature<1, -1>(x.abs(), [](const Tensor& x) {
           return piecewise(
               x, x < 1e-3, 0,
               [](const Tensor& x) { return series(x, {-1, 15.0 / 8, -7.0 / 4, 35.0 / 32}); }, 1,
               [](const Tensor& x) {
                 const Tensor slope = slope_of("i1e", x);
                 return slope_of("i0e", x) - slope - (slope - value_of("i1e", x) / x) / x;
               });
         });
}

Tensor k0_curvature(const Tensor& x, Arguments) {
  return -slope_of("modified_bessel_k1", x);
}

// Bessel's equation of order 1, modified for kSign = 1: f'' = (kSign + 1 / x^2) f - f' / x.
template <int kSign>
Tensor order_one_curvature(const std::string& name, const Tensor& x) {
  const Tensor value = value_of(name, x);
  return kSign * value + (value / x - slope_of(name, x)) / x;
}

Tensor k1_curvature(const Tensor& x, Arguments) {
  return order_one_curvature<1>("modified_bessel_k1", x);
}

Tensor k0e_curvature(const Tensor& x, Arguments) {
  return scaled_curvature<0, 1>(x, [](const Tensor& x) {
    return 2 * slope_of("scaled_modified_bessel_k0", x) +
           value_of("scaled_modified_bessel_k1", x) / x;
  });
}

Tensor k1e_curvature(const Tensor& x, Arguments) {
  return scaled_curvature<1, 1>(x, [](const Tensor& x) {
    const Tensor slope = slope_of("scaled_modified_bessel_k1", x);
    return 2 * slope +
           (value_of("scaled_modified_bessel_k1", x) * (1 + x.reciprocal()) - slope) / x;
  });
}

Tensor j0_curvature(const Tensor& x, Arguments) {
  return -slope_of("bessel_j1", x);
}

Tensor j1_curvature(const Tensor& x, Arguments) {
  return piecewise(
      x, x.abs() < 0.05, 0,
      [](const Tensor& x) {
        return x * series(x * x, {-3.0 / 8, 5.0 / 96, -7.0 / 3072, 1.0 / 20480});
      },
      1, [](const Tensor& x) { return order_one_curvature<-1>("bessel_j1", x); });
}

Tensor y0_curvature(const Tensor& x, Arguments) {
  return -slope_of("bessel_y1", x);
}

Tensor y1_curvature(const Tensor& x, Arguments) {
  return piecewise(
      x, (x >= 0) & (x < 1e-100), 1,
      [](const Tensor& x) { return -2 * math::kTwoOverPi / x.abs().pow(3); }, 1,
      [](const Tensor& x) { return order_one_curvature<-1>("bessel_y1", x); });
}

Tensor spherical_j0_curvature(const Tensor& x, Arguments) {
  return sine_ratio_curvature("spherical_bessel_j0", x, 1);
}

Tensor airy_curvature(const Tensor& x, Arguments) {
  return x.clamp_max(1e100) * value_of("airy_ai", x);
}

}  // namespace

Rows rows() {
  install_kernels<Kernels>();
  return join({
      i0_and_i1(),
      unary<I0e>({"i0e", i0e_curvature}),
      unary<I1e>({"i1e", i1e_curvature}),
      unary<K0>({"modified_bessel_k0", k0_curvature}),
      unary<K1>({"modified_bessel_k1", k1_curvature}),
      unary<K0e>({.name = "scaled_modified_bessel_k0", .curvature = k0e_curvature, .input = "x"}),
      unary<K1e>({.name = "scaled_modified_bessel_k1", .curvature = k1e_curvature, .input = "x"}),
      unary<J0>({"bessel_j0", j0_curvature}),
      unary<J1>({"bessel_j1", j1_curvature}),
      unary<Y0>({"bessel_y0", y0_curvature}),
      unary<Y1>({"bessel_y1", y1_curvature}),
      unary<SphericalJ0>(
          {.name = "spherical_bessel_j0", .curvature = spherical_j0_curvature, .input = "x"}),
      unary<AiryAi>({.name = "airy_ai", .curvature = airy_curvature, .input = "x"}),
  });
}

}  // namespace ext::ops::bessel
