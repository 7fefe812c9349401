#pragma once

#include "kernel/functor.h"
#include "math/power.h"
#include "math/progression.h"

namespace ext::ops::ranges::inline EXT_TARGET {

template <Floating T>
struct Arange : Generator<T, Cost::Copy, double> {
  double start;
  double step;

  Arange(double start, double step) : start(start), step(step) {}

  template <typename V>
  EXT_INLINE V operator()(V i) const {
    return fma(i, V(step), V(start));
  }
};

// The narrowest type that wraps around as T does, and is not promoted to a signed int.
template <typename T>
using Wrapping = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

template <Integer T>
struct IntegerArange : Generator<T, Cost::Copy, Wrapping<T>> {
  Wrapping<T> start;
  Wrapping<T> step;

  IntegerArange(uint64_t start, uint64_t step) : start(start), step(step) {}

  EXT_INLINE T operator()(Wrapping<T> i) const { return static_cast<T>(start + i * step); }
};

// An integer dtype with a fractional start or step.
template <Integer T>
struct TruncatedArange : Generator<T, Cost::Light, int64_t> {
  math::MixedNumber start;
  math::MixedNumber step;

  TruncatedArange(math::MixedNumber start, math::MixedNumber step) : start(start), step(step) {}

  EXT_INLINE T operator()(int64_t i) const {
    return static_cast<T>(math::truncated_term(start, step, i));
  }
};

template <typename T>
  requires Real<T> || ComplexNumber<T>
struct Linspace;

template <Floating T>
struct Linspace<T> : Generator<T, Cost::Copy, double> {
  math::Spacing spacing;

  Linspace(double start, double end, int64_t steps) : spacing(start, end, steps) {}

  template <typename V>
  EXT_INLINE V operator()(V i) const {
    return spacing(i);
  }
};

template <Integer T>
struct Linspace<T> : Generator<T, Cost::Light, int64_t> {
  math::IntegerSpacing spacing;

  Linspace(int64_t start, int64_t end, int64_t steps) : spacing(start, end, steps) {}

  EXT_INLINE T operator()(int64_t i) const { return static_cast<T>(spacing(i)); }
};

template <ComplexNumber T>
struct Linspace<T> : Generator<T, Cost::Light, int64_t> {
  math::Spacing real;
  math::Spacing imag;

  Linspace(c10::complex<double> start, c10::complex<double> end, int64_t steps)
      : real(start.real(), end.real(), steps), imag(start.imag(), end.imag(), steps) {}

  EXT_INLINE T operator()(int64_t i) const {
    using Part = typename T::value_type;
    const double index = math::to_double(i);
    return T(static_cast<Part>(real(index)), static_cast<Part>(imag(index)));
  }
};

template <Real T>
struct Logspace : Generator<T, Cost::Light, std::conditional_t<Integer<T>, int64_t, double>> {
  math::Spacing exponents;
  math::Power power;

  Logspace(double start, double end, int64_t steps, const math::Power& power)
      : exponents(start, end, steps), power(power) {}

  template <typename V>
  EXT_INLINE auto operator()(V i) const {
    if constexpr (Integer<T>) {
      // A root such as 100^0.5 must not be truncated for lack of its last bit.
      const double value = power(exponents(math::to_double(i)));
      const bool whole = abs(value - round(value)) <= abs(value) * 0x1p-50;
      return static_cast<T>(whole ? round(value) : value);
    } else {
      return power(exponents(i));
    }
  }
};

// One range per column of a [steps, count] result.
template <typename Range>
struct Columns : Generator<typename Range::stored_t, Cost::Heavy, int64_t> {
  using T = typename Range::stored_t;

  const Range* ranges;  // on the result's device
  int64_t count;
  double reciprocal;

  Columns(const Range* ranges, int64_t count)
      : ranges(ranges), count(count), reciprocal(1.0 / count) {}

  EXT_INLINE T operator()(int64_t i) const {
    // A quotient in double is exact enough, and several times quicker than one in integers.
    const auto row = static_cast<int64_t>((static_cast<double>(i) + 0.5) * reciprocal);
    return round_to<T>(ranges[i - row * count](static_cast<typename Range::index_t>(row)));
  }
};

template <typename T>
  requires Real<T> || ComplexNumber<T>
using BatchedLinspace = Columns<Linspace<T>>;

template <Real T>
using BatchedLogspace = Columns<Logspace<T>>;

// What logspace applies to each exponent, for its derivative.
template <Floating T>
struct PowerOfBase : Pointwise<T, Cost::Light, double> {
  math::Power power;

  explicit PowerOfBase(double base) : power(base) {}

  template <typename V>
  EXT_INLINE V operator()(V t) const {
    return power(t);
  }
};

using Kernels = KernelList<Arange, IntegerArange, TruncatedArange, Linspace, BatchedLinspace,
                           Logspace, BatchedLogspace, PowerOfBase>;

}  // namespace ext::ops::ranges::inline EXT_TARGET
