#include "ops/polynomials.h"

#include <ATen/EmptyTensor.h>

#include "ops/rows.h"

namespace ext::ops::polynomials {
namespace {

using math::Linear;
using math::Recurrence;

// The time that an element takes grows with its degree.
constexpr int kMaxDegree = 100'000;

template <Real T>
using Comparable = T;

// Whether all the memory that a small tensor spans is within the limit, which takes less than
// max().
bool is_plainly_low(const Tensor& degree) {
  const int64_t span = at::detail::computeStorageNbytes(degree.sizes(), degree.strides(), 1);
  bool low = false;
  for_each_dtype<Comparable>([&]<typename T>() {
    if (degree.scalar_type() == c10::CppTypeToScalarType<T>::value && degree.is_cpu() &&
        span <= 4096) {
      const T* const data = degree.const_data_ptr<T>();
      low =
          std::none_of(data, data + span, [](T n) { return static_cast<double>(n) > kMaxDegree; });
    }
  });
  return low;
}

// The degree is the call's last tensor. One that the result's dtype could round is taken as it is.
template <template <typename> class Functor, typename... Parameters>
Tensor launch_with_degree(const Call& call, Parameters... parameters) {
  call.check_supported({at::kFloat, at::kDouble, at::kHalf, at::kBFloat16});
  const Tensor& degree = call.inputs.back();
  if (degree.numel() > 0 && !is_plainly_low(degree)) {
    double highest = (degree.dim() == 0 ? degree : degree.max()).item<double>();
    highest = isnan(highest) ? degree.nan_to_num().max().item<double>() : highest;
    TORCH_CHECK(!(highest > kMaxDegree), call.name(), ": n must be at most ", kMaxDegree, ", not ",
                highest);
  }
  const bool could_round =
      c10::isReducedFloatingType(call.dtype) && degree.scalar_type() != call.dtype;
  return computed_in(could_round ? at::kFloat : call.dtype, call,
                     [&](const Call& wide) { return launch<Functor>(wide, parameters...); });
}

Rows family(const std::string& name, Recurrence recurrence) {
  const c10::OperatorName backward{"ext::" + name + "_backward", ""};
  const Body value = [recurrence](const Call& call) {
    return launch_with_degree<Polynomial>(call, recurrence);
  };
  const Body slope = [recurrence](const Call& call) {
    const int64_t order = call.arguments.back().toInt();
    TORCH_CHECK_NOT_IMPLEMENTED(order == 1 || order == 2, call.name(),
                                ": order must be 1 or 2, not ", order);
    return launch_with_degree<PolynomialBackward>(call, recurrence, order);
  };
  // Both are piecewise constant in the degree.
  const Derivative first = [backward](const Partial& p) {
    if (p.argument != 0) {
      return Tensor();
    }
    const auto [x, degree] = operands_of(p.arguments);
    return call_operator(backward, {p.vector, x, degree, 1});
  };
  const Derivative higher = [backward](const Partial& p) {
    const auto& a = p.arguments;
    if (p.argument == 1) {
      return call_operator(backward, {p.vector.mul(a[0].toTensor()), a[1], a[2], a[3].toInt() + 1});
    }
    return p.argument == 0 ? with_gradient(backward, p) : Tensor();
  };

  Rows rows = overload_rows(
      {.name = name, .overloads = special_overloads("x", "n"), .inputs = {"x", "n"}}, value, first);
  rows.push_back(backward_row(name + "_backward(Tensor grad_output, Tensor x, Tensor n, int order)",
                              slope, higher));
  return rows;
}

// The four kinds differ only in their first-degree polynomial. The shifted ones take 2 x - 1.
Rows chebyshev(const std::string& kind, Linear first) {
  const Recurrence plain{.first = first, .a = {2}, .b = {}, .c = {1}};
  Recurrence shifted = plain;
  shifted.argument = {-1, 2};
  return join({family("chebyshev_polynomial_" + kind, plain),
               family("shifted_chebyshev_polynomial_" + kind, shifted)});
}

}  // namespace

Rows rows() {
  install_kernels<Kernels>();
  return join({
      chebyshev("t", {0, 1}),
      chebyshev("u", {0, 2}),
      chebyshev("v", {-1, 2}),
      chebyshev("w", {1, 2}),
      family("hermite_polynomial_h", {.first = {0, 2}, .a = {2}, .b = {}, .c = {0, 2}}),
      family("hermite_polynomial_he", {.first = {0, 1}, .a = {1}, .b = {}, .c = {0, 1}}),
      family("laguerre_polynomial_l",
             {.first = {1, -1}, .a = {-1}, .b = {1, 2}, .c = {0, 1}, .d = {1, 1}}),
      family("legendre_polynomial_p",
             {.first = {0, 1}, .a = {1, 2}, .b = {}, .c = {0, 1}, .d = {1, 1}}),
  });
}

}  // namespace ext::ops::polynomials
