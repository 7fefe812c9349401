// The inverses of erf and ndtr. They are infinite at the ends of their domains, and NaN outside.
//
// Divided by z, erfinv(z) is smooth in w = -log(1 - z^2): Giles, GPU Computing Gems, Jade Edition
// (2011), 109-116. Divided by sqrt(w) as well, it is nearly constant, and smooth in w^(-1/4) out to
// the smallest subnormal. Each function forms w from its own argument, without cancellation.
#pragma once

#include "math/coefficients/erfinv.h"
#include "math/erf.h"

namespace ext::math::inline EXT_TARGET {

namespace detail {

// The fits reach this w, which is past the 744 of the least double.
constexpr double kErfinvFitsUpTo = 750;

// It stands for an infinite inverse, so that a slope is not 0 / 0. No finite one passes 39.
constexpr double kInverseCap = 100;

// sqrt(spread) erfinv(z), given w too. central(w) is the fit of that over z.
template <typename V, typename Central>
EXT_INLINE V erfinv_from_log(V z, V w, double spread, Central central) {
  // One uniform z in 800 lies beyond the central fit, so most vectors need no other.
  constexpr double kCentralUpTo = 6;
  // This t is at w = 37, past the 36.04 of the last double below 1. Only a tiny argument gets
  // there.
  constexpr double kFarTailBelow = 0.4055;
  const auto far = [&] {
    const V t = V(1) / sqrt(sqrt(at_most(w, V(kErfinvFitsUpTo))));
    const V correction = select_rare(
        t < V(kFarTailBelow), [&] { return fitted::erfinv_far_tail(t); }, fitted::erfinv_tail(t));
    const V leading = sqrt(w * V(spread));
    return select(w == infinity<V>(), w, Corrected<V>{leading, correction}.value());
  };
  return z * select_rare(w > V(kCentralUpTo), far, central(w));
}

}  // namespace detail

// The y with erf(y) = x, for x in [-1, 1], by pieces that shorten toward 1. The last 1/256, which
// most vectors do not reach, has pieces in -log(1 - |x|).
template <typename V>
EXT_INLINE V erfinv(V x) {
  const V a = abs(x);
  const auto tail = [&] {
    const V rest = V(1) - a;
    const auto parts = log_parts(decompose_normal(rest));
    const auto [logarithm, error] = fast_two_sum(parts.hi, parts.lo);
    Piece<V> piece = fitted::erfinv_tail_piece(-logarithm);
    piece.offset = piece.offset - error;
    return with_log_limits(rest, piece.value());  // its sign is replaced below
  };
  const V central = fitted::erfinv_piece(a).value_from_origin();
  return copysign(select_rare(a > V(1 - 0x1p-8), tail, central), x);
}

// The x with ndtr(x) = p, for p in [0, 1]: sqrt(2) erfinv(2 p - 1), with 1 - z^2 = 4 p (1 - p).
template <typename V>
EXT_INLINE V ndtri(V p) {
  const V four_p = V(4) * p;
  return detail::erfinv_from_log(fma(V(2), p, V(-1)), -log(fma(-four_p, p, four_p)), 2,
                                 [](V w) { return fitted::ndtri_central(w); });
}

// The y with erfc(y) = q, for q in [0, 2]: erfinv(1 - q), with 1 - z^2 = q (2 - q).
template <typename V>
EXT_INLINE V erfcinv(V q) {
  return detail::erfinv_from_log(V(1) - q, -log(V(2) * fma(V(-0.5) * q, q, q)), 1,
                                 [](V w) { return fitted::erfinv_central(w); });
}

// The x with log_ndtr(x) = y, for y <= 0: ndtri(e^y), also where e^y underflows.
template <typename V>
EXT_INLINE V ndtri_exp(V y) {
  const V bounded = at_least(y, V(-expm1_limit<double>()));  // below, z is -1 and w linear in y
  // z = 2 e^y - 1, exactly zero at no y, and 1 - z^2 = 4 e^y (1 - e^y).
  const auto [k, r] = reduce_by_ln2<V>({bounded, V(0)});
  const auto [linear, rest] = expm1_parts<V>({k + V(1), r});
  const V w = (bounded - y) - log(V(-4) * exp(bounded) * expm1(bounded));
  const V usual =
      detail::erfinv_from_log(linear + rest, w, 2, [](V w) { return fitted::ndtri_central(w); });

  // Beyond the fits, Newton's method on x^2 / 2 - log(mills(x)) = -y. It starts from
  // x^2 = -2 y - log(-4 pi y), which is within 2e-6, and two steps leave 1e-24.
  const auto far = [&] {
    constexpr double kLog4Pi = 2.5310242469692907;
    V x = sqrt(fma(V(-0.5), log_plus(-y, V(kLog4Pi)), -y)) * V(std::numbers::sqrt2);
    for (int step = 0; step < 2; ++step) {
      const V mills = mills_parts(x, V(1)).value();
      x = fma(log(mills) - fma(V(0.5) * x, x, y), mills * V(1 / kOneOverSqrt2Pi), x);
    }
    return select(y == -infinity<V>(), y, -x);
  };
  return select(y > V(0), nan<V>(), select_rare(y < V(-detail::kErfinvFitsUpTo), far, usual));
}

// erfinv'(x) = sqrt(pi) / 2 e^(y^2), which would magnify the error of y = erfinv(x). The
// exponential equals erfcx(|y|) / (1 - |x|), which does not.
template <typename V>
EXT_INLINE V erfinv_slope(V x) {
  const V y = at_most(abs(erfinv(x)), V(detail::kInverseCap));
  return detail::erfcx_parts(y).value() * V(1 / kTwoOverSqrtPi) / (V(1) - abs(x));
}

// erfcinv'(q) = -erfinv'(1 - q), in the same form.
template <typename V>
EXT_INLINE V erfcinv_slope(V q) {
  const V y = at_most(abs(erfcinv(q)), V(detail::kInverseCap));
  return detail::erfcx_parts(y).value() * V(-1 / kTwoOverSqrtPi) / abs(at_most(q, V(2) - q));
}

// ndtri'(p) = 1 / density, which is Mills's ratio over the smaller tail.
template <typename V>
EXT_INLINE V ndtri_slope(V p) {
  const V y = at_most(abs(ndtri(p)), V(detail::kInverseCap));
  return mills_parts(y, V(1 / kOneOverSqrt2Pi)).value() / abs(at_most(p, V(1) - p));
}

// ndtri_exp'(y) = ndtr(x) / density: Mills's ratio, above zero times the odds e^y / (1 - e^y).
template <typename V>
EXT_INLINE V ndtri_exp_slope(V y) {
  const V x = ndtri_exp(y);
  const V mills =
      mills_parts(abs(at_most(x, V(detail::kInverseCap))), V(1 / kOneOverSqrt2Pi)).value();
  return select(x > V(0), mills * exp(y) / abs(expm1(y)), mills);
}

}  // namespace ext::math::inline EXT_TARGET
