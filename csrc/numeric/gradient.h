// A gradient from two methods: a quick one for ordinary arguments, and a general one for the rest.
#pragma once

#include "numeric/partial.h"

namespace ext::numeric::inline EXT_TARGET {

// `all()` returns an array of first derivatives, which holds on the lanes that are `ordinary`. On
// the others, `one(orders)` gives each derivative whose bit is set in `wanted`.
template <typename Mask, typename All, typename One>
EXT_INLINE auto with_rare_slopes(unsigned wanted, Mask ordinary, All all, One one) {
  using Gradient = decltype(all());
  constexpr int kCount = std::tuple_size_v<Gradient>;
  Gradient gradient = any(ordinary) ? all() : Gradient{};
  if (any(!ordinary)) {
    EXT_KEEP_LOOP
    for (int i = 0; i < kCount; ++i) {
      if (wanted >> i & 1) {
        gradient[i] = select(ordinary, gradient[i], one(Orders<kCount>::once_in(i)));
      }
    }
  }
  return gradient;
}

}  // namespace ext::numeric::inline EXT_TARGET
