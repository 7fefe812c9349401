#pragma once

#include "kernel/function.h"
#include "math/remainder.h"
#include "simd/each_element.h"

namespace ext::ops::remainders::inline EXT_TARGET {

using math::Rounding;

template <Rounding kRounding>
struct Remainder {
  template <Real T>
  struct Value : Pointwise<T, Integer<T> ? Cost::Heavy : Cost::Light> {
    template <typename V>
    EXT_INLINE V operator()(V x, V y) const {
      if constexpr (Integer<T>) {
        return each_element([](T a, T b) { return math::integer_remainder<kRounding>(a, b); }, x,
                            y);
      } else {
        return math::remainder<kRounding>(x, y);
      }
    }
  };

  // In the divisor.
  template <Floating T>
  struct Backward : Pointwise<T, Cost::Light> {
    template <typename V>
    EXT_INLINE V operator()(V grad, V x, V y) const {
      return chain(grad, -math::whole_quotient<kRounding>(x, y));
    }
  };
};

using Kernels =
    KernelList<Remainder<Rounding::Truncate>::Value, Remainder<Rounding::Truncate>::Backward,
               Remainder<Rounding::Floor>::Value, Remainder<Rounding::Floor>::Backward>;

}  // namespace ext::ops::remainders::inline EXT_TARGET
