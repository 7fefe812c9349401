// The Taylor series of digamma, whose coefficients are polygamma functions and need no curvature.
#pragma once

#include "ops/gamma/kernels.h"
#include "ops/taylor.h"

namespace ext::ops {

template <>
inline Taylor::Coefficients Taylor::expand<gamma::Digamma>(int order) const {
  Coefficients c{evaluate(Unary<gamma::Digamma>::Value<double>(), {point()}),
                 evaluate(gamma::Trigamma<double>(), {point()})};
  for (int n = 2; n <= order; ++n) {
    c.push_back(evaluate(gamma::Polygamma<double>(n), {point()}).div_(std::tgamma(n + 1)));
  }
  return c;
}

}  // namespace ext::ops
