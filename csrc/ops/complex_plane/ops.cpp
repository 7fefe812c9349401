// abs, angle, sgn and polar are not holomorphic. Their derivatives are real-linear maps of the
// plane, which forward mode applies and backward mode transposes.
#include "ops/complex_plane/kernels.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/complex.h>
#include <ATen/ops/imag.h>
#include <ATen/ops/ones_like.h>
#include <ATen/ops/real.h>

#include "exec/unary.h"

namespace ext::ops::complex_plane {
namespace {

// (grad, z) to grad times the direction in which a real function rises, df/dx + i df/dy.
using Rise = Handle<Tensor, Tensor>;

constinit Rise abs_backward;
constinit Rise angle_backward;
constinit Handle<Tensor, Tensor> polar;
constinit BoxedHandle polar_gradients;

// ATen's formulas are made of operators that are rerouted in turn. Inductor fuses the real calls.
// Where integers are first cast, ATen is quicker.
const Counterpart kAtens{
    .graph = Graph::AtensDerivative, .in_eager_only = true, .takes = [](const Call& call) {
      return call.inputs[0].scalar_type() == call.dtype;
    }};

// How fast that function changes as z moves along x + iy.
Tensor rate_along(const Rise& rise, const Tensor& x, const Tensor& y, const Tensor& z) {
  return at::real(rise(x, z)) + at::imag(rise(y, z));
}

Tensor rate_along(const Rise& rise, const Tensor& direction, const Tensor& z) {
  return z.is_complex() ? rate_along(rise, at::real(direction), at::imag(direction), z)
                        : rise(direction, z);
}

// The same along i times the direction.
Tensor rate_across(const Rise& rise, const Tensor& direction, const Tensor& z) {
  return rate_along(rise, -at::imag(direction), at::real(direction), z);
}

// The derivative of a real function, or that of its backward in the gradient, which is the
// transpose.
Tensor linear_map(const Rise& rise, bool to_real, const Tensor& vector, const Tensor& z) {
  return to_real ? rate_along(rise, vector, z) : rise(vector, z);
}

// weight times the derivative of sgn, which is the Hessian of abs and so its own transpose.
Tensor sgn_derivative(const Tensor& vector, const Tensor& z, const Tensor& weight = {}) {
  if (!z.is_complex()) {
    return angle_backward(vector, z);  // zero
  }
  const Tensor turn = -rate_across(abs_backward, vector, z);
  return angle_backward(weight.defined() ? product_of_gradients(turn, weight) : turn, z);
}

// weight times the Hessian of the angle, which swaps the radial part and the tangential one.
Tensor angle_hessian(const Tensor& vector, const Tensor& z, const Tensor& weight) {
  if (!z.is_complex()) {
    return angle_backward(vector, z);  // zero
  }
  const auto tangential = [&](const Tensor& rate) {
    return angle_backward(product_of_gradients(rate, weight), z);
  };
  return tangential(rate_along(angle_backward, vector, z)) * c10::complex<double>(0, 1) -
         tangential(rate_across(angle_backward, vector, z));
}

// ATen casts only the modulus of a complex number, and only to a real `out`.
Tensor abs_body(const Call& call) {
  const bool is_complex = c10::isComplexType(call.dtype);
  EXT_CHECK(!is_complex || call.overload.form != Form::Inplace, call.name(),
            ": In-place abs is not supported for complex tensors.");
  for (const Tensor& out : call.destinations) {
    EXT_CHECK(out.scalar_type() == call.dtype || (is_complex && !out.is_complex()), call.name(),
              ": Found dtype ", out.scalar_type(), " for out, but expected ", call.dtype);
  }
  return launch_either<Abs, IntegerAbs>(call);
}

template <template <typename> class Functor>
Operator rise_operator(const std::string& function, Rise* handle,
                       Tensor (*hessian)(const Tensor&, const Tensor&, const Tensor&)) {
  const auto body = [](const Call& call) {
    EXT_CHECK(!call.inputs[0].is_complex(), call.name(), ": grad_output must be real");
    return launch<Functor>(call);
  };
  const auto derivative = [=](const Partial& p) {
    const Tensor& z = p.arguments[1].toTensor();
    return p.argument == 0 ? linear_map(*handle, !p.is_tangent, p.vector, z)
                           : hessian(p.vector, z, p.arguments[0].toTensor());
  };
  Operator op = backward_operator({function + "_backward(Tensor grad_output, Tensor self)",
                                   function, body, derivative, handle});
  op.takes_complex = true;
  return op;
}

Operators modulus_and_direction() {
  const auto self = [](const Partial& p) -> const Tensor& { return p.arguments[0].toTensor(); };
  return {{.schema = "abs(Tensor self)",
           .body = abs_body,
           .promotion = Promotion::Common,
           .result = Result::RealPart,
           .takes_complex = true,
           .derivative =
               [=](const Partial& p) {
                 return linear_map(abs_backward, p.is_tangent, p.vector, self(p));
               },
           .has_inplace = true,
           .aten = kAtens},
          {.schema = "angle(Tensor self)",
           .body = launch<Angle>,
           .promotion = Promotion::CommonFloat,
           .result = Result::RealPart,
           .takes_complex = true,
           .derivative =
               [=](const Partial& p) {
                 return linear_map(angle_backward, p.is_tangent, p.vector, self(p));
               },
           .contiguous = Contiguous::IfComplex,
           .aten = kAtens},
          {.schema = "sgn(Tensor self)",
           .body = launch_either<Sgn, IntegerSgn>,
           .promotion = Promotion::Self,
           .takes_complex = true,
           .derivative = [=](const Partial& p) { return sgn_derivative(p.vector, self(p)); },
           .has_inplace = true,
           .aten = kAtens},
          rise_operator<AbsBackward>("abs", &abs_backward, sgn_derivative),
          rise_operator<AngleBackward>("angle", &angle_backward, angle_hessian)};
}

Tensor polar_body(const Call& call) {
  const ScalarType dtype = call.inputs[0].scalar_type();
  EXT_CHECK(call.inputs[1].scalar_type() == dtype, call.name(), ": Expected object of scalar type ",
            dtype, " but got scalar type ", call.inputs[1].scalar_type(), " for angle");
  return dispatch_dtype<Polar>(call, [&]<typename T>() {
    for (const Tensor& out : call.destinations) {
      EXT_CHECK(out.scalar_type() == c10::toComplexType(dtype), call.name(),
                ": Expected object of scalar type ", c10::toComplexType(dtype),
                " but got scalar type ", out.scalar_type(), " for out");
    }
    return run(call, Polar<T>());
  });
}

Outputs polar_gradients_body(const Call& call) {
  EXT_CHECK(!call.inputs[1].is_complex() && !call.inputs[2].is_complex(), call.name(),
            ": abs and angle must be real");
  return launch<PolarGradients>(call, call.wanted);
}

constexpr size_t kAbs = 0, kAngle = 1;

// The gradient in one argument.
Tensor polar_gradient(size_t argument, const Tensor& grad, const Tensor& abs, const Tensor& angle) {
  const std::vector<bool> mask{argument == kAbs, argument == kAngle};
  return polar_gradients.call({grad, abs, angle, mask})[argument];
}

// Its transpose: the tangent of the result, from that of one argument.
Tensor polar_tangent(size_t argument, const Tensor& tangent, const Tensor& abs,
                     const Tensor& angle) {
  const Tensor unit = polar(at::ones_like(angle), angle);
  const Tensor speed = argument == kAbs ? tangent : product_of_gradients(tangent, abs);
  const Tensor x = product_of_gradients(speed, at::real(unit));
  const Tensor y = product_of_gradients(speed, at::imag(unit));
  return argument == kAbs ? at::complex(x, y) : at::complex(-y, x);
}

Tensor polar_derivative(const Partial& p) {
  return (p.is_tangent ? polar_tangent : polar_gradient)(
      p.argument, p.vector, p.arguments[0].toTensor(), p.arguments[1].toTensor());
}

// The outputs are Re(grad e^(-i angle)) and abs Im(grad e^(-i angle)).
Tensor polar_gradients_derivative(const Partial& p) {
  const Tensor& grad = p.arguments[0].toTensor();
  const Tensor &abs = p.arguments[1].toTensor(), &angle = p.arguments[2].toTensor();
  if (p.argument == 0) {
    return (p.is_tangent ? polar_gradient : polar_tangent)(p.output, p.vector, abs, angle);
  }
  if (p.argument - 1 != p.output) {
    return polar_gradient(kAngle, grad, p.vector, angle);
  }
  return p.output == kAbs ? Tensor()
                          : -product_of_gradients(product_of_gradients(p.vector, abs),
                                                  polar_gradient(kAbs, grad, abs, angle));
}

Operators polar_operators() {
  return {{.schema = "polar(Tensor abs, Tensor angle)",
           .body = polar_body,
           .promotion = Promotion::Common,
           .result = Result::Complex,
           .takes_complex = true,
           .derivative = polar_derivative,
           .gradients = &polar_gradients,
           .aten = {.graph = Graph::AtensDerivative},
           .handle = &polar},
          {.schema = "polar_gradients(Tensor grad_output, Tensor abs, Tensor angle, "
                     "bool[2] output_mask)",
           .outputs = {"grad_abs", "grad_angle"},
           .has_output_mask = true,
           .body = polar_gradients_body,
           .promotion = Promotion::Common,
           .result = Result::RealPart,
           .takes_complex = true,
           .derivative = polar_gradients_derivative,
           .derivative_of = "polar",
           .handle = &polar_gradients}};
}

// sqrt'' = -2 sqrt'^3
Tensor sqrt_curvature(const Tensor& grad, const Tensor& z) {
  const auto& times_slope = handles_of<RealSqrt>.backward;
  return times_slope(times_slope(times_slope(grad * -2, z), z), z);
}

}  // namespace

Definitions define() {
  return {stubs_of<Kernels>(), join({unary<RealSqrt, Sqrt>({.name = "sqrt",
                                                            .has_inplace = true,
                                                            .aten = kAtens,
                                                            .complex_curvature = sqrt_curvature}),
                                     modulus_and_direction(), polar_operators()})};
}

}  // namespace ext::ops::complex_plane
