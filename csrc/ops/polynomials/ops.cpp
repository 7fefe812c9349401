#include "ops/polynomials/kernels.h"

#include <ATen/EmptyTensor.h>

#include "exec/derivatives.h"
#include "registry/multivariate.h"

namespace ext::ops::polynomials {
namespace {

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

// The degree is the call's last tensor.
void check_degree(const Call& call) {
  call.check_supported({at::kFloat, at::kDouble, at::kHalf, at::kBFloat16});
  const Tensor& degree = call.inputs.back();
  if (degree.numel() > 0 && !is_plainly_low(degree)) {
    double highest = (degree.dim() == 0 ? degree : degree.max()).item<double>();
    highest = isnan(highest) ? degree.nan_to_num().max().item<double>() : highest;
    EXT_CHECK(!(highest > kMaxDegree), call.name(), ": n must be at most ", kMaxDegree, ", not ",
              highest);
  }
}

// A degree that the result's dtype could round is taken as it is.
template <template <typename> class Functor, typename... Parameters>
Tensor launch_with_degree(const Call& call, Parameters... parameters) {
  check_degree(call);
  const Tensor& degree = call.inputs.back();
  const bool could_round =
      c10::isReducedFloatingType(call.dtype) && degree.scalar_type() != call.dtype;
  return computed_in(could_round ? at::kFloat : call.dtype, call,
                     [&](const Call& wide) { return launch<Functor>(wide, parameters...); });
}

using DerivativeBody = std::function<Tensor(const Call&, int order)>;

Operators polynomial(const std::string& name, Body value, DerivativeBody of_order) {
  BoxedHandle* const backward = new_handle();
  const Body slope = [of_order](const Call& call) {
    return of_order(call, checked_order(call, call.arguments.back().toInt(), 1));
  };
  // Both are piecewise constant in the degree.
  const Derivative first = [backward](const Partial& p) {
    if (p.argument != 0) {
      return Tensor();
    }
    const auto [x, degree] = operands_of(p.arguments);
    return backward->call({p.vector, x, degree, 1}).only();
  };
  const Derivative higher = [backward](const Partial& p) {
    const auto& a = p.arguments;
    if (p.argument == 1) {
      const Tensor product = product_of_gradients(p.vector, a[0].toTensor());
      return backward->call({product, a[1], a[2], a[3].toInt() + 1}).only();
    }
    return p.argument == 0 ? with_gradient(*backward, p) : Tensor();
  };

  Operators operators = function_overloads(
      {name, {"x", "n"}, Promotion::Operands, special_overloads("x", "n")}, value, first);
  operators.push_back(
      backward_operator({name + "_backward(Tensor grad_output, Tensor x, Tensor n, int order)",
                         name, slope, higher, backward}));
  for (Operator& op : operators) {
    op.max_degree = kMaxDegree;
    op.reads_values = op.schema.find("Tensor n") != op.schema.npos;
  }
  return operators;
}

// The kernel has two orders. The rest are (n + k q') U[n-1]^(k-1) + q U[n-1]^(k), in terms of y.
Tensor chebyshev_derivative(const Call& call, const math::Chebyshev& p, int k) {
  if (k <= 2) {
    return launch_with_degree<ChebyshevBackward>(call, math::ChebyshevDerivative{p, k});
  }
  const auto by_gegenbauer = [&](at::TensorList inputs) {
    const auto at_x = [&](math::Linear f) { return inputs[0].mul(f.slope).add(f.constant); };
    const Tensor y = at_x(p.argument), n = inputs[1].floor();
    const auto u = [&](int order) {
      return evaluate(Recurrence<double>(math::gegenbauer(1, order)), {y, n.sub(1)});
    };
    const Tensor lower = u(k - 1).mul(n.add(k * p.offset.slope / p.argument.slope));
    return lower.add(product_of_gradients(at_x(p.offset), u(k))).mul(std::pow(p.argument.slope, k));
  };
  check_degree(call);
  return with_derivative(call, by_gegenbauer, /*gradients=*/1);
}

Operators chebyshev(const std::string& letter, math::Linear kind) {
  const auto of_argument = [&](const std::string& prefix, math::Linear argument) {
    const math::Chebyshev p{argument, kind.after(argument)};
    return polynomial(
        prefix + letter, [p](const Call& call) { return launch_with_degree<Chebyshev>(call, p); },
        [p](const Call& call, int order) { return chebyshev_derivative(call, p, order); });
  };
  return join({of_argument("chebyshev_polynomial_", {.slope = 1}),
               of_argument("shifted_chebyshev_polynomial_", {-1, 2})});
}

Operators by_recurrence(const std::string& name, math::Recurrence (*of_order)(int)) {
  return polynomial(
      name, [p = of_order(0)](const Call& call) { return launch_with_degree<Recurrence>(call, p); },
      [of_order](const Call& call, int order) {
        return launch_with_degree<RecurrenceBackward>(call, of_order(order));
      });
}

}  // namespace

Definitions define() {
  return {
      stubs_of<Kernels>(),
      join({
          chebyshev("t", {.slope = 0}),
          chebyshev("u", {.slope = 1}),
          chebyshev("v", {-1, 1}),
          chebyshev("w", {1, 1}),
          by_recurrence("hermite_polynomial_h", [](int order) { return math::hermite(2, order); }),
          by_recurrence("hermite_polynomial_he", [](int order) { return math::hermite(1, order); }),
          by_recurrence("laguerre_polynomial_l", math::laguerre),
          by_recurrence("legendre_polynomial_p",
                        [](int order) { return math::gegenbauer(0.5, order); }),
      })};
}

}  // namespace ext::ops::polynomials
