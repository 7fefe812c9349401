// The complex kernels of the elementary functions, which their own families' definitions launch,
// and the operators of modulus and direction.
#pragma once

#include "kernel/curvature.h"
#include "math/complex_hyperbolic.h"
#include "math/complex_pow.h"

namespace ext::ops::complex_plane::inline EXT_TARGET {

// States a function whose value and slope are each one expression in the complex lane `z`.
#define EXT_HOLOMORPHIC(Name, value_expression, slope_expression) \
  struct Name {                                                   \
    static constexpr Cost cost = Cost::Heavy;                     \
    template <typename V>                                         \
    static EXT_INLINE Complex<V> value(Complex<V> z) {            \
      return value_expression;                                    \
    }                                                             \
    template <typename V>                                         \
    static EXT_INLINE Complex<V> slope(Complex<V> z) {            \
      return slope_expression;                                    \
    }                                                             \
  }

EXT_HOLOMORPHIC(Exp, math::exp(z), value_of<Exp>(z));
EXT_HOLOMORPHIC(Log, math::log(z), reciprocal(z));
EXT_HOLOMORPHIC(Log1p, math::log1p(z), reciprocal(z + V(1)));
EXT_HOLOMORPHIC(Sqrt, math::principal_sqrt(z), reciprocal(math::principal_sqrt(z)) * V(0.5));
EXT_HOLOMORPHIC(Sin, math::sin(z), math::cos(z));
EXT_HOLOMORPHIC(Cos, math::cos(z), -math::sin(z));
EXT_HOLOMORPHIC(Tan, math::tan(z), math::tanh_slope(times_i(z)));
EXT_HOLOMORPHIC(Sinh, math::sinh(z), math::cosh(z));
EXT_HOLOMORPHIC(Cosh, math::cosh(z), math::sinh(z));
EXT_HOLOMORPHIC(Tanh, math::tanh(z), math::tanh_slope(z));

#undef EXT_HOLOMORPHIC

struct Expm1 : Exp {
  using compute_t = double;

  template <typename V>
  static EXT_OUTLINE_ON_CPU Complex<V> value(Complex<V> z) {
    return math::expm1(z);
  }
};

// z^w in double, to the precision of T.
template <ComplexNumber T>
struct Pow : Pointwise<T, Cost::Iterative, double> {
  template <typename V>
  static EXT_INLINE Complex<V> value(Complex<V> z, Complex<V> w) {
    return math::principal_pow<RealPart<T>>(z, w);
  }

  // w z^(w - 1), and 0 for the constant z^0.
  template <typename V>
  static EXT_INLINE Complex<V> slope_in_first(Complex<V> z, Complex<V> w) {
    return chain(w, value(z, w - V(1)));
  }

  // z^w log(z), and 0 where a z of 0 has a finite power.
  template <typename V>
  static EXT_INLINE Complex<V> slope_in_second(Complex<V> z, Complex<V> w) {
    const Complex<V> zero(0);
    return select(z == zero && (w.re > V(0) || w == zero), zero, value(z, w) * value_of<Log>(z));
  }

  template <typename Z>
  EXT_INLINE Z operator()(Z z, Z w) const {
    return value(z, w);
  }
};

// For an exponent that math::simple_pow takes.
template <ComplexNumber T>
struct SimplePow : Pointwise<T, Cost::Light> {
  int halves;

  explicit SimplePow(double exponent) : halves(static_cast<int>(2 * exponent)) {}

  template <typename Z>
  EXT_INLINE Z operator()(Z z) const {
    return math::simple_pow(z, halves);
  }
};

template <ComplexNumber T>
struct PowGradients : Pointwise<T, Cost::Iterative, double> {
  OutputMask wanted;

  explicit PowGradients(OutputMask wanted) : wanted(wanted) {}

  template <typename Z>
  EXT_INLINE std::array<Z, 2> operator()(Z grad, Z z, Z w) const {
    return {wanted & 1 ? chain(grad, conj(Pow<T>::slope_in_first(z, w))) : grad,
            wanted & 2 ? chain(grad, conj(Pow<T>::slope_in_second(z, w))) : grad};
  }
};

EXT_FUNCTION(RealSqrt, Light, sqrt(x), V(0.5) / abs(sqrt(x)));

EXT_CURVATURE(RealSqrt) {
  const X slope = slope_of<RealSqrt>(x);
  return X(-2) * square(slope) * slope;
}

// As in ATen, it is 0 at NaN, and positive at -0.
template <typename V>
EXT_INLINE V real_sign(V x) {
  return select(x > V(0), V(1), select(x < V(0), V(-1), V(0)));
}

// The functors below take real and complex dtypes alike.
template <Inexact T, Cost kComplexCost>
using RealOrComplex = Pointwise<T, ComplexNumber<T> ? kComplexCost : Cost::Copy>;

template <Inexact T>
struct Abs : RealOrComplex<T, Cost::Light> {
  using output_t = RealPart<T>;

  template <typename Z>
  EXT_INLINE auto operator()(Z z) const {
    if constexpr (ComplexNumber<T>) {
      return math::modulus(z);
    } else {
      return abs(z);
    }
  }
};

template <Inexact T>
struct Angle : RealOrComplex<T, Cost::Heavy> {
  using output_t = RealPart<T>;

  template <typename Z>
  EXT_INLINE auto operator()(Z z) const {
    if constexpr (ComplexNumber<T>) {
      return math::argument(z);
    } else {
      return select(z < Z(0), Z(std::numbers::pi), select(isnan(z), z, Z(0)));
    }
  }
};

template <Inexact T>
struct Sgn : RealOrComplex<T, Cost::Heavy> {
  template <typename Z>
  EXT_INLINE Z operator()(Z z) const {
    if constexpr (ComplexNumber<T>) {
      return math::sgn(z);
    } else {
      return real_sign(z);
    }
  }
};

// A real gradient times the direction in which a real function rises, df/dx + i df/dy.
template <typename V>
EXT_INLINE Complex<V> chain_parts(V grad, Complex<V> rise) {
  return {chain(grad, rise.re), chain(grad, rise.im)};
}

template <Inexact T>
struct AbsBackward : RealOrComplex<T, Cost::Heavy> {
  using inputs_t = std::tuple<RealPart<T>, T>;

  template <typename V, typename Z>
  EXT_INLINE Z operator()(V grad, Z z) const {
    if constexpr (ComplexNumber<T>) {
      return chain_parts(grad, math::sgn(z));
    } else {
      return chain(grad, real_sign(z));
    }
  }
};

// The angle rises along i / conj(z), but not at 0, nor within the real numbers.
template <Inexact T>
struct AngleBackward : RealOrComplex<T, Cost::Heavy> {
  using inputs_t = std::tuple<RealPart<T>, T>;

  template <typename V, typename Z>
  EXT_INLINE Z operator()(V grad, Z z) const {
    if constexpr (ComplexNumber<T>) {
      return chain_parts(select(z == Z(0), V(0), grad), times_i(reciprocal(conj(z))));
    } else {
      return Z(0);
    }
  }
};

// As in ATen, the least number of a signed type is its own absolute value.
template <Integer T>
struct IntegerAbs : Comparing<T> {
  template <typename V>
  EXT_INLINE V operator()(V x) const {
    if constexpr (std::is_unsigned_v<T>) {
      return x;
    } else if constexpr (std::integral<V>) {
      return static_cast<V>(x < 0 ? 0 - static_cast<std::make_unsigned_t<V>>(x) : x);
    } else {
      return at_least(x, -x);
    }
  }
};

template <std::integral T>
struct IntegerSgn : Comparing<T> {
  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return clamp(x, V(std::is_signed_v<T> ? -1 : 0), V(1));
  }
};

template <std::floating_point T>
struct Polar : Pointwise<T, Cost::Heavy> {
  using output_t = c10::complex<T>;

  template <typename V>
  EXT_INLINE Complex<V> operator()(V size, V angle) const {
    return math::polar(size, angle);
  }
};

// The gradient, turned back by the angle, has a radial part and a tangential one.
template <ComplexNumber T>
struct PolarGradients : Pointwise<T, Cost::Heavy> {
  using inputs_t = std::tuple<T, RealPart<T>, RealPart<T>>;
  using output_t = RealPart<T>;
  OutputMask wanted;

  explicit PolarGradients(OutputMask wanted) : wanted(wanted) {}

  template <typename V>
  EXT_INLINE std::array<V, 2> operator()(Complex<V> grad, V size, V angle) const {
    const auto [radial, tangential] = chain(grad, conj(math::cis(angle)));
    return {radial, gradient_product(tangential, size)};
  }
};

using Kernels =
    KernelLists<HolomorphicKernels<Exp, Expm1, Log, Log1p, Sqrt, Sin, Cos, Tan, Sinh, Cosh, Tanh>,
                KernelList<Pow, SimplePow, PowGradients>, UnaryKernels<RealSqrt>,
                KernelList<Abs, Angle, Sgn, AbsBackward, AngleBackward, IntegerAbs, IntegerSgn,
                           Polar, PolarGradients>>;

}  // namespace ext::ops::complex_plane::inline EXT_TARGET
