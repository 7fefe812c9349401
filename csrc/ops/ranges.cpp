#include "ops/ranges.h"

#include "call.h"
#include "ops/scalars.h"

namespace ext::ops::ranges {
namespace {

// ceil((end - start) / step): exact for integers, otherwise in double.
int64_t arange_length(const Call& call, const Scalar& start, const Scalar& end,
                      const Scalar& step) {
  const double from = start.toDouble();
  const double to = end.toDouble();
  const double by = step.toDouble();
  TORCH_CHECK(by > 0 || by < 0, call.name(), ": step must be nonzero");
  TORCH_CHECK(std::isfinite(from) && std::isfinite(to), call.name(), ": unsupported range: ", from,
              " -> ", to, "; start and end must be finite");

  const auto checked = [&](auto span, auto length) {
    TORCH_CHECK(span == 0 || (span > 0) == (by > 0), call.name(),
                ": upper bound and lower bound inconsistent with step sign");
    TORCH_CHECK(length < static_cast<decltype(length)>(Limits<int64_t>::max()), call.name(),
                ": invalid size, possible overflow? There are too many steps from start to end");
    return static_cast<int64_t>(length);
  };
  if (is_integer(start) && is_integer(end) && is_integer(step)) {
    const WideInteger span = exact_integer(end) - exact_integer(start);
    const WideInteger stride = exact_integer(step);
    return checked(span, span / stride + (span % stride != 0));
  }
  const double span = to - from;
  return checked(span, std::ceil(std::isinf(span) ? (to / 2 - from / 2) / by * 2 : span / by));
}

math::MixedNumber mixed_number(const Scalar& value) {
  if (is_integer(value)) {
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
      TORCH_CHECK(fits<T>(term) && abs(static_cast<double>(term) - estimate) < 0x1p62, call.name(),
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
  return dispatch<Arange, IntegerArange>(call, [&]<typename T>() {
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

// One end of a linspace, as the functor for T takes it. Integer dtypes truncate it, as in ATen.
template <typename T>
auto linspace_end(const Call& call, const char* name, const c10::IValue& argument) {
  if (argument.isTensor()) {
    TORCH_CHECK(argument.toTensor().dim() == 0, call.name(),
                ": linspace only supports 0-dimensional start and end tensors, but got ", name,
                " with ", argument.toTensor().dim(), " dimension(s)");
  }
  const Scalar value = argument.isTensor() ? argument.toTensor().item() : argument.toScalar();
  const auto number = value.toComplexDouble();
  const auto check_fits = [&](bool fits) {
    TORCH_CHECK(fits, call.name(), ": ", name, " cannot be converted to type ", call.dtype,
                " without overflow");
  };

  if constexpr (Integer<T>) {
    check_fits(abs(number.real()) < 0x1p65);
    const auto whole =
        is_integer(value) ? exact_integer(value) : static_cast<WideInteger>(number.real());
    check_fits(fits<T>(whole));
    return static_cast<int64_t>(whole);
  } else {
    using Part = typename c10::scalar_value_type<T>::type;
    for (const double part : {number.real(), number.imag()}) {
      check_fits(std::isinf(part) || !std::isinf(static_cast<double>(round_to<Part>(part))));
    }
    if constexpr (Complex<T>) {
      return number;
    } else {
      return number.real();
    }
  }
}

Tensor linspace(const Call& call, const c10::IValue& start, const c10::IValue& end, int64_t steps) {
  TORCH_CHECK(steps >= 0, call.name(), ": number of steps must be non-negative");
  return dispatch<Linspace>(call, [&]<typename T>() {
    const auto first = linspace_end<T>(call, "start", start);
    const auto last = linspace_end<T>(call, "end", end);
    return run(call, steps, Linspace<T>(first, last, steps));
  });
}

Operator factory(const std::string& signature, Tensor (*body)(const Call&), Promotion promotion,
                 std::string out_overload) {
  return {.schema = signature.substr(0, signature.size() - 1) +
                    ", *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, "
                    "bool? pin_memory=None)",
          .body = body,
          .promotion = promotion,
          .out_overload = std::move(out_overload)};
}

}  // namespace

std::vector<Operator> rows() {
  install_kernels<Kernels>();
  using enum Promotion;
  return {
      factory("arange(Scalar end)", typed<arange_from_zero>, IntegerOrDefault, "out"),
      factory("arange.start(Scalar start, Scalar end)", typed<arange_by_one>, IntegerOrDefault, ""),
      factory("arange.start_step(Scalar start, Scalar end, Scalar step=1)", typed<arange>,
              IntegerOrDefault, "start_out"),
      factory("linspace(Scalar start, Scalar end, int steps)", typed<linspace>, DefaultOrComplex,
              "out"),
      factory("linspace.Tensor_Tensor(Tensor start, Tensor end, int steps)", typed<linspace>,
              DefaultOrComplex, "Tensor_Tensor_out"),
      factory("linspace.Tensor_Scalar(Tensor start, Scalar end, int steps)", typed<linspace>,
              DefaultOrComplex, "Tensor_Scalar_out"),
      factory("linspace.Scalar_Tensor(Scalar start, Tensor end, int steps)", typed<linspace>,
              DefaultOrComplex, "Scalar_Tensor_out"),
  };
}

}  // namespace ext::ops::ranges
