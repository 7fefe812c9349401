#include "ops/powers/kernels.h"

#include <ATen/TensorOperators.h>

#include "exec/arithmetic.h"
#include "exec/multivariate.h"
#include "exec/unary.h"
#include "ops/complex_plane/kernels.h"

namespace ext::ops::powers {
namespace {

using BinaryBackward = Handle<Tensor, Tensor, Tensor, int64_t>;

constinit Handle<Tensor, Tensor> pow_of_tensors, hypot_of_tensors;
constinit Handle<Tensor, Scalar> pow_to_number;
constinit BinaryBackward pow_backward, hypot_backward, logaddexp2_backward;
constinit Handle<Tensor, Tensor, Scalar, int64_t> to_number_backward;
constinit Handle<Tensor, Scalar, Tensor, int64_t> of_number_backward;

Tensor pow_body(const Call& call) {
  return dispatch_dtype<Pow, IntegerPow, complex_plane::Pow>(call, [&]<typename T>() {
    if constexpr (Integer<T>) {
      return run(call, IntegerPow<T>());
    } else if constexpr (ComplexNumber<T>) {
      return run(call, complex_plane::Pow<T>());
    } else {
      return run(call, Pow<T>());
    }
  });
}

Outputs pow_gradients(const Call& call, OutputMask wanted) {
  return launch_either<PowGradients, complex_plane::PowGradients>(call, wanted);
}

// The conjugates of y (y - 1) x^(y - 2), x^(y - 1) (1 + y log(x)), and x^y log(x)^2.
Tensor pow_curvature(const Tensor& grad, const Tensor& x, const Tensor& y, int64_t order) {
  if (order == 2) {
    const Tensor log = pow_backward(x.new_ones({}), x, y.new_zeros({}), 1);  // but 0 at x = 0
    return pow_backward(
        product_of_gradients(grad, log.masked_fill((x == 0) & (at::real(y) < 0), -INFINITY)), x, y,
        1);
  }
  const Tensor lower = y - 1;
  const Tensor term = pow_backward(product_of_gradients(grad, y.conj()), x, lower, order);
  return order == 0 ? term : term + product_of_gradients(grad, pow_of_tensors(x, lower).conj());
}

// A number is not rounded to the tensor's dtype. But where ATen does round it, an exponent such as
// 0.1 * 30 becomes whole, and so takes a negative base. The same here moves no float by 0.01 ULP.
double exponent_of(const Call& call, const Scalar& exponent) {
  const double y = exponent.toDouble();
  return call.dtype != at::kDouble && abs(y - round(y)) < abs(y) * 0x1p-40 ? round(y) : y;
}

template <std::integral T>
Tensor integer_to_number(Call call, WideInteger exponent) {
  EXT_CHECK(exponent >= 0, call.name(), ": Integers to negative integer powers are not allowed.");
  EXT_CHECK(fits<T>(exponent), call.name(), ": exponent cannot be converted to type ", call.dtype,
            " without overflow");
  if (call.inputs[0].dtype() != call.dtype) {  // from bool
    call.inputs[0] = call.inputs[0].to(call.dtype);
  }
  return exponent == 0 ? run(call, ToZero<T>()) : run(call, IntegerToNumber<T>(exponent));
}

bool is_simple_exponent(const Scalar& exponent) {
  const c10::complex<double> y = exponent.toComplexDouble();
  return y.imag() == 0 && math::SimplePower::exists(y.real());
}

Tensor to_number_body(const Call& call) {
  const Scalar exponent = call.arguments[1].toScalar();
  return dispatch_dtype<ToNumber, IntegerToNumber, complex_plane::Pow>(call, [&]<typename T>() {
    if constexpr (std::integral<T>) {
      return integer_to_number<T>(call, exact_integer(exponent));
    } else if constexpr (ComplexNumber<T>) {
      return is_simple_exponent(exponent)
                 ? run(call, complex_plane::SimplePow<T>(exponent.toDouble()))
                 : run(with_number_operands<T>(call), complex_plane::Pow<T>());
    } else {
      const double y = exponent_of(call, exponent);
      if (y == 0) {
        return run(call, ToZero<T>());
      }
      return math::SimplePower::exists(y) ? run(call, ToSimpleNumber<T>(y))
                                          : run(call, ToNumber<T>(y));
    }
  });
}

Tensor to_number_backward_body(const Call& call) {
  const double y = exponent_of(call, call.arguments[2].toScalar());
  const int order = checked_order(call, call.arguments[3].toInt(), 1, Limits<int>::max());
  double factor = 1;
  for (int i = 0; i < order && factor != 0 && std::isfinite(factor); ++i) {
    factor *= y - i;
  }
  if (factor == 0) {
    return launch<ToSimpleNumberBackward>(call, 0, 0);
  }
  // A factor below 1 may bring a power back from overflow, but not a square root or its inverse.
  const bool is_simple = is_integer(2 * y) && math::SimplePower::exists(y - order);
  return is_simple ? launch<ToSimpleNumberBackward>(call, factor, y - order)
                   : launch<ToNumberBackward>(call, factor, y, order);
}

Tensor of_number_body(const Call& call) {
  return dispatch_dtype<OfNumber, IntegerPow, complex_plane::Pow>(call, [&]<typename T>() {
    if constexpr (ComplexNumber<T>) {
      return run(with_number_operands<T>(call), complex_plane::Pow<T>());
    } else if constexpr (Integer<T>) {
      Call on_tensors = with_number_operands<T>(call);
      on_tensors.inputs[0] = on_tensors.inputs[0].expand_as(on_tensors.inputs[1]);
      return run(on_tensors, IntegerPow<T>());
    } else {
      return run(call, OfNumber<T>(call.arguments[0].toScalar().toDouble()));
    }
  });
}

Tensor of_number_backward_body(const Call& call) {
  return launch<OfNumberBackward>(call, call.arguments[1].toScalar().toDouble(),
                                  checked_order(call, call.arguments[3].toInt(), 1));
}

// The derivative of a power of one tensor, and that of `backward`, which ends with the order.
Derivative first_order(const BoxedHandle& backward) {
  return [&backward](const Partial& p) {
    const c10::IValue &z = p.arguments[0], &y = p.arguments[1];
    if (y.isScalar() && is_complex(z) && is_simple_exponent(y.toScalar())) {
      const double factor = y.toScalar().toDouble();
      const Tensor lower = pow_to_number(z.toTensor().conj(), factor == 0 ? 0 : factor - 1);
      return product_of_gradients(p.vector.mul(factor), lower);
    }
    if (p.vector.is_complex() || std::ranges::any_of(p.arguments, is_complex)) {
      const auto [base, exponent] = operands_of(p.arguments);
      return pow_backward(p.vector, base, exponent, p.argument);
    }
    return backward.call({p.vector, p.arguments[0], p.arguments[1], 1}).only();
  };
}

Derivative next_order(const BoxedHandle& backward) {
  return [&backward](const Partial& p) {
    if (p.argument == 0) {
      return with_gradient(backward, p);
    }
    const Tensor grad = product_of_gradients(p.vector, p.arguments[0].toTensor());
    return backward.call({grad, p.arguments[1], p.arguments[2], p.arguments[3].toInt() + 1}).only();
  };
}

// A compiler turns a whole power into products, which fuse, and a half power into a square root.
// ATen does that itself with the simplest powers of a complex number. Its x^-2 and x^-0.5 are
// quicker than ours, which correct their second rounding.
bool takes_power_to_number(const Call& call) {
  const c10::IValue& exponent = call.arguments[1];
  if (c10::isComplexType(call.dtype)) {
    return !is_simple_exponent(exponent.toScalar());
  }
  const double y = exponent.toScalar().toDouble();
  const bool is_expanded = abs(y) == 0.5 || (is_integer(y) && abs(y) < 32);
  return call.is_dry_run ? c10::isFloatingType(call.dtype) && !is_expanded : y != -2 && y != -0.5;
}

// Otherwise ATen's formula computes no power: it has saved the result.
bool base_requires_grad(Arguments arguments) {
  return arguments[0].toTensor().requires_grad();
}

Operators pow_on_tensors() {
  const Counterpart aten{.node = "PowBackward1",
                         .higher_orders = HigherOrders::Atens,
                         .follows = Follows::MaskOfLastInput,
                         .takes = unless_compiling_integers,
                         .takes_derivative = base_requires_grad};
  Operators operators = binary(
      {.name = "pow",
       .inputs = {"self", "exponent"},
       .promotion = Promotion::Common,
       .overloads = {{"Tensor_Tensor", "Tensor_Tensor_out", /*has_inplace=*/true, aten,
                      /*inplace=*/"Tensor"}},
       .handle = &pow_of_tensors,
       .backward = &pow_backward},
      {pow_body,
       [](const Call& call) { return pow_gradients(call, is_first_argument(call) ? 1u : 2u); },
       [](const Call& call) { return pow_gradients(call, call.wanted); }},
      pow_curvature);
  std::ranges::transform(operators, operators.begin(), holomorphic);
  return operators;
}

// ATen's formulas for these are a power, which is rerouted, or the saved result.
Operators pow_on_numbers() {
  return {
      holomorphic({.schema = "pow.Tensor_Scalar(Tensor self, Scalar exponent)",
                   .body = to_number_body,
                   .promotion = Promotion::CommonAndScalars,
                   .derivative = first_order(to_number_backward),
                   .has_inplace = true,
                   .inplace_overload = "Scalar",
                   .out_overload = "Tensor_Scalar_out",
                   .aten = {.graph = Graph::AtensDerivative, .takes = takes_power_to_number},
                   .handle = &pow_to_number}),
      holomorphic({.schema = "pow.Scalar(Scalar self, Tensor exponent)",
                   .body = of_number_body,
                   .promotion = Promotion::CommonAndScalars,
                   .derivative = first_order(of_number_backward),
                   .out_overload = "Scalar_out",
                   .contiguous = Contiguous::Always,
                   .aten = {.graph = Graph::AtensDerivative, .takes = unless_compiling_integers}}),
      backward_operator({"pow_backward.Tensor_Scalar(Tensor grad_output, Tensor self, Scalar "
                         "exponent, int order)",
                         "pow", to_number_backward_body, next_order(to_number_backward),
                         &to_number_backward, "Tensor_Scalar_grad_input"}),
      backward_operator(
          {"pow_backward.Scalar(Tensor grad_output, Scalar self, Tensor exponent, int order)",
           "pow", of_number_backward_body, next_order(of_number_backward), &of_number_backward,
           "Scalar_grad_input"}),
  };
}

// With the direction (c, s): s^2, -c s and c^2, over the length.
Tensor hypot_curvature(const Tensor& grad, const Tensor& x, const Tensor& y, int64_t order) {
  const Tensor scaled = product_of_gradients(grad, pow_to_number(hypot_of_tensors(x, y), -1));
  return hypot_backward(hypot_backward(order == 1 ? -scaled : scaled, x, y, order < 2), x, y,
                        order < 1);
}

// ATen's node saves each operand only for its own gradient.
bool both_require_grad(Arguments arguments) {
  return arguments[0].toTensor().requires_grad() && arguments[1].toTensor().requires_grad();
}

// log(2) times both slopes, and negative if mixed.
Tensor logaddexp2_curvature(const Tensor& grad, const Tensor& a, const Tensor& b, int64_t order) {
  const Tensor scaled = grad * (order == 1 ? -std::numbers::ln2 : std::numbers::ln2);
  return logaddexp2_backward(logaddexp2_backward(scaled, a, b, 0), a, b, 1);
}

}  // namespace

Definitions define() {
  // ATen's derivatives of the logarithms are finite outside the domain, where ours are NaN.
  const Counterpart kept{.graph = Graph::AtensDerivative, .in_eager_only = true};
  return {stubs_of<Kernels>(),
          join({
              pow_on_tensors(),
              pow_on_numbers(),
              binary<Hypot>({.name = "hypot",
                             .promotion = Promotion::Common,
                             .overloads = {{.has_inplace = true,
                                            .aten = {.node = "HypotBackward0",
                                                     .higher_orders = HigherOrders::Atens,
                                                     .takes_derivative = both_require_grad}}},
                             .handle = &hypot_of_tensors,
                             .backward = &hypot_backward},
                            hypot_curvature),
              binary<LogAddExp2>(
                  {.name = "logaddexp2",
                   .promotion = Promotion::Common,
                   .overloads = {{.aten = {"Logaddexp2Backward0", HigherOrders::OursOnCopies,
                                           Follows::DenseGradient}}},
                   .backward = &logaddexp2_backward},
                  logaddexp2_curvature),
              unary<Log2>({.name = "log2", .has_inplace = true, .aten = kept}),
              unary<Log10>({.name = "log10", .has_inplace = true, .aten = kept}),
          })};
}

}  // namespace ext::ops::powers
