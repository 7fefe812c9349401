// What a functor tells the back ends. It is a template over the stored type T, and its constraint
// on T is the list of dtypes that it is compiled for.
#pragma once

#include <c10/util/complex.h>

#include "simd/words.h"

namespace ext {

using namespace simd;

template <typename T>
concept Floating = std::floating_point<T> || Narrow<T>;

template <typename T>
concept Integer = std::integral<T> && !std::same_as<T, bool>;

template <typename T>
concept Real = Floating<T> || Integer<T>;

template <typename T>
concept Complex = c10::is_complex<T>::value;

// The type that arithmetic on T is done in.
template <typename T>
using Wide = std::conditional_t<Narrow<T>, float, T>;

// The work per element, as the fewest float elements that repay a thread: 3 or 4 us of work.
// A copy repays one sooner than its time suggests, since the thread brings its own cache.
enum class Cost : int64_t { Copy = 32768, Light = 36864, Heavy = 12288, Iterative = 1024 };

// `template <typename V> V operator()(V...)` takes one lane of Compute per input tensor.
template <typename T, Cost kCost, typename Compute = Wide<T>>
struct Pointwise {
  using stored_t = T;
  using compute_t = Compute;
  static constexpr Cost cost = kCost;
};

// It picks among its inputs. Nothing is computed, so nothing is widened.
template <typename T>
struct Comparing : Pointwise<T, Cost::Copy, std::conditional_t<std::same_as<T, bool>, uint8_t, T>> {
};

template <typename Functor>
concept Compares = std::derived_from<Functor, Comparing<typename Functor::stored_t>>;

// A factory's functor takes the element's index. With Index = double, that is a lane like any
// other. With an integer it is one plain number, the result is a T, and the compiler vectorizes.
template <typename T, Cost kCost, typename Index>
struct Generator : Pointwise<T, kCost, Index> {
  using index_t = Index;
};

template <typename Functor>
concept Generates = requires { typename Functor::index_t; };

// The number of tensors that a functor reads.
template <typename Functor, typename... Arguments>
constexpr int count_inputs() {
  if constexpr (Generates<Functor> || std::is_invocable_v<Functor, Arguments...>) {
    return sizeof...(Arguments);
  } else {
    return count_inputs<Functor, Arguments..., typename Functor::compute_t>();
  }
}

// A family's header ends with the list of its functors, named Kernels.
template <template <typename> class... Functors>
struct KernelList {};

// Or with several such lists.
template <typename... Lists>
struct KernelLists {};

}  // namespace ext
