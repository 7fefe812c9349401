// A distribution function, its inverse, and the derivatives of both, in double.
//
// A distribution D states only what is particular to it:
//   Parameters<A>             an array
//   Point<A>                  a place in the support, with `x` and the logarithms that it needs
//   moved<A>(point, motion)   the same in dual numbers, as it stays or moves
//   locate(x), holds(x)       the point at x, and whether x is in the support
//   is_regular(parameters)    where not, all the mass is at atom(parameters), which may be NaN
//   on_atom(x)                the distribution function there
//   bounded(parameters)       the same distribution, with no parameter that could overflow
//   is_distorted(parameters)  where bounding changes the derivatives, which are then NaN
//   tail(parameters, point, tolerance), density(parameters, point)
//   tail_and_density(parameters, point, wanted, tolerance)
//                             both at a fixed point, with parameter i moving in direction i.
//                             The bits of `wanted` are those of the slopes, and then the density.
//   log_slope(parameters, point)   the derivative in x of log(density)
//   solve(parameters, p, q)   the point with the mass p below it, and q above
//   kLowest, kHighest         the ends of the support
// and where it has them:
//   log_distance(i, point)    from the finite end where the density has the power parameters[i] - 1
//   at_infinity(orders, parameters, x)   the limit of a derivative of the quantile
//   spread(parameters)        for large shapes, as cornish_fisher.h takes it
#pragma once

#include "math/cornish_fisher.h"
#include "math/erfinv.h"
#include "math/scaled.h"
#include "numeric/iteration.h"
#include "numeric/partial.h"

namespace ext::math::inline EXT_TARGET {

// The mass on whichever side of a point keeps its digits.
template <typename A>
struct Tail {
  Scaled<A> mass;
  Condition<A> is_lower;
};

// A tail that carries its slope in each parameter, and the density, which shares its prefactor.
template <typename A>
struct TailAndDensity {
  Tail<A> tail;
  Scaled<Plain<A>> density;
};

// erfc(z) / 2 + e^(-z^2) correction, for z >= 0: the form of every uniform expansion.
template <typename A>
EXT_INLINE Scaled<A> corrected_normal_tail(const Extended<A>& square, const A& z,
                                           const A& correction) {
  return {-square, erfcx(z) * Plain<A>(0.5) + correction};
}

// A point that does not move with the parameters.
struct Fixed {
  template <typename A, typename V>
  EXT_INLINE A coordinate(V x, V /*direction*/) const {
    return A(x);
  }

  template <typename A, typename V>
  EXT_INLINE Extended<A> logarithm(const Extended<V>& log_x, V /*direction*/) const {
    return constant<A>(log_x);
  }
};

// One that moves in a straight line, at these rates in the first and the second differentiation.
// A coordinate grows with the point or against it, as `direction` is 1 or -1.
template <typename V>
struct Moving {
  Scaled<V> first;
  Scaled<V> second;

  template <typename A>
  EXT_INLINE A coordinate(V x, V direction) const {
    return variable<A>(x, direction * unscaled(first), direction * unscaled(second));
  }

  template <typename A>
  EXT_OUTLINE_ON_CPU Extended<A> logarithm(const Extended<V>& log_x, V direction) const {
    const Moving relative{first.times_exp(-log_x), second.times_exp(-log_x)};
    return {log_around(relative.template coordinate<A>(V(1), direction), log_x.hi), log_x.lo};
  }
};

template <typename D, typename V>
class Distribution {
 public:
  using Parameters = typename D::template Parameters<V>;
  using Point = typename D::template Point<V>;
  static constexpr int kCount = std::tuple_size_v<Parameters>;
  // In each parameter, and then in the point or the probability.
  template <typename Slope>
  using Gradient = std::array<Slope, kCount + 1>;

  // With `upper`, the function is the mass above a point.
  EXT_INLINE Distribution(const Parameters& given, bool upper)
      : given_(given), regular_(D::is_regular(given)), atom_(D::atom(given)), upper_(upper) {
    for (int i = 0; i < kCount; ++i) {
      parameters_[i] = select(regular_, given[i], V(1));
    }
    parameters_ = D::bounded(parameters_);
  }

  // Its series end at terms of this relative size.
  EXT_INLINE V cdf(V x, double tolerance) const {
    const Tail<V> tail = D::tail(parameters_, locate(x), tolerance);
    const V mass = unscaled(tail.mass);
    const V usual = select(upper_ ? tail.is_lower : !tail.is_lower, V(1) - mass, mass);
    const auto degenerate = [&] {
      const V step = select(upper_ ? x < atom_ : x > atom_, V(1), V(0));
      return select(x == atom_, D::on_atom(x), select(isnan(atom_), atom_, step));
    };
    return select(D::holds(x), select_rare(!regular_, degenerate, usual), nan<V>());
  }

  // The first derivatives whose bits are set in `wanted`.
  EXT_OUTLINE_ON_CPU Gradient<V> cdf_gradient(unsigned wanted, V x, double tolerance) const {
    const auto slopes = mass_slopes(wanted, locate(x), tolerance);
    return each_wanted<kCount + 1>(wanted, [&](int i) {
      return with_cdf_limits(Orders<kCount + 1>::once_in(i), x, unscaled(slopes[i]));
    });
  }

  EXT_OUTLINE_ON_CPU V cdf_second_partial(Orders<kCount + 1> orders, V x) const {
    const Point point = locate(x);
    const int i = orders.first();
    const int j = orders.second();
    const auto lower_partial = [&] {
      if (i == kCount) {
        return D::density(parameters_, point) * D::log_slope(parameters_, point);
      }
      if (j == kCount) {
        return highest(D::density(variables<Dual<V>>(parameters_, i, i),
                                  D::template moved<Dual<V>>(point, Fixed())));
      }
      return mass_bend(i, j, point, Fixed());
    };
    V partial = unscaled(lower_partial());
    if (i < kCount && j == kCount) {  // d^(a - 1) log(d), as the distance d tends to zero
      partial = select(at_finite_end(i, point), select(parameters_[i] > V(1), V(0), -infinity<V>()),
                       partial);
    }
    return with_cdf_limits(orders, x, partial);
  }

  EXT_OUTLINE_ON_CPU V quantile(V p) const {
    const auto degenerate = [&] {
      const V end = select(p == V(upper_ ? 1 : 0), V(D::kLowest), V(D::kHighest));
      return select((p == V(0) || p == V(1)) && has_limit(), end, atom_);
    };
    return select(is_probability(p), select_rare(!regular_, degenerate, solve(p).x), nan<V>());
  }

  // With F(x, parameters) = p and f = dF/dx, each derivative follows from that of F - p being 0.
  EXT_OUTLINE_ON_CPU Gradient<V> quantile_gradient(unsigned wanted, V p, double tolerance) const {
    Point point;
    Gradient<Scaled<V>> slopes;
    if (any(!is_nearly_normal(p))) {
      point = solve(p);
      slopes = quantile_slopes(wanted, point, tolerance);
    }
    return each_wanted<kCount + 1>(wanted, [&](int i) {
      const auto orders = Orders<kCount + 1>::once_in(i);
      return quantile_partial(orders, p,
                              [&] { return with_ends(orders, p, point, unscaled(slopes[i])); });
    });
  }

  EXT_OUTLINE_ON_CPU V quantile_second_partial(Orders<kCount + 1> orders, V p) const {
    return quantile_partial(orders, p, [&] { return implicit_second_partial(orders, p); });
  }

 private:
  static constexpr unsigned kInPoint = 1 << kCount;  // the last bit of `wanted`
  static constexpr bool kHasSpread = requires(Parameters shapes) { D::spread(shapes); };

  static EXT_INLINE auto is_probability(V p) { return p >= V(0) && p <= V(1); }

  static EXT_INLINE Point locate(V x) { return D::locate(select(D::holds(x), x, V(0.5))); }

  EXT_OUTLINE_ON_CPU Point solve(V given) const {
    const V p = select(is_probability(given), given, V(0.5));
    return D::solve(parameters_, upper_ ? V(1) - p : p, upper_ ? p : V(1) - p);
  }

  // Whether the quantiles at 0 and 1 exist, as in SciPy: an atom, or two infinite shapes.
  EXT_INLINE auto has_limit() const {
    auto positive = given_[0] > V(0);
    for (const V& parameter : given_) {
      positive = positive && parameter > V(0);
    }
    return positive || !isnan(atom_);
  }

  // Where a derivative is NaN because a parameter is too large or too small.
  EXT_INLINE auto out_of_reach(bool second_order) const {
    auto beyond = D::is_distorted(given_);
    if (second_order) {
      for (const V& parameter : given_) {
        beyond = beyond || beyond_second_order(parameter);
      }
    }
    return beyond && regular_;
  }

  // There a derivative in the parameter i has a logarithm that outgrows its stand-in.
  static EXT_INLINE Condition<V> at_finite_end(int i, const Point& point) {
    if constexpr (requires { D::log_distance(i, point); }) {
      return D::log_distance(i, point) <= V(-kLogOfInfinity);
    } else {
      return V(0) < V(0);
    }
  }

  // A derivative of the function, from that of the mass below x where the parameters are regular.
  EXT_INLINE V with_cdf_limits(Orders<kCount + 1> orders, V x, V lower) const {
    const auto degenerate = [&] {
      // On the atom the function jumps in x, and stands still in the parameters if it has a value.
      const V on_atom = orders.in[kCount] > 0 ? nan<V>() : D::on_atom(x) * V(0);
      return select(x < atom_ || x > atom_, V(0), select(x == atom_, on_atom, nan<V>()));
    };
    const V result = select_rare(!regular_, degenerate, upper_ ? -lower : lower);
    // The density's own slope is a closed form, which holds for all parameters.
    const bool by_second_order_dual = orders.total() == 2 && orders.first() < kCount;
    return select(D::holds(x) && !out_of_reach(by_second_order_dual), result, nan<V>());
  }

  // Where the quantile's derivatives come from cornish_fisher.h.
  EXT_INLINE Condition<V> is_nearly_normal(V p) const {
    auto large = V(int{kHasSpread}) > V(0) && p > V(0) && p < V(1);
    for (const V& shape : parameters_) {
      large = large && shape >= V(kCornishFisherFrom);
    }
    return large;
  }

  // A derivative of the quantile, from `implicitly()` unless the shapes are large or not regular.
  template <typename Implicitly>
  EXT_INLINE V quantile_partial(Orders<kCount + 1> orders, V p, Implicitly implicitly) const {
    V result;
    if constexpr (kHasSpread) {
      result =
          branch(is_nearly_normal(p), [&] { return nearly_normal_partial(orders, p); }, implicitly);
    } else {
      result = implicitly();
    }
    const auto defined =
        is_probability(p) && (regular_ || !isnan(atom_)) && !out_of_reach(orders.total() == 2);
    return select(defined, select(regular_, result, V(0)), nan<V>());
  }

  // A second derivative is taken along the quantile's tangent. At a fixed x, its terms would cancel
  // in proportion to a large shape.
  EXT_INLINE V implicit_second_partial(Orders<kCount + 1> orders, V p) const {
    const int i = orders.first();
    const int j = orders.second();
    const Point point = solve(p);
    const auto slopes = quantile_slopes(1 << i | 1 << j, point, kFullPrecision);
    const Scaled<V>& x_i = slopes[i];
    const Scaled<V>& x_j = slopes[j];
    const Scaled<V> rate = slopes[kCount].times(V(upper_ ? 1 : -1));  // -1 / f
    const auto second = [&] {
      if (i == kCount) {
        return (x_i * x_j * D::log_slope(parameters_, point)).times(V(-1));
      }
      return j == kCount ? x_j * relative_mixed_partial(i, point, rate, x_i)
                         : rate * mass_bend(i, j, point, Moving<V>{x_i, x_j});
    };
    return with_ends(orders, p, point, unscaled(second()));
  }

  // `usual`, or the limit of a derivative of the quantile at an end of the support.
  EXT_INLINE V with_ends(Orders<kCount + 1> orders, V p, const Point& point, V usual) const {
    const int i = orders.first();
    const V sign(upper_ && orders.in[kCount] == 1 ? -1 : 1);
    // -d^(1 - a) log(d), as the distance d tends to zero
    if (i < kCount && orders.in[kCount] > 0) {
      const V limit = select(parameters_[i] < V(1), V(0), sign * infinity<V>());
      usual = select(at_finite_end(i, point), limit, usual);
    }
    if constexpr (requires { D::at_infinity(orders, given_, p); }) {
      return select_rare((p == V(0) || p == V(1)) && !is_finite(point.x),
                         [&] { return sign * D::at_infinity(orders, given_, point.x); }, usual);
    } else {
      return usual;
    }
  }

  // With the normal density n, dz/dp = 1 / n(z) and d^2 z / dp^2 = z / n(z)^2.
  EXT_OUTLINE V nearly_normal_partial(Orders<kCount + 1> orders, V p) const {
    const int i = orders.first();
    const int j = orders.second();
    const int in_p = orders.in[kCount];
    const V z = ndtri(p) * V(upper_ ? -1 : 1);
    const V slope = with_dual_of_order<V>(orders.total(), [&]<typename A>(A) {
      A moving = variable<A>(z, V(int{i == kCount}), V(int{j == kCount}));
      if constexpr (std::same_as<A, Dual<Dual<V>>>) {
        moving.slope.slope = in_p == 2 ? z : V(0);
      }
      return highest(cornish_fisher_quantile(D::spread(variables<A>(parameters_, i, j)), moving));
    });
    const Extended<V> log_rate = (z * V(0.5)) * Extended<V>(z) + V(kHalfLog2Pi);
    return unscaled(Scaled<V>{V(in_p) * log_rate, upper_ && in_p == 1 ? -slope : slope});
  }

  // The highest derivative that the dual numbers carry, of the mass below the point.
  template <typename A, typename At>
  static EXT_OUTLINE Scaled<V> highest_of_mass(const std::array<A, kCount>& parameters,
                                               const At& at) {
    const Tail<A> tail = D::tail(parameters, at, kFullPrecision);
    return highest(tail.mass).times(select(tail.is_lower, V(1), V(-1)));
  }

  // The first derivatives of the mass below the point. If one in a parameter is wanted, they all
  // move, so that a series stops at the same term whichever it is.
  EXT_OUTLINE_ON_CPU Gradient<Scaled<V>> mass_slopes(unsigned wanted, const Point& point,
                                                     double tolerance) const {
    Gradient<Scaled<V>> slopes;
    if (wanted == kInPoint) {
      slopes[kCount] = D::density(parameters_, point);
      return slopes;
    }
    // A huge parameter moves in proportion to itself, or the slope of its reciprocal would
    // underflow from 2^511 on. Up to 2^200, even its fifth power is in range.
    using A = Dual<V, kCount>;
    const auto huge = [&](int i) { return parameters_[i] > V(0x1p200); };
    std::array<A, kCount> parameters;
    for (int i = 0; i < kCount; ++i) {
      parameters[i] = A(parameters_[i]);
      parameters[i][i] = select(huge(i), parameters_[i], V(1));
    }
    const TailAndDensity<A> at = D::tail_and_density(parameters, point, wanted, tolerance);
    for (int i = 0; i < kCount; ++i) {
      const Scaled<V> slope =
          slope_in(i, at.tail.mass).times(select(at.tail.is_lower, V(1), V(-1)));
      slopes[i] = select_rare(
          huge(i), [&] { return slope.times_exp(-log_extended(parameters_[i])); }, slope);
    }
    slopes[kCount] = at.density;
    return slopes;
  }

  // Those of the quantile: 1 / f in the probability, which is always there, and -(dF / da) / f in a
  // parameter a.
  EXT_OUTLINE_ON_CPU Gradient<Scaled<V>> quantile_slopes(unsigned wanted, const Point& point,
                                                         double tolerance) const {
    auto slopes = mass_slopes(wanted | kInPoint, point, tolerance);
    const Scaled<V> rate = Scaled<V>(-1) / slopes[kCount];
    for (int i = 0; i < kCount && wanted != kInPoint; ++i) {
      slopes[i] = rate * slopes[i];
    }
    slopes[kCount] = rate.times(V(upper_ ? 1 : -1));
    return slopes;
  }

  // In the parameters i and j, as the point stays or moves.
  template <typename Motion>
  EXT_INLINE Scaled<V> mass_bend(int i, int j, const Point& point, const Motion& motion) const {
    using A = Dual<Dual<V>>;
    return highest_of_mass(variables<A>(parameters_, i, j), D::template moved<A>(point, motion));
  }

  // The derivative in parameter i of log(dx / dp) = -log(f), along the tangent.
  EXT_INLINE Scaled<V> relative_mixed_partial(int i, const Point& point, const Scaled<V>& rate,
                                              const Scaled<V>& x_i) const {
    // A large parameter moves in proportion to itself, so that its effect on x cannot underflow.
    const V pace = at_least(parameters_[i], V(1));
    auto parameters = variables<Dual<V>>(parameters_, i, i);
    parameters[i].slope = pace;
    const auto at = D::template moved<Dual<V>>(point, Moving<V>{x_i.times(pace), x_i.times(pace)});
    // F would stand still along an exact tangent. Its drift makes up for the rounding of x_i.
    const Scaled<V> drift = highest_of_mass(parameters, at) * D::log_slope(parameters_, point);
    return (rate * (highest(D::density(parameters, at)) + drift.times(V(-1)))).times(V(1) / pace);
  }

  Parameters given_;
  Parameters parameters_;
  Condition<V> regular_;
  V atom_;
  bool upper_;
};

}  // namespace ext::math::inline EXT_TARGET
