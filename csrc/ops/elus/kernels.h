#pragma once

#include "kernel/function.h"
#include "math/exp.h"

namespace ext::ops::elus::inline EXT_TARGET {

// The fixed point of Klambauer and others, 2017.
constexpr double kSeluAlpha = 1.6732632423543772;
constexpr double kSeluScale = 1.0507009873554805;

// scale * (x > 0 ? x : alpha * (e^(input_scale * x) - 1))
struct EluParameters {
  double alpha;
  double scale;
  double input_scale;

  double slope_below_zero() const { return alpha * scale * input_scale; }
};

// All three parameters are 1.
template <Floating T>
struct Elu : Pointwise<T, Cost::Light> {
  template <typename V>
  EXT_INLINE V operator()(V x) const {
    return select_rare(x < V(0), [&] { return math::faithful_expm1_negative(x); }, x);
  }
};

// A constant in two parts of one sign, so that the product with an infinity or a zero is right.
template <typename W>
struct Slope {
  W hi;
  W lo;

  explicit Slope(math::TwoPart<double> exact) {
    const auto [nearest, rest] = math::two_part_cast<W>(exact);
    const bool is_opposed = rest != 0 && (rest < 0) != (nearest < 0);
    hi = is_opposed ? std::nextafter(nearest, W(0)) : nearest;
    lo = (nearest - hi) + rest;
    const W negligible = hi * Limits<W>::epsilon() * Limits<W>::epsilon();
    lo = abs(lo) > abs(negligible) ? lo : negligible;
  }
};

// Each parameter would add a rounding, so they are carried in two parts.
template <Floating T>
struct ScaledElu : Pointwise<T, Cost::Light> {
  using W = Wide<T>;
  math::TwoPart<W> input_scale;
  math::TwoPart<W> factor;
  Slope<W> scale;
  Slope<W> slope_below_zero;
  W lowest;  // below it, the result has saturated or overflowed

  explicit ScaledElu(EluParameters p)
      : input_scale(math::two_part_cast<W>({p.input_scale, 0})),
        factor(math::two_part_cast<W>(math::two_product(p.alpha, p.scale))),
        scale({p.scale, 0}),
        slope_below_zero(math::two_product(p.input_scale, math::two_product(p.alpha, p.scale))) {
    const W limit = p.input_scale < 0 ? math::exp_limit<W>() : math::expm1_limit<W>();
    lowest = at_least(-limit / abs(input_scale.hi), Limits<W>::lowest());
  }

  template <typename V>
  EXT_INLINE V operator()(V x) const {
    const V bounded = at_least(x, V(lowest));
    const auto t = math::two_product(bounded, input_scale);
    // Where t is tiny it may have underflowed, and e^t - 1 = t.
    const auto curved = x < V(0) && abs(t.hi) > by_precision<V>(0x1p-30, 0x1p-60);
    const V linear = fma(bounded, select(x < V(0), V(slope_below_zero.hi), V(scale.hi)),
                         bounded * select(x < V(0), V(slope_below_zero.lo), V(scale.lo)));
    return select_rare(curved, [&] { return curve(math::reduce_by_ln2(t)); }, linear);
  }

  template <typename V>
  EXT_INLINE V curve(math::Reduced<V> t) const {
    if (input_scale.hi >= 0) {
      return math::scaled_expm1(factor, t);
    }
    // e^t may overflow where the result does not. Its excess powers of two go on last.
    const V kept = at_most(t.k, V(Limits<V>::digits + 2));
    return ldexp(math::scaled_expm1<V>(factor, {kept, t.r}), t.k - kept);
  }
};

template <Floating T>
struct EluBackward : Pointwise<T, Cost::Light> {
  Wide<T> scale;
  Wide<T> input_scale;
  Wide<T> slope_below_zero;

  explicit EluBackward(EluParameters p)
      : scale(p.scale), input_scale(p.input_scale), slope_below_zero(p.slope_below_zero()) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V x) const {
    const auto below_zero = [&] {
      return math::exp_parts(x * V(input_scale)).times(V(slope_below_zero));
    };
    return chain(grad, select_rare(!(x > V(0)), below_zero, V(scale)));
  }
};

// The derivative in terms of y = elu(x), for parameters that give y the sign of x.
template <Floating T>
struct EluBackwardFromResult : Pointwise<T, Cost::Copy> {
  Wide<T> scale;
  Wide<T> input_scale;
  Wide<T> factor;

  explicit EluBackwardFromResult(EluParameters p)
      : scale(p.scale), input_scale(p.input_scale), factor(p.alpha * p.scale) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V y) const {
    return chain(grad, select(y > V(0), V(scale), V(input_scale) * (y + V(factor))));
  }
};

// A later derivative: factor e^(rate x) up to zero, and 0 above.
template <Floating T>
struct EluDoubleBackward : Pointwise<T, Cost::Light> {
  Wide<T> factor;
  Wide<T> rate;

  EluDoubleBackward(double factor, double rate) : factor(factor), rate(rate) {}

  template <typename V>
  EXT_INLINE V operator()(V grad, V grad_output, V x) const {
    const V below_zero = rate == 0 ? V(factor) : math::exp_parts(x * V(rate)).times(V(factor));
    return chain(gradient_product(grad, grad_output), select(x > V(0), V(0), below_zero));
  }
};

using Kernels = KernelList<Elu, ScaledElu, EluBackward, EluBackwardFromResult, EluDoubleBackward>;

}  // namespace ext::ops::elus::inline EXT_TARGET
