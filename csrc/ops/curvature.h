// The words that second derivatives are written in. All are made of operator calls.
#pragma once

#include <ATen/TensorOperators.h>
#include <c10/util/FunctionRef.h>

#include "operator.h"

namespace ext::ops {

// ext::name(x), and its derivative ext::name_backward(1, x).
Tensor value_of(const std::string& name, const Tensor& x);
Tensor slope_of(const std::string& name, const Tensor& x);

// x without its infinities, for a factor whose product with an exponential tail must be 0.
Tensor finite(const Tensor& x);

// c0 + c1 x + c2 x^2 + ...
Tensor series(const Tensor& x, c10::ArrayRef<double> coefficients);

// where(condition, if_true(x), if_false(x)). Each side sees a harmless stand-in where it is not
// taken, so that it cannot put a NaN into the next derivative.
using Formula = c10::function_ref<Tensor(const Tensor&)>;
Tensor piecewise(const Tensor& x, const Tensor& condition, double true_sample, Formula if_true,
                 double false_sample, Formula if_false);

// The curvature of ext::name(x) = sin(rate x) / (rate x).
Tensor sine_ratio_curvature(const std::string& name, const Tensor& x, double rate);

}  // namespace ext::ops
