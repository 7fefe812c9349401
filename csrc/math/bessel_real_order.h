// The modified Bessel functions of real order as users call them: any sign of v and x, the limits,
// and the partial derivatives. In double.
#pragma once

#include "math/bessel_ratio.h"
#include "numeric/partial.h"

namespace ext::math::inline EXT_TARGET {

enum class BesselKind { I, K, Ratio };

class RealOrderBessel {
 public:
  RealOrderBessel(BesselKind kind, BesselForm form) : kind_(kind), form_(form) {}

  template <typename V>
  EXT_INLINE V value(V v, V x) const {
    return evaluate<V>({{0, 0}}, v, x);
  }

  template <typename V>
  EXT_OUTLINE_ON_CPU V partial(Orders<2> orders, V v, V x) const {
    V result = with_dual_of_order<V>(orders.total(),
                                     [&]<typename A>(A) { return evaluate<A>(orders, v, x); });
    if (kind_ == BesselKind::K && orders.in[0] == 1) {  // K is even in v, however steep in x
      result = select(v == V(0) && x == V(0), V(0), result);
    }
    if (form_ == BesselForm::Log && orders.in[0] == 2) {
      result = unless(x == V(0) && !isnan(result), [&] { return log_bend_at_zero(v); }, result);
    }
    if (orders.total() == 2) {
      // I and K themselves overflow or underflow before a large x does harm.
      const V size = kind_ == BesselKind::Ratio || form_ == BesselForm::Log ? abs(x) : V(0);
      const auto beyond =
          beyond_second_order(at_least(abs(v), V(1))) || beyond_second_order(at_least(size, V(1)));
      result = select(beyond, nan<V>(), result);
    }
    return result;
  }

 private:
  static constexpr double kTiny = 0x1p-200;

  // The second derivative in v of the logarithm at x = 0, where a power of x drops out of it.
  template <typename V>
  EXT_INLINE V log_bend_at_zero(V v) const {
    return kind_ == BesselKind::K ? trigamma(abs(v)) : -trigamma(V(1) + v);
  }

  // For x >= 0.
  template <typename A>
  EXT_INLINE BesselTerms<A> terms(const A& v, const BesselArgument<A>& at) const {
    using V = Plain<A>;
    if (kind_ == BesselKind::Ratio) {
      return bessel_ratio(v, at);
    }
    const auto negative = plain(v) < V(0);
    const A size = select(negative, -v, v);
    BesselTerms<A> result{Scaled<A>(0), Scaled<A>(0)};
    if (kind_ == BesselKind::I) {
      result = {bessel_iv(size, at, form_),
                unless(negative, [&] { return reflection_term(size, at, form_); }, result.second)};
    } else {
      result.first = bessel_kv(size, at, form_ == BesselForm::Scaled);
    }
    if (form_ == BesselForm::Log) {
      if (std::same_as<A, Dual<Dual<V>>> && kind_ == BesselKind::K) {
        // The series holds x^-v in its factor, and log(x)^2 would cancel. Here x^(2 v) < e^-50.
        const auto leads = at_most(plain(size), V(1)) * plain(at.log_x.hi) < V(-25);
        result.first = unless(leads, [&] { return k_leading_term(size, at); }, result.first);
      }
      const A logarithm = branch(
          negative && V(int{kind_ == BesselKind::I}) > V(0), [&] { return result.logarithm(); },
          [&] { return log_of(result.first).rounded(); });
      result = {Scaled<A>(logarithm), Scaled<A>(0)};
    }
    return result;
  }

  template <typename A, typename V>
  EXT_OUTLINE V evaluate(Orders<2> orders, V given_v, V given_x) const {
    const int in_v = orders.in[0];
    const int in_x = orders.in[1];
    // The ratio is a power series in x, but for its pole at the whole orders from zero down.
    const auto smooth =
        V(int{kind_ == BesselKind::Ratio}) > V(0) && (given_v > V(0) || !is_integer(given_v));

    // The limits are the values at the ends of the range, and with log(0) standing in as a number.
    V x = at_most(abs(given_x), V(Limits<V>::max()));
    V v = clamp(given_v, V(-0x1p1020), V(0x1p1020));
    if (kind_ == BesselKind::I && form_ == BesselForm::Whole) {
      // From here on, each derivative overflows with its final sign. Far beyond, the factor -v / x
      // of that in v would underflow.
      x = at_most(x, fma(v, v * V(4), V(2048)));
    }
    const auto at_zero = x == V(0) && !smooth;
    const auto positive_power = at_zero && (!(v == V(0)) || V(int{kind_ == BesselKind::K}) > V(0));
    v = select(positive_power, copysign(at_least(abs(v), V(0x1p-30)), v), v);

    // A derivative of I_0 or I_1 that lacks the leading power rests on x^2, which may underflow.
    const V lost = V(kind_ == BesselKind::I && in_v == 0 ? in_x : 0);
    const auto raised = x < V(kTiny) && is_integer(v) &&
                        abs(v) < (form_ == BesselForm::Log ? at_most(lost, V(1)) : lost);
    x = select(raised, V(kTiny), x);

    // A small x moves in proportion to itself, so that no derivative overflows on the way.
    const auto relative = x < V(1) && !smooth;
    const Extended<V> log_x = log_extended(x);
    const auto moving = [&](V at, V rate) {
      return variable<A>(at, rate * V(int{in_v == 0}), rate * V(int{in_x > 0}));
    };
    const A unit = moving(V(1), select(relative, V(1), V(1) / x));
    const BesselTerms<A> result = terms(variable<A>(v, V(int{in_v > 0}), V(int{in_x == 0})),
                                        BesselArgument<A>{moving(x, select(relative, x, V(1))),
                                                          {log_around(unit, log_x.hi), log_x.lo}});
    const Extended<V> per_step = select(relative, V(-in_x) * log_x, Extended<V>(0));
    const Scaled<V> first = highest(result.first);
    const auto has_second = v <= V(0) && (!is_integer(v) || V(in_v) > V(0));
    V sum = unscaled(unless(
                         has_second, [&] { return first + highest(result.second); }, first)
                         .times_exp(per_step));

    sum = select(raised && abs(sum) < V(0x1p-100), sum * (abs(given_x) * V(1 / kTiny)), sum);
    const auto at_infinity = abs(given_x) == infinity<V>() || abs(given_v) == infinity<V>();
    const V large = select(at_infinity, V(0x1p1000), V(0x1p60));
    sum = select((at_zero || at_infinity) && abs(sum) > large, sum * infinity<V>(), sum);
    sum = select(at_infinity && abs(sum) < V(0x1p-400), V(0), sum);
    return with_domain(orders, given_v, given_x, sum);
  }

  // Below zero, only I of a whole order is real: I_n(-x) = (-1)^n I_n(x).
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
