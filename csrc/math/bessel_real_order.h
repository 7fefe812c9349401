// The modified Bessel functions of real order as users call them: any sign of v and x, the limits,
// and the partial derivatives. In double.
#pragma once

#include "math/bessel_ratio.h"
#include "numeric/gradient.h"

namespace ext::math::inline EXT_TARGET {

enum class BesselKind { I, K, Ratio };

class RealOrderBessel {
 public:
  RealOrderBessel(BesselKind kind, BesselForm form) : kind_(kind), form_(form) {}

  template <typename V>
  EXT_INLINE V value(V v, V x) const {
    return evaluate<V>({{0, 0}}, v, x);
  }

  // The derivatives in v and in x, if bits 0 and 1 of `wanted` ask for them.
  template <typename V>
  EXT_OUTLINE_ON_CPU std::array<V, 2> gradient(unsigned wanted, V v, V x) const {
    // At the ends of the range, dual numbers find the limits, in a pass for each derivative.
    auto ordinary = is_moderate(x) && (is_moderate(abs(v)) || v == V(0));
    if (kind_ == BesselKind::Ratio) {
      ordinary = ordinary && v > V(0) && !detail::is_near_half(v, x);
    }
    const auto in_one_pass = [&] {
      return kind_ == BesselKind::Ratio ? detail::perron_gradient(v, x, ordinary)
                                        : ordinary_gradient(v, x, ordinary, wanted);
    };
    return with_rare_slopes(wanted, ordinary, in_one_pass,
                            [&](Orders<2> orders) { return evaluate<Dual<V>>(orders, v, x); });
  }

  // A derivative of the second order.
  template <typename V>
  EXT_OUTLINE_ON_CPU V partial(Orders<2> orders, V v, V x) const {
    V result = evaluate<Dual<Dual<V>>>(orders, v, x);
    if (form_ == BesselForm::Log && orders.in[0] == 2) {
      result =
          select_rare(x == V(0) && !isnan(result), [&] { return log_bend_at_zero(v); }, result);
    }
    // I and K themselves overflow or underflow before a large x does harm.
    const V size = kind_ == BesselKind::Ratio || form_ == BesselForm::Log ? abs(x) : V(0);
    const auto beyond =
        beyond_second_order(at_least(abs(v), V(1))) || beyond_second_order(at_least(size, V(1)));
    return select(beyond, nan<V>(), result);
  }

 private:
  // Beside 1 its square is lost, yet its fourth power is a normal number.
  static constexpr double kTiny = 0x1p-200;

  // Whether any product or quotient of a few such numbers is a normal one.
  template <typename V>
  static EXT_INLINE auto is_moderate(V x) {
    return x > V(0x1p-100) && x < V(0x1p100);
  }

  // Of I or K, in one pass. Both are even in a whole order, and K in any (DLMF 10.27.3).
  template <typename V>
  EXT_INLINE std::array<V, 2> ordinary_gradient(V v, V x, Condition<V> active,
                                                unsigned wanted) const {
    const detail::BesselArgument<V> at{x, log_extended(x)};
    const auto negative = active && v < V(0);
    const bool reflects = kind_ == BesselKind::I && any(negative);
    const BesselForm form = reflects && form_ == BesselForm::Log ? BesselForm::Whole : form_;
    const auto f = kind_ == BesselKind::I
                       ? detail::bessel_iv_gradient(abs(v), at, active, form, wanted & 1)
                       : detail::bessel_kv_gradient(abs(v), at, active, form, wanted & 1);
    std::array<V, 2> result{select(negative, -f.in_v, f.in_v), f.in_x};
    for (int i = 0; i < 2; ++i) {
      if (wanted >> i & 1 && form_ != BesselForm::Log) {
        result[i] = unscaled(f.value.times(result[i]));
      }
    }
    if (reflects) {
      const auto reflected = detail::reflected_gradient(f, abs(v), at, negative, form_, wanted & 1);
      result = {select(negative, reflected[0], result[0]),
                select(negative, reflected[1], result[1])};
    }
    return result;
  }

  // The second derivative in v of the logarithm at x = 0, where a power of x drops out of it.
  template <typename V>
  EXT_INLINE V log_bend_at_zero(V v) const {
    const bool is_k = kind_ == BesselKind::K;
    return trigamma(is_k ? abs(v) : V(1) + v) * V(is_k ? 1 : -1);
  }

  // The function in its form, as a sum of two terms, for x >= 0.
  template <typename A>
  EXT_INLINE detail::BesselTerms<A> terms(const A& v, const detail::BesselArgument<A>& at) const {
    using V = Plain<A>;
    if (kind_ == BesselKind::Ratio) {
      return detail::bessel_ratio(v, at);
    }
    const auto negative = plain(v) < V(0);
    const A size = select(negative, -v, v);
    detail::BesselTerms<A> result{Scaled<A>(0), Scaled<A>(0)};
    if (kind_ == BesselKind::I) {
      const auto reflection = [&] { return detail::reflection_term(size, at, form_); };
      result = {detail::bessel_iv(size, at, form_),
                select_rare(negative, reflection, result.second)};
    } else {
      result.first = detail::bessel_kv(size, at, form_ == BesselForm::Scaled);
    }
    if (form_ == BesselForm::Log) {
      if (std::same_as<A, Dual<Dual<V>>> && kind_ == BesselKind::K) {
        // The series holds x^-v in its factor, and log(x)^2 would cancel. Here x^(2 v) < e^-50.
        const auto leads = at_most(plain(size), V(1)) * plain(at.log_x.hi) < V(-25);
        result.first =
            select_rare(leads, [&] { return detail::k_leading_term(size, at); }, result.first);
      }
      const A logarithm = branch(
          negative && V(int{kind_ == BesselKind::I}) > V(0), [&] { return result.logarithm(); },
          [&] { return log_of(result.first).rounded(); });
      result = {Scaled<A>(logarithm), Scaled<A>(0)};
    }
    return result;
  }

  // Where the function is evaluated in place of the given arguments.
  template <typename V>
  struct StandIn {
    V v;
    V x;
    Condition<V> smooth;  // in x at zero
    Condition<V> raised;  // to kTiny
  };

  // The limits are the values at the ends of the range, and with log(0) standing in as a number.
  template <typename V>
  EXT_OUTLINE_ON_CPU StandIn<V> stand_in(Orders<2> orders, const V& given_v,
                                         const V& given_x) const {
    // The ratio is a power series in x, but for its pole at the whole orders from zero down.
    const auto smooth =
        V(int{kind_ == BesselKind::Ratio}) > V(0) && (given_v > V(0) || !is_integer(given_v));

    V x = at_most(abs(given_x), V(Limits<V>::max()));
    V v = clamp(given_v, V(-0x1p1020), V(0x1p1020));  // so that a few times v is finite
    if (kind_ == BesselKind::I && form_ == BesselForm::Whole) {
      // From here on, each derivative overflows with its final sign. Far beyond, the factor -v / x
      // of that in v would underflow.
      x = at_most(x, fma(v, v * V(4), V(2048)));
    }
    // At zero, the power x^v must vanish or overflow: 2^-30 times the stand-in for log(0) is 2^70.
    const auto positive_power =
        x == V(0) && !smooth && (!(v == V(0)) || V(int{kind_ == BesselKind::K}) > V(0));
    v = select(positive_power, copysign(at_least(abs(v), V(0x1p-30)), v), v);

    // A derivative of I_0 or I_1 that lacks the leading power rests on x^2, which may underflow.
    const V lost = V(kind_ == BesselKind::I && orders.in[0] == 0 ? orders.in[1] : 0);
    const auto raised = x < V(kTiny) && is_integer(v) &&
                        abs(v) < (form_ == BesselForm::Log ? at_most(lost, V(1)) : lost);
    return {v, select(raised, V(kTiny), x), smooth, raised};
  }

  // The value, or the derivative of the order that A carries, for any arguments.
  template <typename A, typename V>
  EXT_OUTLINE V evaluate(Orders<2> orders, V given_v, V given_x) const {
    const int in_v = orders.in[0];
    const int in_x = orders.in[1];
    const StandIn<V> point = stand_in(orders, given_v, given_x);
    const V v = point.v, x = point.x;

    // A small x moves in proportion to itself, so that no derivative overflows on the way.
    const auto relative = x < V(1) && !point.smooth;
    const Extended<V> log_x = log_extended(x);
    const auto moving = [&](V at, V rate) {
      return variable<A>(at, rate * V(int{in_v == 0}), rate * V(int{in_x > 0}));
    };
    const A unit = moving(V(1), select(relative, V(1), V(1) / x));
    const detail::BesselArgument<A> at{moving(x, select(relative, x, V(1))),
                                       {log_around(unit, log_x.hi), log_x.lo}};
    const auto result = terms(variable<A>(v, V(int{in_v > 0}), V(int{in_x == 0})), at);
    const Extended<V> per_step = select(relative, V(-in_x) * log_x, Extended<V>(0));
    const Scaled<V> first = highest(result.first);
    const auto has_second = v <= V(0) && (!is_integer(v) || V(in_v) > V(0));
    const Scaled<V> both =
        select_rare(has_second, [&] { return first + highest(result.second); }, first);
    const V sum = unscaled(both.times_exp(per_step));

    const auto inside = given_x > V(kTiny) && is_finite(given_x) && is_finite(given_v);
    return any(!inside) ? with_limits(orders, given_v, given_x, point, sum) : sum;
  }

  // The result at v and x, from that at their stand-in.
  template <typename V>
  EXT_OUTLINE_ON_CPU V with_limits(Orders<2> orders, const V& v, const V& x,
                                   const StandIn<V>& point, V result) const {
    // A derivative at kTiny is either of order 1, or proportional to x. sqrt(kTiny) parts the two.
    result =
        select(point.raised && abs(result) < V(0x1p-100), result * (abs(x) * V(1 / kTiny)), result);
    // What grew or fell with a stand-in has the limit infinity or zero. At zero, that is a multiple
    // of the logarithm's 2^100. At infinity, it is near 2^1024, or at most its power -1/2.
    const auto at_zero = x == V(0) && !point.smooth;
    const auto at_infinity = abs(x) == infinity<V>() || abs(v) == infinity<V>();
    const V large = select(at_infinity, V(0x1p1000), V(0x1p60));
    result =
        select((at_zero || at_infinity) && abs(result) > large, result * infinity<V>(), result);
    result = select(at_infinity && abs(result) < V(0x1p-400), V(0), result);
    if (kind_ == BesselKind::K && orders.in[0] == 1) {  // K is even in v, however steep in x
      result = select(v == V(0) && x == V(0), V(0), result);
    }
    return with_domain(orders, v, x, result);
  }

  // Below zero, only I of a whole order is real: I_n(-x) = (-1)^n I_n(x) (DLMF 10.34.1).
  template <typename V>
  EXT_INLINE V with_domain(Orders<2> orders, V v, V x, V at_size) const {
    const bool is_k = kind_ == BesselKind::K;
    V sign = kind_ == BesselKind::Ratio ? V(-1) : parity_sign(v);
    sign = form_ == BesselForm::Log ? select(sign < V(0), nan<V>(), sign) : sign;
    sign = is_k || orders.in[0] > 0 ? nan<V>() : select(is_integer(v), sign, nan<V>());
    const auto mirrored = x < V(0) || (copysign(V(1), x) < V(0) && !isnan(sign));
    const V result = select(mirrored, at_size * (orders.in[1] == 1 ? -sign : sign), at_size);
    const auto no_limit = (abs(v) == infinity<V>() && abs(x) == infinity<V>()) ||
                          (is_k ? nan<V>() : v) == -infinity<V>();
    return select(isnan(v) || isnan(x) || no_limit, nan<V>(), result);
  }

  BesselKind kind_;
  BesselForm form_;
};

}  // namespace ext::math::inline EXT_TARGET
