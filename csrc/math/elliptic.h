// The complete elliptic integrals K and E, after Fukushima, Celestial Mechanics and Dynamical
// Astronomy 105 (2009), 305-328.
#pragma once

#include "math/coefficients/elliptic.h"
#include "math/log.h"

namespace ext::math::inline EXT_TARGET {

// K(m), E(m) and their slopes, for a parameter m <= 1; NaN above.
//   0 <= m <= 1/2   polynomials
//   m > 1/2         from those at 1 - m, whose nome is q: K(m) = -log(q) K(1 - m) / pi, and
//                   E by Legendre's relation (DLMF 19.7(i))
//   m < 0           from those at m / (m - 1), which is above 1/2 for m < -1 (DLMF 19.7(ii))
// So the polynomials never come nearer than 1/2 to the singularity at 1.
template <typename V>
class Elliptic {
 public:
  EXT_INLINE explicit Elliptic(V m) : m_(m), negative_(m < V(0)) {
    const auto stretch = two_sum(V(1), at_least(-m, V(0)));
    root_ = sqrt(stretch.hi);
    root_error_ = V(0.5) * (fma(-root_, root_, stretch.hi) + stretch.lo) / stretch.hi;

    const auto above = m > V(0.5) || m < V(-1);
    // The mapped parameter, or above 1/2 its complement.
    const V reduced = select(above, select(negative_, V(1), V(1) - m), abs(m)) / stretch.hi;
    const V remainder = fitted::elliptic_k_remainder(reduced);
    const V k_over_pi = fma(reduced, remainder, V(0.5));
    const V d = fitted::elliptic_d(reduced);
    const V pi(std::numbers::pi);
    const V factor = select_rare(
        above, [&] { return -log_plus(reduced, fitted::log_nome_regular(reduced)); }, pi);
    k_ = fma(factor, fma(reduced, remainder, -root_error_ * k_over_pi), V(0.5) * factor);
    e_ = select(above, fma(factor * reduced, d * V(std::numbers::inv_pi), V(0.5) / k_over_pi),
                fma(reduced, fma(pi, remainder, -d), V(0.5) * pi));
    b_ = select(above, fma(-reduced, k_, e_) / (V(1) - reduced), k_ - d);
    d_ = select(above, (k_ - e_) / (V(1) - reduced), d);
  }

  EXT_INLINE V k() const { return with_limits(k_ / root_, V(0), infinity<V>()); }

  EXT_INLINE V e() const {
    return with_limits(fma(e_, root_, e_ * root_ * root_error_), infinity<V>(), V(1));
  }

  // K' = B / (2 (1 - m)) and E' = -D / 2. The map of a negative m exchanges B and D.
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
