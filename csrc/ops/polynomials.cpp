#include "ops/polynomials.h"

#include <ATen/EmptyTensor.h>

#include "ops/rows.h"

namespace ext::ops::polynomials {
namespace {

// A recurrence's time grows with the degree, and so does the error in Chebyshev's angle.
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

template <template <typename> class Value, template <typename> class Backward>
Rows family(const std::string& name, auto polynomial, auto derivative_of_order) {
  const c10::OperatorName backward{"ext::" + name + "_backward", ""};
  const Body value = [polynomial](const Call& call) {
    return launch_with_degree<Value>(call, polynomial);
  };
  const Body slope = [derivative_of_order](const Call& call) {
    const int64_t order = call.arguments.back().toInt();
    TORCH_CHECK_NOT_IMPLEMENTED(order == 1 || order == 2, call.name(),
                                ": order must be 1 or 2, not ", order);
    return launch_with_degree<Backward>(call, derivative_of_order(static_cast<int>(order)));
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

Rows chebyshev(const std::string& letter, math::Linear kind) {
  const auto of_argument = [&](const std::string& prefix, math::Linear argument) {
    const math::Chebyshev polynomial{argument, kind.after(argument)};
    return family<Chebyshev, ChebyshevBackward>(prefix + letter, polynomial, [=](int order) {
      return math::ChebyshevDerivative{polynomial, order};
    });
  };
  return join({of_argument("chebyshev_polynomial_", {.slope = 1}),
               of_argument("shifted_chebyshev_polynomial_", {-1, 2})});
}

Rows by_recurrence(const std::string& name, math::Recurrence (*of_order)(int)) {
  return family<Recurrence, RecurrenceBackward>(name, of_order(0), of_order);
}

}  // namespace

Rows rows() {
  install_kernels<Kernels>();
  return join({
      chebyshev("t", {.slope = 0}),
      chebyshev("u", {.slope = 1}),
      chebyshev("v", {-1, 1}),
      chebyshev("w", {1, 1}),
      by_recurrence("hermite_polynomial_h", [](int order) { return math::hermite(2, order); }),
      by_recurrence("hermite_polynomial_he", [](int order) { return math::hermite(1, order); }),
      by_recurrence("laguerre_polynomial_l", math::laguerre),
      by_recurrence("legendre_polynomial_p", math::legendre),
  });
}

}  // namespace ext::ops::polynomials
