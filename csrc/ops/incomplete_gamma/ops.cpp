#include "ops/incomplete_gamma/kernels.h"

#include "exec/multivariate.h"
#include "exec/unary.h"
#include "ops/elementary/kernels.h"
#include "ops/gamma/kernels.h"

namespace ext::ops::incomplete_gamma {
namespace {

// A derivative of the density f, which is that of the function in x. As a series in a it is known
// from log(f), and x f' = (a - 1 - x) f gives a recurrence in the order of x.
Tensor density_partial(Igamma function, const Tensor& shape, const Tensor& point, int in_a,
                       int in_x) {
  const Taylor a = Taylor::variable(shape, in_a);
  const Taylor x(point);
  const Taylor log_f = a * value_of<elementary::Log>(x) - value_of<gamma::Lgamma>(a);
  const Multivariate<Igamma>::Backward<double> density(function, {{0, 1}});
  Taylor f = Taylor(evaluate(density, {Taylor(1).point(), shape, point}));
  if (in_a > 0) {
    f = f * value_of<elementary::Exp>(log_f - Taylor(log_f.point()));
  }
  Taylor before(0);
  for (int k = 0; k < in_x; ++k) {
    before = std::exchange(f, ((a - x - Taylor(k + 1)) * f - Taylor(k) * before) / x);
  }
  return f.derivative(in_a);
}

// The kernel has the first two orders. As in ATen, there are more once one of them is in x.
Body partial_of(Igamma function) {
  return [function](const Call& call) {
    Orders<2> orders;
    read_orders(call, orders.in,
                [&] { return orders.total() <= (orders.in[1] > 0 ? kMaxDerivativeOrder : 2); });
    if (orders.total() <= 2) {
      return launch<Multivariate<Igamma>::Backward>(call, function, orders);
    }
    const auto by_series = [&](c10::ArrayRef<Tensor> at) {
      return density_partial(function, at[0], at[1], orders.in[0], orders.in[1] - 1);
    };
    return with_derivative(call, by_series, /*gradients=*/1);
  };
}

Operators igamma(std::string name, Igamma function, const char* node, Follows follows) {
  MultivariateBodies bodies = multivariate_bodies(function);
  bodies.backward = partial_of(function);
  const Counterpart aten{node, HigherOrders::OursOnCopies, follows, /*is_incomplete=*/true};
  return multivariate({.name = std::move(name),
                       .promotion = Promotion::Common,
                       .overloads = {{.has_inplace = true, .aten = aten}}},
                      bodies);
}

}  // namespace

Definitions define() {
  return {stubs_of<Kernels>(),
          join({
              igamma("igamma", {.upper = false}, "IgammaBackward0", Follows::Gradient),
              igamma("igammac", {.upper = true}, "IgammacBackward0", Follows::DenseGradient),
              multivariate({"gammaincinv", {"a", "p"}}, Gammaincinv{.upper = false}),
              multivariate({"gammainccinv", {"a", "q"}}, Gammaincinv{.upper = true}),
              multivariate({"log_poch", {"a", "m"}}, LogPoch()),
          })};
}

}  // namespace ext::ops::incomplete_gamma
