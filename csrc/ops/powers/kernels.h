#pragma once

#include "kernel/curvature.h"
#include "math/hypot.h"
#include "math/log_to_base.h"
#include "math/power.h"
#include "math/simple_power.h"
#include "math/wrapping_power.h"
#include "ops/elementary/kernels.h"

namespace ext::ops::powers::inline EXT_TARGET {

// A power's exponent needs more digits than its result.
template <typename T>
using PowerFunctor = Widening<T, Cost::Heavy, double>;

template <typename T>
using WideOrByte = std::conditional_t<std::same_as<T, bool>, uint8_t, Wide<T>>;

template <Floating T>
struct Pow : PowerFunctor<T> {
  template <typename V>
  EXT_INLINE V operator()(V x, V y) const {
    return math::pow<Wide<T>>(x, y);
  }
};

template <Floating T>
struct PowGradients : PowerFunctor<T> {
  OutputMask wanted;

  explicit PowGradients(OutputMask wanted) : wanted(wanted) {}

  template <typename V>
  EXT_INLINE std::array<V, 2> operator()(V grad, V x, V y) const {
    const math::Base<Wide<T>, V> base(x);
    return {wanted & 1 ? chain(grad, base.power_times(y, y, 1)) : V(0),
            wanted & 2 ? chain(grad, base.derivative_in_exponent(base.log(), y)) : V(0)};
  }
};

template <Floating T>
struct ToNumber : PowerFunctor<T> {
  double exponent;
  bool is_whole;
  bool is_odd;

  explicit ToNumber(double y)
      : exponent(y), is_whole(is_integer(y)), is_odd(is_whole && parity_sign(y) < 0) {}

  template <typename V>
  EXT_INLINE V operator()(V x) const {
    // Whole powers meet negative bases all the time, and the sign is quicker to settle here.
    const V power = math::pow<Wide<T>>(is_whole ? abs(x) : x, V(exponent));
    return is_odd ? flip_sign(power, x) : power;
  }
};

// The derivative of some order: factor * x^(exponent - order).
template <Floating T>
struct ToNumberBackward : PowerFunctor<T> {
  double factor;
  double exponent;
  int order;

  ToNumberBackward(double factor, double exponent, int order)
      : factor(factor), exponent(exponent), order(order) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V x) const {
    return chain(grad, math::Base<Wide<T>, V>(x).power_times(V(factor), V(exponent), order));
  }
};

// It reads nothing.
template <typename T>
  requires Real<T> || std::same_as<T, bool>
struct ToZero : Pointwise<T, Cost::Copy, WideOrByte<T>> {
  template <typename V>
  EXT_INLINE V operator()(V) const {
    return V(WideOrByte<T>(1));
  }
};

template <Floating T>
struct ToSimpleNumber : Pointwise<T, Cost::Copy> {
  math::SimplePower power;

  explicit ToSimpleNumber(double exponent) : power(exponent) {}

  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return power.template of<T>(x);
  }
};

// A derivative that is a multiple of a simple power.
template <Floating T>
struct ToSimpleNumberBackward : Pointwise<T, Cost::Copy> {
  Wide<T> factor;
  math::SimplePower power;

  ToSimpleNumberBackward(double factor, double exponent) : factor(factor), power(exponent) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V x) const {
    return chain(grad, V(factor) * power.template of<T>(x));
  }
};

template <Floating T>
struct OfNumber : PowerFunctor<T> {
  math::Base<double, double> base;

  explicit OfNumber(double base) : base(base) {}

  template <typename V>
  EXT_INLINE V operator()(V y) const {
    return math::Base<Wide<T>, V>(base).power(y);
  }
};

template <Floating T>
struct OfNumberBackward : PowerFunctor<T> {
  math::Base<double, double> base;
  double factor;

  OfNumberBackward(double number, int order) : base(number), factor(std::pow(base.log(), order)) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V y) const {
    return chain(grad, math::Base<Wide<T>, V>(base).derivative_in_exponent(V(factor), y));
  }
};

template <Integer T>
struct IntegerPow : Pointwise<T, Cost::Heavy> {
  template <typename V>
  EXT_INLINE V operator()(V x, V n) const {
    return each_element([](T a, T b) { return math::truncated_power(a, b); }, x, n);
  }
};

template <std::integral T>
struct IntegerToNumber : Pointwise<T, Cost::Light, WideOrByte<T>> {
  uint64_t exponent;

  explicit IntegerToNumber(uint64_t exponent) : exponent(exponent) {}

  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return math::wrapping_power(x, exponent);
  }
};

struct Hypot {
  static constexpr Cost cost = Cost::Light;

  template <typename V>
  static EXT_INLINE V value(V x, V y) {
    return math::hypot(x, y);
  }

  template <typename V>
  static EXT_INLINE V slope_in_first(V x, V y) {
    return math::direction(x, y).x;
  }

  template <typename V>
  static EXT_INLINE V slope_in_second(V x, V y) {
    return math::direction(x, y).y;
  }
};

struct LogAddExp2 {
  static constexpr Cost cost = Cost::Heavy;

  // 2^-|a - b|, where equal infinities do not differ.
  template <typename V>
  static EXT_INLINE V ratio(V a, V b) {
    return math::exp2_parts(select(a == b, V(0), -abs(a - b))).times(V(1));
  }

  template <typename V>
  static EXT_INLINE V value(V a, V b) {
    return fma(math::log1p_of_fraction(ratio(a, b)), V(std::numbers::log2e), at_least(a, b));
  }

  template <typename V>
  static EXT_INLINE V slope_in_first(V a, V b) {
    return share(ratio(a, b), a < b);
  }

  template <typename V>
  static EXT_INLINE V slope_in_second(V a, V b) {
    return share(ratio(a, b), b < a);
  }

  // Of one term in the sum of both.
  template <typename V, typename Mask>
  static EXT_INLINE V share(V ratio, Mask is_lesser) {
    return select(is_lesser, ratio, V(1)) / (V(1) + ratio);
  }
};

EXT_FUNCTION(Log2, Light, math::log_to_base<2>(x), elementary::log_slope(x, std::numbers::log2e));
EXT_FUNCTION(Log10, Light, math::log_to_base<10>(x),
             elementary::log_slope(x, std::numbers::log10e));

EXT_CURVATURE(Log2) {
  const X slope = slope_of<Log2>(x);
  return slope * (slope * X(-std::numbers::ln2));
}

EXT_CURVATURE(Log10) {
  const X slope = slope_of<Log10>(x);
  return slope * (slope * X(-std::numbers::ln10));
}

using Kernels = KernelLists<
    KernelList<Pow, PowGradients, ToNumber, ToNumberBackward, ToZero, ToSimpleNumber,
               ToSimpleNumberBackward, OfNumber, OfNumberBackward, IntegerPow, IntegerToNumber>,
    BinaryKernels<Hypot, LogAddExp2>, UnaryKernels<Log2, Log10>>;

}  // namespace ext::ops::powers::inline EXT_TARGET
