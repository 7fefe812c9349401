// A distribution function, its inverse, and the derivatives of both, in double.
//
// A distribution D states only what is particular to it:
//   Parameters<A>             an array
//   Point<V>                  a place in the support, with `x` and the logarithms that it needs
//   locate(x), holds(x)       the point at x, and whether x is in the support
//   is_regular(parameters)    where not, all the mass is at atom(parameters), which may be NaN
//   tamed(parameters)         the same distribution, with no parameter that could overflow
//   tail(parameters, point, tolerance), density(parameters, point)
//   log_slope(parameters, point)   the derivative in x of log(density)
//   solve(parameters, p, q)   the point with the mass p below it, and q above
#pragma once

#include "math/extended.h"
#include "math/iteration.h"
#include "math/partial.h"

namespace ext::math {

// The mass on whichever side of a point keeps its digits.
template <typename A>
struct Tail {
  Scaled<A> mass;
  Condition<A> is_lower;
};

// erfc(z) / 2 + e^(-z^2) correction, for z >= 0: the form of every uniform expansion.
template <typename A>
EXT_INLINE Scaled<A> corrected_normal_tail(const Extended<A>& square, const A& z,
                                           const A& correction) {
  return {-square, erfcx(z) * Plain<A>(0.5) + correction};
}

template <typename D, typename V>
class Distribution {
 public:
  using Parameters = typename D::template Parameters<V>;
  using Point = typename D::template Point<V>;
  static constexpr int kCount = std::tuple_size_v<Parameters>;

  // With `upper`, the function is the mass above a point.
  EXT_INLINE Distribution(const Parameters& given, bool upper)
      : regular_(D::is_regular(given)), atom_(D::atom(given)), upper_(upper) {
    for (int i = 0; i < kCount; ++i) {
      parameters_[i] = select(regular_, given[i], V(1));
    }
    parameters_ = D::tamed(parameters_);
  }

  EXT_INLINE V cdf(V x, double tolerance) const {
    const Tail<V> tail = D::tail(parameters_, locate(x), tolerance);
    const V mass = value_of(tail.mass);
    const V usual = select(upper_ ? tail.is_lower : !tail.is_lower, V(1) - mass, mass);
    return restricted(x, usual, select(upper_ ? x < atom_ : x > atom_, V(1), V(0)));
  }

  EXT_INLINE V cdf_partial(Orders<kCount + 1> orders, V x) const {
    const Point point = locate(x);
    const V partial =
        value_of(orders.in[kCount] == 2
                     ? D::density(parameters_, point) * D::log_slope(parameters_, point)
                     : lower_partial(orders.total(), orders.first(), orders.second(), point));
    return restricted(x, upper_ ? -partial : partial, V(0));
  }

  EXT_INLINE V quantile(V p) const {
    return select(is_probability(p), select(regular_, solve(p).x, atom_), nan<V>());
  }

  // With F(x, parameters) = p and f = dF/dx, each derivative follows from that of F - p being 0.
  EXT_INLINE V quantile_partial(Orders<kCount + 1> orders, V p) const {
    const Point point = solve(p);
    const Scaled<V> rate = Scaled<V>(-1) / D::density(parameters_, point);
    const auto slope = [&](int i) {
      return i == kCount ? rate.times(V(upper_ ? 1 : -1)) : rate * lower_partial(1, i, i, point);
    };
    const int i = orders.first();
    const int j = orders.second();
    const Scaled<V> x_i = slope(i);
    Scaled<V> sum = x_i;
    if (orders.total() == 2) {
      const Scaled<V> x_j = i == j ? x_i : slope(j);
      sum = (x_i * x_j * D::log_slope(parameters_, point)).times(V(-1));
      if (i < kCount) {
        sum = sum + rate * lower_partial(2, i, kCount, point) * x_j;
      }
      if (j < kCount) {
        sum =
            sum + rate * (lower_partial(2, j, kCount, point) * x_i + lower_partial(2, i, j, point));
      }
    }
    const V result = value_of(sum);
    return select(is_probability(p) && (regular_ || !isnan(atom_)), select(regular_, result, V(0)),
                  nan<V>());
  }

 private:
  static EXT_INLINE auto is_probability(V p) { return p >= V(0) && p <= V(1); }

  static EXT_INLINE Point locate(V x) { return D::locate(select(D::holds(x), x, V(0.5))); }

  EXT_INLINE Point solve(V given) const {
    const V p = select(is_probability(given), given, V(0.5));
    return D::solve(parameters_, upper_ ? V(1) - p : p, upper_ ? p : V(1) - p);
  }

  // On the atom itself there is no limit.
  EXT_INLINE V restricted(V x, V usual, V beside_atom) const {
    const V degenerate = select(x < atom_ || x > atom_, beside_atom, nan<V>());
    return select(D::holds(x), select(regular_, usual, degenerate), nan<V>());
  }

  // A derivative of the mass below the point, in the arguments i <= j, at most once in x.
  EXT_OUTLINE Scaled<V> lower_partial(int order, int i, int j, const Point& point) const {
    if (j == kCount) {
      return order == 1 ? D::density(parameters_, point)
                        : highest(D::density(variables<Dual<V>>(parameters_, i, i), point));
    }
    return with_dual_of_order<V>(order, [&]<typename A>(A) {
      const Tail<A> tail = D::tail(variables<A>(parameters_, i, j), point, kFullPrecision);
      return highest(tail.mass).times(select(tail.is_lower, V(1), V(-1)));
    });
  }

  Parameters parameters_;
  Condition<V> regular_;
  V atom_;
  bool upper_;
};

}  // namespace ext::math
