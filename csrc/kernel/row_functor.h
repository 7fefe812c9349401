// A functor that works along a dimension. Its call operator takes `rows`, one or several, and says
// which passes to make over them. The back ends decide what a lane is and where the data lies.
//
// `Rows::Value` holds a number for each row. A pass takes a function of one lane per input. That
// lane type V may be wider than Value, so a row's number enters as V(number).
//
//   greatest()                  The maximum of the first input. It may or may not pass over a NaN.
//   sum(term)                   In the order of numeric/summation.h.
//   write(result)               Stores each element's result.
//   sum_and_keep(term)          A sum whose terms may take the place of the input or the output,
//   write_kept(term, finish)    and so the pass after it, which stores finish(term).
//   per_row(), write_per_row()  The operands that have one element for each row.
//   scan(a, b, c, d)            Stores d(c(b(a(inputs)))), where the first three return arrays of
//                               the next one's arguments. a and c see Values in the row's order,
//                               and may have a state. b and d have none, and do the costly work.
#pragma once

#include "kernel/functor.h"
#include "kernel/row_operands.h"
#include "numeric/summation.h"

namespace ext::inline EXT_TARGET {

// The kLongRow of a scan, which is always quicker with a row in each lane.
constexpr int64_t kScanned = std::numeric_limits<int64_t>::max();

// It has no members, and its call operator depends on T only through Wide<T>. Contiguous rows are
// turned so that each has a lane, unless they have kLongRow elements or more.
template <typename T, int kInputs, int64_t kLongRow, typename Compute = Wide<T>>
struct AlongRows {
  using stored_t = T;
  using output_t = T;
  using inputs_t = std::conditional_t<kInputs == 1, std::tuple<T>, std::tuple<T, T>>;
  using compute_t = Compute;
  static constexpr Cost cost = Cost::Heavy;
  static constexpr int row_inputs = kInputs;
  static constexpr int64_t long_row = kLongRow;
};

template <typename Functor>
concept WorksAlongRows = requires { Functor::row_inputs; };

template <WorksAlongRows Functor, typename... Inputs>
struct Signature<Functor, std::tuple<Inputs...>> {
  using inputs_t = std::tuple<Inputs...>;
  static constexpr int inputs = sizeof...(Inputs);
  static constexpr int outputs = 1;
  static constexpr bool is_uniform = true;
};

// function(values[0], values[1], ...)
template <typename Function, typename V, size_t kCount>
EXT_INLINE auto call_with(Function&& function, const std::array<V, kCount>& values) {
  static_assert(kCount <= 3);
  if constexpr (kCount == 1) {
    return function(values[0]);
  } else if constexpr (kCount == 2) {
    return function(values[0], values[1]);
  } else {
    return function(values[0], values[1], values[2]);
  }
}

}  // namespace ext::inline EXT_TARGET
