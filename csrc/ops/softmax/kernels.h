// Softmax and its kin. kernel/row_functor.h describes the passes.
#pragma once

#include "kernel/row_functor.h"
#include "math/softmax.h"

namespace ext::ops::softmax::inline EXT_TARGET {

// Where a row by itself becomes quicker than a row per lane: sooner if there is little arithmetic
// to hide the turning.
constexpr int64_t kLongForSums = 16;
constexpr int64_t kLongForExponentials = 256;

// log(sum(e^(x - top))). One of the top's own terms is left to log1p, which keeps the digits of
// the others however small they are. An infinite top is no special case.
template <typename Rows, typename S>
EXT_INLINE S log_of_relative_sum(Rows& rows, S top) {
  const math::RelativeExp<S> term(top);
  const S below = rows.sum([&]<typename V>(V x) { return select(x == V(top), V(0), term(x)); });
  const S ties = rows.sum([&]<typename V>(V x) { return select(x == V(top), V(1), V(0)); });
  return math::log1p(term.lowered(below) + (ties - S(1)));
}

template <Floating T>
struct Softmax : AlongRows<T, 1, kLongForExponentials> {
  template <typename Rows, typename S = typename Rows::Value>
  EXT_INLINE void operator()(Rows& rows) const {
    const math::RelativeExp<S> term(rows.greatest());
    const S scale = S(1) / rows.sum_and_keep(term);
    rows.write_kept(term, [&]<typename V>(V kept) { return kept * V(scale); });
  }
};

template <Floating T>
struct LogSoftmax : AlongRows<T, 1, kLongForExponentials> {
  template <typename Rows, typename S = typename Rows::Value>
  EXT_INLINE void operator()(Rows& rows) const {
    const S top = rows.greatest();
    const S log_sum = log_of_relative_sum(rows, top) + (top - top);  // NaN for an infinite top
    rows.write([&]<typename V>(V x) { return (x - V(top)) - V(log_sum); });
  }
};

template <Floating T>
struct LogSumExp : AlongRows<T, 1, kLongForExponentials> {
  template <typename Rows>
  EXT_INLINE void operator()(Rows& rows) const {
    const auto top = rows.greatest();
    rows.write_per_row(top + log_of_relative_sum(rows, top));
  }
};

// Whether a row's gradients are all zero. A row that was masked whole has NaN for its results.
template <typename Rows>
EXT_INLINE auto size_of_gradients(Rows& rows) {
  return rows.sum([]<typename V>(V grad, V) { return abs(grad); });
}

// y (g - sum(g y))
template <Floating T>
struct SoftmaxBackward : AlongRows<T, 2, kLongForSums> {
  template <typename Rows, typename S = typename Rows::Value>
  EXT_INLINE void operator()(Rows& rows) const {
    const S mean = rows.sum([]<typename V>(V grad, V y) { return grad * y; });
    const auto result = [&]<typename V>(V grad, V y) { return y * (grad - V(mean)); };
    if (C10_LIKELY(!any(isnan(mean)))) {
      return rows.write(result);
    }
    const S size = select(isnan(mean), size_of_gradients(rows), S(1));
    rows.write(
        [&]<typename V>(V grad, V y) { return select(V(size) == V(0), V(0), result(grad, y)); });
  }
};

// g - e^y sum(g). With e^y = 2^k (1 + excess), the 1 comes off first, so the gradient of a cross
// entropy keeps its digits where the prediction is nearly certain.
template <Floating T>
struct LogSoftmaxBackward : AlongRows<T, 2, kLongForSums> {
  template <typename Rows, typename S = typename Rows::Value>
  EXT_INLINE void operator()(Rows& rows) const {
    const S total = rows.sum([]<typename V>(V grad, V) { return grad; });
    rows.write([&]<typename V>(V grad, V y) {
      const auto [k, excess] = math::exp_parts(y);
      const V leading = ldexp(-V(total), k);
      return select(V(total) == V(0), grad, fma(leading, excess, grad + leading));
    });
  }
};

// g softmax(x), with a gradient for each row. Beside +inf, a finite element gets zero.
template <Floating T>
struct LogSumExpBackward : AlongRows<T, 1, kLongForExponentials> {
  template <typename Rows, typename S = typename Rows::Value>
  EXT_INLINE void operator()(Rows& rows) const {
    const S grad = rows.per_row();
    const S top = rows.greatest();
    const auto unbounded = top == infinity<S>();
    const S nan_or_zero =
        any(unbounded) ? rows.sum([]<typename V>(V x) { return select(isnan(x), x, V(0)); }) : S(0);
    const math::RelativeExp<S> term(top);
    const S scale = select(unbounded, nan_or_zero, S(1) / rows.sum_and_keep(term));
    rows.write_kept(term, [&]<typename V>(V kept) {
      return select(V(grad) == V(0), V(0), kept * V(scale) * V(grad));
    });
  }
};

// top + log1p(rest / largest), with the running maximum and sum. It is computed in double, as
// ATen's is, which for a narrower result also takes the place of compensation.
template <Floating T>
struct LogCumSumExp : AlongRows<T, 1, kScanned, double> {
  template <typename Rows, typename S = typename Rows::Value>
  EXT_INLINE void operator()(Rows& rows) const {
    S greatest = -infinity<S>();
    math::RunningExpSum<S, std::same_as<T, double>> sum;
    rows.scan(
        [&](S x) { return std::array{greatest = at_least(greatest, x), x}; },
        []<typename V>(V top, V x) {
          const V anchor = math::anchor_of(top);
          return std::array{top, anchor, math::exp_of_difference(x, anchor)};
        },
        [&](S top, S anchor, S term) {
          sum.add(anchor, term);
          return std::array{top, sum.largest(), sum.rest()};
        },
        []<typename V>(V top, V largest, V rest) { return top + math::log1p(rest / largest); });
  }
};

// The sum of v[i] e^(level[i] - level[j]) over i <= j. Every derivative of logcumsumexp is made of
// these. A zero stays zero, whatever the levels.
template <Floating T>
struct DiscountedCumSum : AlongRows<T, 2, kScanned, double> {
  template <typename Rows, typename S = typename Rows::Value>
  EXT_INLINE void operator()(Rows& rows) const {
    S last = -infinity<S>(), sum = S(0);
    rows.scan(
        [&](S v, S level) {
          const S before = last;
          return std::array{v, before, last = level};
        },
        []<typename V>(V v, V before, V level) {
          return std::array{v, math::exp_of_difference(before, level)};
        },
        [&](S v, S discount) {
          return std::array{sum = select(sum == S(0), v, fma(sum, discount, v))};
        },
        []<typename V>(V result) { return result; });
  }
};

using Kernels = KernelList<Softmax, LogSoftmax, LogSumExp, SoftmaxBackward, LogSoftmaxBackward,
                           LogSumExpBackward, LogCumSumExp, DiscountedCumSum>;

}  // namespace ext::ops::softmax::inline EXT_TARGET
