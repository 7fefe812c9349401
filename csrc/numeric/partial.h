// A request for a partial derivative of a function of N arguments.
#pragma once

#include <array>
#include <utility>

#include "numeric/dual.h"

namespace ext::numeric::inline EXT_TARGET {

// How many times to differentiate in each argument.
template <size_t N>
struct Orders {
  int in[N];

  // The first derivative in argument i.
  static EXT_INLINE Orders once_in(int i) {
    Orders orders{};
    orders.in[i] = 1;
    return orders;
  }

  EXT_INLINE int total() const {
    int sum = 0;
    for (const int order : in) {
      sum += order;
    }
    return sum;
  }

  // The arguments of the two differentiations. In a first derivative they are the same.
  EXT_INLINE int first() const {
    int argument = 0;
    while (in[argument] == 0) {
      ++argument;
    }
    return argument;
  }

  EXT_INLINE int second() const {
    int argument = N - 1;
    while (in[argument] == 0) {
      --argument;
    }
    return argument;
  }
};

// The first derivatives in the arguments whose bits are set in `wanted`, as slope(i) gives them.
template <size_t N, typename Slope>
EXT_INLINE auto each_wanted(unsigned wanted, Slope slope) {
  using V = decltype(slope(0));
  std::array<V, N> gradient;
  EXT_KEEP_LOOP
  for (int i = 0; i < int{N}; ++i) {
    gradient[i] = wanted >> i & 1 ? slope(i) : V(0);
  }
  return gradient;
}

// Whether a parameter is too large or too small for a second derivative, which is then NaN. Dual
// numbers form its cube, and that of its reciprocal, which are in range up to 5e102. Zero and
// infinity have their limits.
template <typename V>
EXT_INLINE auto beyond_second_order(V parameter) {
  const V size = abs(parameter);
  return (size > V(1e100) && size < infinity<V>()) || (size < V(1e-100) && size > V(0));
}

// The arguments as dual numbers, of which those at `first` and `second` move.
template <typename A, typename V, size_t N>
EXT_INLINE std::array<A, N> variables(const std::array<V, N>& at, int first, int second) {
  std::array<A, N> result;
  for (int i = 0; i < int{N}; ++i) {
    result[i] = variable<A>(at[i], V(int{i == first}), V(int{i == second}));
  }
  return result;
}

// Returns body(A()) for the dual number A of the first or the second order.
template <typename V, typename Body>
EXT_INLINE auto with_dual_of_order(int order, Body body) {
  return order == 1 ? body(Dual<V>(0)) : body(Dual<Dual<V>>(0));
}

}  // namespace ext::numeric::inline EXT_TARGET
