// The complete elliptic integrals of the parameter m. Up to 1/2 they are polynomials. Above, they
// follow from those of 1 - m through the nome and Legendre's relation (Fukushima, 2009). A negative
// m is mapped to m / (m - 1).
#pragma once

#include "math/coefficients/elliptic.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

template <typename V>
class Elliptic {
 public:
  EXT_INLINE explicit Elliptic(V m) : m_(m), negative_(m < V(0)) {
    const auto stretch = two_sum(V(1), at_least(-m, V(0)));
    root_ = sqrt(stretch.hi);
    root_error_ = V(0.5) * (fma(-root_, root_, stretch.hi) + stretch.lo) / stretch.hi;

    const auto above = m > V(0.5) || m < V(-1);
    const V near = select(above, select(negative_, V(1), V(1) - m), abs(m)) / stretch.hi;
    const V tail = fitted::elliptic_k_remainder(near);
    const V k_over_pi = fma(near, tail, V(0.5));
    const V d = fitted::elliptic_d(near);
    const V pi(std::numbers::pi);
    const V angle =
        unless(above, [&] { return -log_plus(near, fitted::log_nome_regular(near)); }, pi);
    k_ = fma(angle, fma(near, tail, -root_error_ * k_over_pi), V(0.5) * angle);
    e_ = select(above, fma(angle * near, d * V(std::numbers::inv_pi), V(0.5) / k_over_pi),
                fma(near, fma(pi, tail, -d), V(0.5) * pi));
    b_ = select(above, fma(-near, k_, e_) / (V(1) - near), k_ - d);
    d_ = select(above, (k_ - e_) / (V(1) - near), d);
  }

  EXT_INLINE V k() const { return with_limits(k_ / root_, V(0), infinity<V>()); }

  EXT_INLINE V e() const {
    return with_limits(fma(e_, root_, e_ * root_ * root_error_), infinity<V>(), V(1));
  }

  // B / (2 (1 - m)) and -D / 2. The map of a negative m exchanges B and D.
  EXT_INLINE V k_slope() const {
    const V b = select(negative_, d_, b_) / root_;
    return with_limits(V(0.5) * b / (V(1) - m_), V(0), infinity<V>());
  }

  EXT_INLINE V e_slope() const {
    const V d = select(negative_, b_, d_) / root_;
    return with_limits(V(-0.5) * d, V(0), -infinity<V>());
  }

 private:
  EXT_INLINE V with_limits(V usual, V far_below, V at_one) const {
    const V limit = select(m_ == V(1), at_one, select(negative_, far_below, nan<V>()));
    return select(m_ < V(1) && m_ > -infinity<V>(), usual, limit);
  }

  V m_;
  decltype(V(0) < V(0)) negative_;
  // sqrt(1 - m) for a negative m, else 1, and the share that it lacks. k_ makes up for that.
  V root_, root_error_;
  // At the mapped parameter: K, E, B = (E - (1 - m) K) / m and D = (K - E) / m.
  V k_, e_, b_, d_;
};

}  // namespace ext::math::inline EXT_TARGET
