// What a functor tells the back ends. It is a template over the stored type T, and its constraint
// on T is the list of dtypes that it is compiled for.
#pragma once

#include <c10/util/complex.h>

#include <array>
#include <bit>
#include <tuple>

#include "kernel/cost.h"
#include "kernel/operands.h"
#include "numeric/complex.h"

namespace ext::inline EXT_TARGET {

using namespace simd;
using numeric::Complex;

template <typename T>
concept Floating = std::floating_point<T> || Narrow<T>;

template <typename T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;

template <typename T>
concept Real = Floating<T> || Integer<T>;

template <typename T>
concept ComplexNumber = c10::is_complex<T>::value;

template <typename T>
concept Inexact = Floating<T> || ComplexNumber<T>;

// The type that arithmetic on T is done in.
template <typename T>
using Wide = std::conditional_t<Narrow<T>, float, T>;

// The type of each part of a complex T, or a real T itself.
template <typename T>
using RealPart = typename c10::scalar_value_type<T>::type;

// `template <typename V> V operator()(V...)` takes one lane of Compute per input tensor, and a
// Complex of two where the tensor is complex. With several outputs it returns a std::array of
// lanes. If the caller may do without some, it has a member `OutputMask wanted`, and only those are
// stored. Where its operands do not all store T, it has its own `output_t`, or a tuple `inputs_t`.
template <typename T, Cost kCost, typename Compute = Wide<RealPart<T>>>
struct Pointwise {
  using stored_t = T;
  using output_t = T;
  using compute_t = Compute;
  static constexpr Cost cost = kCost;
};

// Its members and its call operator depend on T only through Wide<T>. On the CPU a costly body is
// then compiled once for float, float16 and bfloat16.
template <typename T, Cost kCost, typename Compute = Wide<T>>
struct Widening : Pointwise<T, kCost, Compute> {};

// It picks among its inputs. Nothing is computed, so nothing is widened.
template <typename T>
struct Comparing : Pointwise<T, Cost::Copy, std::conditional_t<std::same_as<T, bool>, uint8_t, T>> {
};

template <typename Functor>
concept Compares = std::derived_from<Functor, Comparing<typename Functor::stored_t>>;

// It moves bits without reading them, so T stands for every dtype of its size. It takes plain
// numbers, and a mask as a byte. The compiler vectorizes.
template <typename T>
struct Moving : Pointwise<T, Cost::Copy, T> {};

template <typename Functor>
concept Moves = std::derived_from<Functor, Moving<typename Functor::stored_t>>;

// A factory's functor takes the element's index. With Index = double, that is a lane like any
// other. With an integer it is one plain number, the result is a T, and the compiler vectorizes.
template <typename T, Cost kCost, typename Index>
struct Generator : Pointwise<T, kCost, Index> {
  using index_t = Index;
};

template <typename Functor>
concept Generates = requires { typename Functor::index_t; };

// How a functor sees an operand that stores T, where V is a lane of its compute_t.
template <typename Functor, typename T, typename V = typename Functor::compute_t>
using LaneOf =
    std::conditional_t<Moves<Functor>, std::conditional_t<std::same_as<T, bool>, uint8_t, T>,
                       std::conditional_t<ComplexNumber<T>, Complex<V>, V>>;

template <typename Result>
constexpr int kResults = 1;

template <typename V, size_t kCount>
constexpr int kResults<std::array<V, kCount>> = kCount;

template <typename Functor>
struct DeclaredInputs {
  using type = std::tuple<>;
};

template <typename Functor>
  requires requires { typename Functor::inputs_t; }
struct DeclaredInputs<Functor> {
  using type = typename Functor::inputs_t;
};

// The inputs and outputs of a functor, read off its call operator.
template <typename Functor, typename Inputs = typename DeclaredInputs<Functor>::type>
struct Signature;

template <typename Functor, typename... Inputs>
struct Signature<Functor, std::tuple<Inputs...>>
    : Signature<Functor, std::tuple<Inputs..., typename Functor::stored_t>> {
  static_assert(sizeof...(Inputs) + 1 < kMaxOperands, "a functor has too many inputs");
};

template <typename Functor, typename... Inputs>
  requires(!Generates<Functor> && std::invocable<const Functor&, LaneOf<Functor, Inputs>...>)
struct Signature<Functor, std::tuple<Inputs...>> {
  using inputs_t = std::tuple<Inputs...>;
  static constexpr int inputs = sizeof...(Inputs);
  static constexpr int outputs =
      kResults<std::invoke_result_t<const Functor&, LaneOf<Functor, Inputs>...>>;
  static_assert(inputs + outputs <= kMaxOperands, "a functor has too many operands");

  using T = typename Functor::stored_t;
  static constexpr bool is_uniform = !ComplexNumber<T> &&
                                     std::same_as<typename Functor::output_t, T> &&
                                     !Moves<Functor> && (std::same_as<Inputs, T> && ...);
};

template <Generates Functor>
struct Signature<Functor, std::tuple<>> {
  using inputs_t = std::tuple<>;
  static constexpr int inputs = 0;
  static constexpr int outputs = 1;
  static constexpr bool is_uniform = true;
};

// The type that an input stores.
template <typename Functor, size_t kInput>
using InputOf = std::tuple_element_t<kInput, typename Signature<Functor>::inputs_t>;

template <typename Functor>
EXT_INLINE OutputMask wanted_outputs(const Functor& functor) {
  if constexpr (requires { functor.wanted; }) {
    return functor.wanted;
  } else {
    return (OutputMask{1} << Signature<Functor>::outputs) - 1;
  }
}

// A family's header ends with the list of its functors, named Kernels.
template <template <typename> class... Functors>
struct KernelList {};

// Or with several such lists.
template <typename... Lists>
struct KernelLists {};

// Calls visit.operator()<T>() for each stored type T that the functor accepts.
template <template <typename> class Functor, typename Visitor>
void for_each_dtype(Visitor visit) {
  const auto visit_if_accepted = [&]<typename T>() {
    if constexpr (requires { typename Functor<T>; }) {
      visit.template operator()<T>();
    }
  };
  [&]<typename... T>() {
    (visit_if_accepted.template operator()<T>(), ...);
  }.template operator()<float, double, c10::Half, c10::BFloat16, int64_t, int32_t, int16_t, int8_t,
                        uint8_t, bool, c10::complex<float>, c10::complex<double>>();
}

// Calls visit.operator()<Functor<T>>() for each functor of a list and each of its dtypes, in order.
template <typename Visitor, template <typename> class... Functors>
void for_each_kernel(KernelList<Functors...>, Visitor visit) {
  const auto visit_dtypes = [&]<template <typename> class Functor>() {
    for_each_dtype<Functor>([&]<typename T>() { visit.template operator()<Functor<T>>(); });
  };
  (visit_dtypes.template operator()<Functors>(), ...);
}

template <typename Visitor, typename... Lists>
void for_each_kernel(KernelLists<Lists...>, Visitor visit) {
  (for_each_kernel(Lists(), visit), ...);
}

}  // namespace ext::inline EXT_TARGET
