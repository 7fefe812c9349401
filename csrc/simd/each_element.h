// A function of plain numbers on lanes, for the integer arithmetic that has no vector primitive.
// The compiler vectorizes it where it can.
#pragma once

#include "simd/scalar.h"

namespace ext::simd::inline EXT_TARGET {

template <typename Function, Number T>
EXT_INLINE T each_element(Function function, T a, T b) {
  return function(a, b);
}

template <typename Function, typename V>
  requires(!Number<V>)
EXT_INLINE V each_element(Function function, V a, V b) {
  const auto on_registers = [&]<typename R>(const R& first, const R& second) {
    constexpr int kCount = R::size();
    element_t<R> x[kCount], y[kCount];
    first.store(x);
    second.store(y);
    EXT_KEEP_LOOP
    for (int i = 0; i < kCount; ++i) {
      x[i] = function(x[i], y[i]);
    }
    return R::loadu(x);
  };
  return each(on_registers, a, b);
}

}  // namespace ext::simd::inline EXT_TARGET
