#include "ops/clamping/kernels.h"

#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/zeros_like.h>

#include "exec/pointwise.h"
#include "exec/scalars.h"
#include "registry/builders.h"

namespace ext::ops::clamping {
namespace {

using Bound = std::optional<Scalar>;
using TensorBound = std::optional<Tensor>;

constinit Handle<Tensor, Tensor, Bound, Bound> clamp_backward;
constinit Handle<Tensor, Tensor, TensorBound, TensorBound, int64_t> clamp_tensor_backward;
constinit Handle<Tensor, Tensor, Scalar, Scalar> hardtanh_backward;

void check_some_bound(const Call& call, bool has_bound) {
  EXT_CHECK(has_bound, call.name(), ": At least one of 'min' or 'max' must not be None");
}

// The integers that each operand may hold. An operand beyond the dtype can be saturated without
// changing the result, unless it is the result.
struct Span {
  WideInteger least;
  WideInteger most;
};

template <typename T>
Span span_of_dtype() {
  return {Limits<T>::lowest(), Limits<T>::max()};
}

Span span_of(const Scalar& value) {
  return {exact_integer(value), exact_integer(value)};
}

template <typename T>
void check_result_fits(const Call& call, Span x, std::optional<Span> low,
                       std::optional<Span> high) {
  const char* culprit = "self";
  if (low) {
    x = {std::max(x.least, low->least), std::max(x.most, low->most)};
    culprit = low->most > Limits<T>::max() ? "min" : culprit;
  }
  if (high) {
    x = {std::min(x.least, high->least), std::min(x.most, high->most)};
    culprit = high->least < Limits<T>::lowest() ? "max" : culprit;
  }
  EXT_CHECK(fits<T>(x.least) && fits<T>(x.most), call.name(), ": ", culprit,
            " would be stored, but cannot be converted to type ", call.dtype, " without overflow");
}

template <typename T>
T saturate(const Scalar& value) {
  if constexpr (Floating<T>) {
    return round_to<T>(holds_integer(value) && sizeof(T) < 8 ? rounded_to_odd(exact_integer(value))
                                                             : value.toDouble());
  } else {
    const Span dtype = span_of_dtype<T>();
    return static_cast<T>(std::clamp(exact_integer(value), dtype.least, dtype.most));
  }
}

Tensor clamp_scalars(const Call& call, const Tensor&, const Bound& min, const Bound& max) {
  check_some_bound(call, min || max);
  return dispatch_dtype<ClampScalar>(call, [&]<typename T>() {
    if constexpr (Integer<T>) {
      const auto span = [](const Bound& b) {
        return b ? std::optional(span_of(*b)) : std::nullopt;
      };
      check_result_fits<T>(call, span_of_dtype<T>(), span(min), span(max));
    }
    const T low = min ? saturate<T>(*min) : no_lower_bound<T>();
    const T high = max ? saturate<T>(*max) : no_upper_bound<T>();
    const Tensor result = run(call, ClampScalar<T>(low, high));
    return result.defined() && (isnan(low) || isnan(high)) ? result.fill_(NAN) : result;
  });
}

// A 0-d integer operand does not widen the result, so type promotion would wrap it around.
template <typename T>
Call saturate_wide_operands(Call call, bool has_min, bool has_max) {
  c10::SmallVector<Span, 3> spans;
  for (Tensor& input : call.inputs) {
    if (c10::promoteTypes(input.scalar_type(), call.dtype) == call.dtype) {
      spans.push_back(span_of_dtype<T>());
    } else {
      const Scalar value = input.item();
      spans.push_back(span_of(value));
      input = at::scalar_tensor(saturate<T>(value), input.options().dtype(call.dtype));
    }
  }
  check_result_fits<T>(call, spans.front(), has_min ? std::optional(spans[1]) : std::nullopt,
                       has_max ? std::optional(spans.back()) : std::nullopt);
  return call;
}

// So would the cast to a narrower destination. This computes the result aside to see that it fits.
void check_destination_holds(const Call& call) {
  const ScalarType narrow = call.destinations[0].scalar_type();
  if (!narrows_integer(call.dtype, narrow)) {
    return;
  }
  Call aside = call;
  aside.destinations.clear();
  const Tensor result = call.overload.op->body(aside).only();
  EXT_CHECK(result.to(narrow).eq(result).all().item<bool>(), call.name(),
            ": the result cannot be converted to type ", narrow, " without overflow");
}

template <template <typename> class Functor>
Tensor launch_with_tensors(const Call& call, bool has_min, bool has_max) {
  return dispatch_dtype<Functor>(call, [&]<typename T>() {
    if constexpr (Integer<T>) {
      if (!call.destinations.empty() && !call.is_dry_run) {
        check_destination_holds(call);
      }
      return run(saturate_wide_operands<T>(call, has_min, has_max), Functor<T>());
    } else {
      return run(call, Functor<T>());
    }
  });
}

Tensor clamp_min_scalar(const Call& call, const Tensor& self, const Scalar& min) {
  return clamp_scalars(call, self, min, std::nullopt);
}

Tensor clamp_max_scalar(const Call& call, const Tensor& self, const Scalar& max) {
  return clamp_scalars(call, self, std::nullopt, max);
}

Tensor clamp_min_tensor(const Call& call) {
  return launch_with_tensors<ClampMin>(call, true, false);
}

Tensor clamp_max_tensor(const Call& call) {
  return launch_with_tensors<ClampMax>(call, false, true);
}

Tensor clamp_tensors(const Call& call, const Tensor&, const TensorBound& min,
                     const TensorBound& max) {
  const bool has_min = min && min->defined();
  const bool has_max = max && max->defined();
  check_some_bound(call, has_min || has_max);
  if (has_min && has_max) {
    return launch_with_tensors<Clamp>(call, true, true);
  }
  return has_min ? clamp_min_tensor(call) : clamp_max_tensor(call);
}

// On integers, ATen truncates hardtanh's bounds rather than promote.
Tensor hardtanh(const Call& call, const Tensor& self, const Scalar& min, const Scalar& max) {
  const auto bound = [&](const Scalar& value) {
    return self.is_floating_point() || holds_integer(value) ? value : Scalar(value.toLong());
  };
  return clamp_scalars(call, self, bound(min), bound(max));
}

Tensor hardtanh_derivative(const Partial& p) {
  const auto& a = p.arguments;
  return hardtanh_backward(p.vector, a[0].toTensor(), a[1].toScalar(), a[2].toScalar());
}

Tensor clamp_backward_body(const Call& call, const Tensor&, const Tensor&, const Bound& min,
                           const Bound& max) {
  check_some_bound(call, min || max);
  return dispatch_dtype<ClampScalarBackward>(call, [&]<typename T>() {
    const auto rounded = [](const Bound& b) {
      return b ? std::optional<Wide<T>>(saturate<T>(*b)) : std::nullopt;
    };
    return run(call, ClampScalarBackward<T>(rounded(min), rounded(max), kClampSplitsTies));
  });
}

// As in ATen, the bounds are not rounded to a 16-bit dtype.
Tensor hardtanh_backward_body(const Call& call, const Tensor&, const Tensor&, const Scalar& min,
                              const Scalar& max) {
  return dispatch_dtype<ClampScalarBackward>(call, [&]<typename T>() {
    using W = Wide<T>;
    return run(call, ClampScalarBackward<T>(saturate<W>(min), saturate<W>(max), /*strict=*/true));
  });
}

// As in ATen, the second derivative is a tensor of zeros, so that it can be asked for.
Tensor hardtanh_backward_derivative(const Partial& p) {
  return p.argument == 0 ? with_gradient(hardtanh_backward, p) : at::zeros_like(p.vector);
}

Tensor clamp_tensor_backward_body(const Call& call, const Tensor&, const Tensor&,
                                  const c10::IValue& min, const c10::IValue& max,
                                  int64_t argument) {
  check_some_bound(call, is_tensor(min) || is_tensor(max));
  EXT_CHECK(0 <= argument && argument <= 2 && is_tensor(call.arguments[1 + argument]), call.name(),
            ": argument must be 0 for self, or 1 or 2 for a min or max that is given");
  const auto operand = static_cast<Operand>(argument);
  if (is_tensor(min) && is_tensor(max)) {
    return launch<ClampBackward>(call, operand);
  }
  return launch<ClampOneSideBackward>(call, operand, is_tensor(min) ? Operand::Min : Operand::Max);
}

// The positions of min and max in the operator's schema, or 0 for one that it lacks.
template <size_t kMin, size_t kMax>
Tensor clamp_derivative(const Partial& p) {
  const c10::IValue min = kMin ? p.arguments[kMin] : c10::IValue();
  const c10::IValue max = kMax ? p.arguments[kMax] : c10::IValue();
  const Tensor& self = p.arguments[0].toTensor();
  if (!min.isTensor() && !max.isTensor()) {
    return clamp_backward(p.vector, self, min.to<Bound>(), max.to<Bound>());
  }
  const int argument = p.argument == 0 ? 0 : (p.argument == kMin ? 1 : 2);
  return clamp_tensor_backward(p.vector, self, min.to<TensorBound>(), max.to<TensorBound>(),
                               argument);
}

// Linear in the gradient, and piecewise constant in the rest.
Derivative linear_in_gradient(const BoxedHandle& backward) {
  return [&backward](const Partial& p) {
    return p.argument == 0 ? with_gradient(backward, p) : Tensor();
  };
}

Operator with_scalars(std::string schema, Body body, Derivative derivative, const char* node) {
  return {.schema = std::move(schema),
          .body = body,
          .promotion = Promotion::SelfAndScalars,
          .derivative = derivative,
          .has_inplace = true,
          .aten = {node, HigherOrders::Atens, Follows::Input}};
}

Operator with_tensors(std::string schema, Body body, Derivative derivative, const char* node,
                      HigherOrders higher_orders) {
  Operator op = with_scalars(std::move(schema), body, derivative, node);
  op.promotion = Promotion::Common;
  op.out_overload = "Tensor_out";
  op.reads_values = true;  // of integers that could overflow
  op.aten.higher_orders = higher_orders;
  return op;
}

}  // namespace

Definitions define() {
  using enum HigherOrders;
  const Derivative both = clamp_derivative<1, 2>;
  const Derivative lower = clamp_derivative<1, 0>;
  const Derivative upper = clamp_derivative<0, 1>;
  return {
      stubs_of<Kernels>(),
      {
          with_scalars("clamp(Tensor self, Scalar? min=None, Scalar? max=None)",
                       unboxed<clamp_scalars>, both, "ClampBackward1"),
          with_scalars("clamp_min(Tensor self, Scalar min)", unboxed<clamp_min_scalar>, lower,
                       "ClampMinBackward0"),
          with_scalars("clamp_max(Tensor self, Scalar max)", unboxed<clamp_max_scalar>, upper,
                       "ClampMaxBackward0"),
          with_tensors("clamp.Tensor(Tensor self, Tensor? min=None, Tensor? max=None)",
                       unboxed<clamp_tensors>, both, "ClampBackward0", OursOnConstants),
          with_tensors("clamp_min.Tensor(Tensor self, Tensor min)", clamp_min_tensor, lower,
                       "ClampMinBackward1", Atens),
          with_tensors("clamp_max.Tensor(Tensor self, Tensor max)", clamp_max_tensor, upper,
                       "ClampMaxBackward1", Atens),
          backward_operator(
              {"clamp_backward(Tensor grad_output, Tensor self, Scalar? min, Scalar? max)", "clamp",
               unboxed<clamp_backward_body>, linear_in_gradient(clamp_backward), &clamp_backward}),
          backward_operator({"clamp_backward.Tensor(Tensor grad_output, Tensor self, Tensor? min, "
                             "Tensor? max, int argument)",
                             "clamp", unboxed<clamp_tensor_backward_body>,
                             linear_in_gradient(clamp_tensor_backward), &clamp_tensor_backward,
                             "Tensor_grad_input"}),
          {.schema = "hardtanh(Tensor self, Scalar min_val=-1, Scalar max_val=1)",
           .body = unboxed<hardtanh>,
           .promotion = Promotion::Self,
           .derivative = hardtanh_derivative,
           .has_inplace = true,
           .aten = {"HardtanhBackward0", Atens}},
          backward_operator(
              {"hardtanh_backward(Tensor grad_output, Tensor self, Scalar min_val, Scalar max_val)",
               "hardtanh", unboxed<hardtanh_backward_body>, hardtanh_backward_derivative,
               &hardtanh_backward}),
      }};
}

}  // namespace ext::ops::clamping
