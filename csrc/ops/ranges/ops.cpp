#include "ops/ranges/kernels.h"

#include <ATen/ExpandUtils.h>
#include <ATen/ops/empty.h>

#include "exec/factory.h"
#include "exec/pointwise.h"
#include "exec/scalars.h"
#include "registry/builders.h"

namespace ext::ops::ranges {
namespace {

// (start, end, steps, parameters..., endpoint, dtype, layout, device, pin_memory)
template <typename... Parameters>
using BatchedRange =
    Handle<Tensor, Tensor, int64_t, Parameters..., bool, std::optional<ScalarType>,
           std::optional<at::Layout>, std::optional<at::Device>, std::optional<bool>>;

constinit BatchedRange<> batched_linspace;
constinit BatchedRange<double> batched_logspace;
constinit Handle<Tensor, double> power_of_base;

// ceil((end - start) / step): exact for integers, otherwise in double.
int64_t arange_length(const Call& call, const Scalar& start, const Scalar& end,
                      const Scalar& step) {
  const double from = start.toDouble();
  const double to = end.toDouble();
  const double by = step.toDouble();
  EXT_CHECK(by > 0 || by < 0, call.name(), ": step must be nonzero");
  EXT_CHECK(std::isfinite(from) && std::isfinite(to), call.name(), ": unsupported range: ", from,
            " -> ", to, "; start and end must be finite");

  const auto checked = [&](auto span, auto length) {
    EXT_CHECK(span == 0 || (span > 0) == (by > 0), call.name(),
              ": upper bound and lower bound inconsistent with step sign");
    EXT_CHECK(length < static_cast<decltype(length)>(Limits<int64_t>::max()), call.name(),
              ": invalid size, possible overflow? There are too many steps from start to end");
    return static_cast<int64_t>(length);
  };
  if (holds_integer(start) && holds_integer(end) && holds_integer(step)) {
    const WideInteger span = exact_integer(end) - exact_integer(start);
    const WideInteger stride = exact_integer(step);
    return checked(span, span / stride + (span % stride != 0));
  }
  const double span = to - from;
  return checked(span, std::ceil(std::isinf(span) ? (to / 2 - from / 2) / by * 2 : span / by));
}

math::MixedNumber mixed_number(const Scalar& value) {
  if (holds_integer(value)) {
    return {static_cast<uint64_t>(exact_integer(value)), 0};
  }
  double whole = 0;
  const double fraction = std::modf(value.toDouble(), &whole);
  // A larger step or start leaves at most one term, or none that fits.
  return {static_cast<uint64_t>(static_cast<WideInteger>(std::clamp(whole, -0x1p64, 0x1p64))),
          fraction};
}

template <Integer T>
Tensor integer_arange(const Call& call, const Scalar& start, const Scalar& step, int64_t length) {
  const math::MixedNumber from = mixed_number(start);
  const math::MixedNumber by = mixed_number(step);
  if (length > 0) {
    for (const int64_t i : {int64_t{0}, length - 1}) {
      // The exact term is known modulo 2^64; the estimate tells whether it has wrapped.
      const int64_t term = math::truncated_term(from, by, i);
      const double estimate = fma(static_cast<double>(i), step.toDouble(), start.toDouble());
      EXT_CHECK(fits<T>(term) && abs(static_cast<double>(term) - estimate) < 0x1p62, call.name(),
                ": the range from start to end holds ", estimate,
                ", which cannot be converted to type ", call.dtype, " without overflow");
    }
  }
  return from.fraction == 0 && by.fraction == 0
             ? run(call, length, IntegerArange<T>(from.whole, by.whole))
             : run(call, length, TruncatedArange<T>(from, by));
}

Tensor arange(const Call& call, const Scalar& start, const Scalar& end, const Scalar& step) {
  const int64_t length = arange_length(call, start, end, step);
  return dispatch_dtype<Arange, IntegerArange>(call, [&]<typename T>() {
    if constexpr (Integer<T>) {
      return integer_arange<T>(call, start, step, length);
    } else {
      return run(call, length, Arange<T>(start.toDouble(), step.toDouble()));
    }
  });
}

Tensor arange_by_one(const Call& call, const Scalar& start, const Scalar& end) {
  return arange(call, start, end, 1);
}

Tensor arange_from_zero(const Call& call, const Scalar& end) {
  return arange(call, 0, end, 1);
}

// ATen counts the terms of an int64 range from truncated arguments. From 2^52 on, where a double
// holds no fraction, its count may overflow.
bool has_atens_length(const Call& call) {
  return std::ranges::all_of(call.arguments, [&](const c10::IValue& a) {
    const bool is_scalar = a.isDouble() || a.isInt() || a.isBool();
    return !is_scalar ||
           (a.isDouble() ? call.dtype != at::kLong : std::abs(a.toScalar().toDouble()) < 0x1p52);
  });
}

Scalar scalar_end(const Call& call, const char* name, const c10::IValue& argument) {
  if (!argument.isTensor()) {
    return argument.toScalar();
  }
  EXT_CHECK(argument.toTensor().dim() == 0, call.name(), ": ", call.overload.unqualified_name(),
            " only supports 0-dimensional start and end tensors, but got ", name, " with ",
            argument.toTensor().dim(), " dimension(s)");
  return argument.toTensor().item();
}

// One end of a linspace, as the functor for T takes it. Integer dtypes truncate it, as in ATen.
template <typename T>
auto checked_end(const Call& call, const char* name, const Scalar& value) {
  const auto number = value.toComplexDouble();
  const auto check_fits = [&](bool fits) {
    EXT_CHECK(fits, call.name(), ": ", name, " cannot be converted to type ", call.dtype,
              " without overflow");
  };

  if constexpr (Integer<T>) {
    check_fits(abs(number.real()) < 0x1p65);
    const auto whole =
        holds_integer(value) ? exact_integer(value) : static_cast<WideInteger>(number.real());
    check_fits(fits<T>(whole));
    return static_cast<int64_t>(whole);
  } else {
    using Part = typename c10::scalar_value_type<T>::type;
    for (const double part : {number.real(), number.imag()}) {
      check_fits(std::isinf(part) || !std::isinf(static_cast<double>(round_to<Part>(part))));
    }
    if constexpr (ComplexNumber<T>) {
      return number;
    } else {
      return number.real();
    }
  }
}

// Without its endpoint, a range is the one of a step more, less its last term.
struct Steps {
  int64_t count;
  bool endpoint = true;

  int64_t with_end() const {
    return endpoint ? count : std::min(count, Limits<int64_t>::max() - 1) + 1;
  }
};

template <typename T>
Linspace<T> make_linspace(const Call& call, const Scalar& start, const Scalar& end, Steps steps) {
  const auto first = checked_end<T>(call, "start", start);
  if constexpr (Integer<T>) {
    if (!steps.endpoint) {  // the end need not fit, since it is not stored
      const Linspace<T> range(first, checked_end<int64_t>(call, "end", end), steps.with_end());
      checked_end<T>(call, "end", range.spacing(std::max<int64_t>(steps.count - 1, 0)));
      return range;
    }
  }
  return {first, checked_end<T>(call, "end", end), steps.with_end()};
}

template <typename T>
Logspace<T> make_logspace(const Call& call, const Scalar& start, const Scalar& end, Steps steps,
                          const math::Power& power) {
  // As in ATen, an integer dtype truncates the ends.
  const auto exponent = [](const Scalar& value) {
    return Integer<T> ? std::trunc(value.toDouble()) : value.toDouble();
  };
  const Logspace<T> range(exponent(start), exponent(end), steps.with_end(), power);
  if constexpr (Integer<T>) {
    // With a negative base, the largest terms of both signs, and any NaN, are next to the ends.
    for (const int64_t i : {int64_t{0}, int64_t{1}, steps.count - 2, steps.count - 1}) {
      const double term =
          i < 0 || i >= steps.count ? 0 : power(range.exponents(static_cast<double>(i)));
      EXT_CHECK(abs(term) < 0x1p64 && fits<T>(static_cast<WideInteger>(term)), call.name(),
                ": the range holds ", term, ", which cannot be converted to type ", call.dtype,
                " without overflow");
    }
  }
  return range;
}

void check_steps(const Call& call, int64_t steps) {
  EXT_CHECK(steps >= 0, call.name(), ": number of steps must be non-negative");
}

Tensor linspace(const Call& call, const c10::IValue& start, const c10::IValue& end, int64_t steps) {
  check_steps(call, steps);
  const Scalar first = scalar_end(call, "start", start);
  const Scalar last = scalar_end(call, "end", end);
  return dispatch_dtype<Linspace>(call, [&]<typename T>() {
    return run(call, steps, make_linspace<T>(call, first, last, {steps}));
  });
}

// The elements of a tensor broadcast to `shape`, in logical order.
std::vector<Scalar> scalars_of(const Tensor& tensor, at::IntArrayRef shape) {
  std::vector<Scalar> scalars;
  const auto collect = [&]<typename Widest>() {
    const Tensor flat =
        tensor.to(at::kCPU, c10::CppTypeToScalarType<Widest>::value).expand(shape).contiguous();
    scalars.assign(flat.const_data_ptr<Widest>(), flat.const_data_ptr<Widest>() + flat.numel());
  };
  if (tensor.is_complex()) {
    collect.operator()<c10::complex<double>>();
  } else if (tensor.is_floating_point()) {
    collect.operator()<double>();
  } else {
    collect.operator()<int64_t>();
  }
  return scalars;
}

// A [steps, *batch] tensor, of the range that `make` builds from each pair of ends.
template <typename Make>
Tensor run_columns(const Call& call, const Tensor& start, const Tensor& end, int64_t steps,
                   Make make) {
  check_steps(call, steps);
  auto shape = at::infer_size(start.sizes(), end.sizes());
  const auto starts = scalars_of(start, shape);
  const auto ends = scalars_of(end, shape);
  shape.insert(shape.begin(), steps);
  const int64_t count = std::ssize(starts);
  if (count == 1) {
    return run(call, shape, make(starts[0], ends[0]));
  }
  using Range = decltype(make(starts[0], ends[0]));
  const Tensor table = at::empty({count * int64_t{sizeof(Range)}}, at::kByte);
  for (int64_t i = 0; i < count; ++i) {
    std::construct_at(static_cast<Range*>(table.mutable_data_ptr()) + i, make(starts[i], ends[i]));
  }
  const Tensor on_device = table.to(call.device);
  return run(call, shape,
             Columns<Range>(static_cast<const Range*>(on_device.const_data_ptr()), count));
}

Tensor batched_linspace_body(const Call& call, const Tensor& start, const Tensor& end,
                             int64_t steps, bool endpoint) {
  return dispatch_dtype<Linspace>(call, [&]<typename T>() {
    return run_columns(call, start, end, steps, [&](const Scalar& first, const Scalar& last) {
      return make_linspace<T>(call, first, last, {steps, endpoint});
    });
  });
}

Tensor logspace(const Call& call, const c10::IValue& start, const c10::IValue& end, int64_t steps,
                double base) {
  check_steps(call, steps);
  const Scalar first = scalar_end(call, "start", start);
  const Scalar last = scalar_end(call, "end", end);
  return dispatch_dtype<Logspace>(call, [&]<typename T>() {
    return run(call, steps, make_logspace<T>(call, first, last, {steps}, math::Power(base)));
  });
}

Tensor batched_logspace_body(const Call& call, const Tensor& start, const Tensor& end,
                             int64_t steps, double base, bool endpoint) {
  const math::Power power(base);
  return dispatch_dtype<Logspace>(call, [&]<typename T>() {
    return run_columns(call, start, end, steps, [&](const Scalar& first, const Scalar& last) {
      return make_logspace<T>(call, first, last, {steps, endpoint}, power);
    });
  });
}

// The linspace in double between these ends, with the steps and the device of the call.
Tensor spaced_as(const Partial& p, const Tensor& start, const Tensor& end) {
  const auto options = p.arguments.end() - kFactoryOptions;
  const bool endpoint = !options[-1].isBool() || options[-1].toBool();
  return batched_linspace(start, end, p.arguments[2].toInt(), endpoint, at::kDouble, {},
                          options[2].toOptional<at::Device>(), {});
}

// The derivative in start falls from 1 to 0 along the first dimension, and that in end rises.
Tensor linspace_derivative(const Partial& p) {
  // Made from the argument, the weights are of its subclass: a DTensor mixes with no plain tensor.
  const Tensor one = p.arguments[p.argument].toTensor().new_ones({}, at::kDouble);
  const Tensor zero = one.new_zeros({});
  const Tensor weights = p.argument == 0 ? spaced_as(p, one, zero) : spaced_as(p, zero, one);

  const auto rank = [](const c10::IValue& v) { return v.isTensor() ? v.toTensor().dim() : 0; };
  std::vector<int64_t> column(1 + std::max(rank(p.arguments[0]), rank(p.arguments[1])), 1);
  column.front() = -1;
  return weights.unflatten(0, column).mul(p.vector.to(weights.device()));
}

Tensor power_of_base_body(const Call& call, const Tensor&, double base) {
  return launch<PowerOfBase>(call, base);
}

Tensor power_slope(const Tensor& exponents, const c10::IValue& base) {
  return power_of_base(exponents, base.toDouble()).mul(std::log(base.toDouble()));
}

Tensor power_derivative(const Partial& p) {
  return product_of_gradients(p.vector, power_slope(p.arguments[0].toTensor(), p.arguments[1]));
}

Tensor logspace_derivative(const Partial& p) {
  const auto [start, end] = operands_of(p.arguments);
  return product_of_gradients(linspace_derivative(p),
                              power_slope(spaced_as(p, start, end), p.arguments[3]));
}

Operator arange_overload(std::string schema, Body body, std::string out_overload) {
  return factory({.schema = std::move(schema),
                  .body = std::move(body),
                  .promotion = Promotion::IntegerOrDefault,
                  .out_overload = std::move(out_overload),
                  .shape = FactoryShape::Progression,
                  .aten = {.forwards = true, .takes = has_atens_length}});
}

// NumPy's form of a range, which also serves vmap.
Operator batched_range(std::string schema, Body body, Derivative derivative, BoxedHandle* handle) {
  return factory({.schema = std::move(schema),
                  .body = std::move(body),
                  .promotion = Promotion::DefaultOrComplex,
                  .derivative = std::move(derivative),
                  .reads_values = true,
                  .shape = FactoryShape::StepsByBatch,
                  .batched = handle,
                  .handle = handle});
}

// ATen's form: four overloads, in which each end is a number or a tensor.
Operators range_overloads(const std::string& name, const std::string& parameters, Body body,
                          const Operator& batched) {
  Operators overloads;
  for (const auto& [start, end] : {std::pair{"Scalar", "Scalar"},
                                   {"Tensor", "Tensor"},
                                   {"Tensor", "Scalar"},
                                   {"Scalar", "Tensor"}}) {
    const bool takes_tensors = !overloads.empty();
    const std::string overload = takes_tensors ? c10::str(start, "_", end) : "";
    overloads.push_back(
        factory({.schema = c10::str(name, takes_tensors ? "." : "", overload, "(", start,
                                    " start, ", end, " end, int steps", parameters, ")"),
                 .body = body,
                 .promotion = batched.promotion,
                 .derivative = batched.derivative,
                 .out_overload = takes_tensors ? overload + "_out" : "out",
                 .reads_values = takes_tensors,
                 .shape = FactoryShape::Steps,
                 .batched = batched.handle,
                 .aten = {.forwards = true}}));
  }
  return overloads;
}

}  // namespace

Definitions define() {
  const Operator linspaces =
      batched_range("batched_linspace(Tensor start, Tensor end, int steps, bool endpoint=True)",
                    unboxed<batched_linspace_body>, linspace_derivative, &batched_linspace);
  const Operator logspaces = batched_range(
      "batched_logspace(Tensor start, Tensor end, int steps, float base=10.0, bool endpoint=True)",
      unboxed<batched_logspace_body>, logspace_derivative, &batched_logspace);
  const Operators others = {
      arange_overload("arange(Scalar end)", unboxed<arange_from_zero>, "out"),
      arange_overload("arange.start(Scalar start, Scalar end)", unboxed<arange_by_one>, ""),
      arange_overload("arange.start_step(Scalar start, Scalar end, Scalar step=1)", unboxed<arange>,
                      "start_out"),
      linspaces,
      logspaces,
      {.schema = "power_of_base(Tensor self, float base)",
       .body = unboxed<power_of_base_body>,
       .promotion = Promotion::CommonFloat,
       .derivative = power_derivative,
       .handle = &power_of_base},
  };
  return {stubs_of<Kernels>(),
          join({others, range_overloads("linspace", "", unboxed<linspace>, linspaces),
                range_overloads("logspace", ", float base=10.0", unboxed<logspace>, logspaces)})};
}

}  // namespace ext::ops::ranges
