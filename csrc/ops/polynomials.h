#pragma once

#include "math/orthogonal.h"
#include "ops/functor.h"

namespace ext::ops::polynomials {

template <Floating T>
struct Polynomial : Pointwise<T, Cost::Heavy, double> {
  math::Recurrence recurrence;

  explicit Polynomial(math::Recurrence recurrence) : recurrence(recurrence) {}

  template <typename V>
  EXT_INLINE V operator()(V x, V degree) const {
    return recurrence(x, degree);
  }
};

template <Floating T>
struct PolynomialBackward : Polynomial<T> {
  int order;

  PolynomialBackward(math::Recurrence recurrence, int order)
      : Polynomial<T>(recurrence), order(order) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V x, V degree) const {
    return grad * math::polynomial_derivative(this->recurrence, order, x, degree);
  }
};

using Kernels = KernelList<Polynomial, PolynomialBackward>;

}  // namespace ext::ops::polynomials
