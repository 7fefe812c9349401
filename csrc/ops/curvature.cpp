#include "ops/curvature.h"

namespace ext::ops {

Tensor value_of(const std::string& name, const Tensor& x) {
  return call_operator({"ext::" + name, ""}, {x});
}

Tensor slope_of(const std::string& name, const Tensor& x) {
  return call_operator({"ext::" + name + "_backward", ""}, {x.new_ones({}), x});
}

Tensor finite(const Tensor& x) {
  return x.clamp(-1e100, 1e100);
}

Tensor series(const Tensor& x, c10::ArrayRef<double> coefficients) {
  Tensor sum = x.new_zeros({});
  for (auto c = std::rbegin(coefficients); c != std::rend(coefficients); ++c) {
    sum = sum.mul(x).add(*c);
  }
  return sum;
}

Tensor piecewise(const Tensor& x, const Tensor& condition, double true_sample, Formula if_true,
                 double false_sample, Formula if_false) {
  return if_true(x.where(condition, true_sample))
      .where(condition, if_false(x.masked_fill(condition, false_sample)));
}

Tensor sine_ratio_curvature(const std::string& name, const Tensor& x, double rate) {
  const double square = rate * rate;
  return piecewise(
      x, x.abs() < 0.01, 0,
      [&](const Tensor& x) {
        return square * series(square * x * x, {-1.0 / 3, 1.0 / 10, -1.0 / 168, 1.0 / 6480});
      },
      1, [&](const Tensor& x) { return -square * value_of(name, x) - 2 * slope_of(name, x) / x; });
}

}  // namespace ext::ops
