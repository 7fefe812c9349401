#pragma once

#include "kernel/function.h"
#include "math/chebyshev.h"
#include "math/recurrence.h"

namespace ext::ops::polynomials::inline EXT_TARGET {

// A recurrence's time grows with the degree, and so does the error in Chebyshev's angle.
constexpr int kMaxDegree = 100'000;

template <Floating T, typename Family>
struct Polynomial : Pointwise<T, Cost::Heavy, double> {
  Family family;

  explicit Polynomial(Family family) : family(family) {}

  template <typename V>
  EXT_INLINE V operator()(V x, V degree) const {
    return family(x, degree);
  }
};

template <Floating T, typename Derivative>
struct PolynomialBackward : Pointwise<T, Cost::Heavy, double> {
  Derivative derivative;

  explicit PolynomialBackward(Derivative derivative) : derivative(derivative) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V x, V degree) const {
    return chain(grad, derivative(x, degree));
  }
};

template <Floating T>
struct Chebyshev : Polynomial<T, math::Chebyshev> {
  using Polynomial<T, math::Chebyshev>::Polynomial;
};

template <Floating T>
struct ChebyshevBackward : PolynomialBackward<T, math::ChebyshevDerivative> {
  using PolynomialBackward<T, math::ChebyshevDerivative>::PolynomialBackward;
};

template <Floating T>
math::Recurrence suited_to(math::Recurrence recurrence) {
  return std::same_as<T, double> ? recurrence : recurrence.for_single_precision();
}

template <Floating T>
struct Recurrence : Polynomial<T, math::Recurrence> {
  explicit Recurrence(math::Recurrence recurrence)
      : Polynomial<T, math::Recurrence>(suited_to<T>(recurrence)) {}
};

template <Floating T>
struct RecurrenceBackward : PolynomialBackward<T, math::Recurrence> {
  explicit RecurrenceBackward(math::Recurrence recurrence)
      : PolynomialBackward<T, math::Recurrence>(suited_to<T>(recurrence)) {}
};

using Kernels = KernelList<Chebyshev, ChebyshevBackward, Recurrence, RecurrenceBackward>;

}  // namespace ext::ops::polynomials::inline EXT_TARGET
