// The lane type of the instruction set being compiled, and its way to and from memory. Loads widen
// to the lane's precision; stores round once.
#pragma once

#include <array>
#include <numeric>

#ifdef CPU_CAPABILITY_DEFAULT
#include "simd/primitives.h"
#else
#include "simd/pack.h"
#endif

namespace ext::simd::inline EXT_TARGET {

template <typename V>
constexpr int width = 1;

// Whether part of a register loads and stores as quickly as the whole.
#ifdef CPU_CAPABILITY_AVX512
constexpr bool kMasksMemory = true;
#else
constexpr bool kMasksMemory = false;
#endif

#ifdef CPU_CAPABILITY_DEFAULT

template <typename T>
using Lanes = T;

template <typename V, typename T>
EXT_INLINE V load(const T* source) {
  return static_cast<V>(*source);
}

template <typename V, typename T>
EXT_INLINE void store(T* destination, V value) {
  *destination = round_to<T>(value);
}

template <typename V>
constexpr int register_width = 1;

template <typename V>
EXT_INLINE V load_register(const V* source, int64_t /*count*/) {
  return *source;
}

template <typename V>
EXT_INLINE void store_register(V* destination, V value, int64_t /*count*/) {
  *destination = value;
}

#else

template <typename T>
using Lanes = PackOf<T>;

template <typename R>
constexpr int width<Pack<R>> = Pack<R>::size();

EXT_INLINE Lanes<double> widen(native::Register<float> first, native::Register<float> second) {
  const auto [r0, r1] = native::widen(first);
  const auto [r2, r3] = native::widen(second);
  return {r0, r1, r2, r3};
}

template <typename V, typename T>
EXT_INLINE V load(const T* source) {
  using R = decltype(V::r0);
  using Stored = at::vec::Vectorized<T>;
  constexpr int n = R::size();
  if constexpr (sizeof(T) == sizeof(element_t<V>)) {
    return {R::loadu(source), R::loadu(source + n), R::loadu(source + 2 * n),
            R::loadu(source + 3 * n)};
  } else if constexpr (is_single<V>) {
    const auto [r0, r1] = native::load_pair(source);
    const auto [r2, r3] = native::load_pair(source + 2 * n);
    return {r0, r1, r2, r3};
  } else if constexpr (is_single<T>) {
    return widen(Stored::loadu(source), Stored::loadu(source + 2 * n));
  } else {
    const auto [first, second] = at::vec::convert_to_float(Stored::loadu(source));
    return widen(first, second);
  }
}

template <typename V, typename T>
EXT_INLINE void store(T* destination, V value) {
  constexpr int n = width<V> / 4;
  if constexpr (sizeof(T) == sizeof(element_t<V>)) {
    value.r0.store(destination);
    value.r1.store(destination + n);
    value.r2.store(destination + 2 * n);
    value.r3.store(destination + 3 * n);
  } else if constexpr (is_single<V>) {
    native::store_pair(destination, value.r0, value.r1);
    native::store_pair(destination + 2 * n, value.r2, value.r3);
  } else if constexpr (is_single<T>) {
    native::round_to_float(value.r0, value.r1).store(destination);
    native::round_to_float(value.r2, value.r3).store(destination + 2 * n);
  } else {
    const V odd = round_to_odd(value);
    at::vec::convert_from_float<T>(native::round_to_float(odd.r0, odd.r1),
                                   native::round_to_float(odd.r2, odd.r3))
        .store(destination);
  }
}

// Up to one register's worth. The compiler drops the work on the three registers that are not
// stored.
template <typename V>
constexpr int register_width = width<V> / 4;

template <typename V>
EXT_INLINE V load_register(const element_t<V>* source, int64_t count) {
  const auto r = decltype(V::r0)::loadu(source, count);
  return {r, r, r, r};
}

template <typename V>
EXT_INLINE void store_register(element_t<V>* destination, V value, int64_t count) {
  value.r0.store(destination, count);
}

#endif

// 0, 1, 2, ...
template <typename V>
EXT_INLINE V iota() {
  static constexpr auto kCounts = [] {
    std::array<element_t<V>, width<V>> counts{};
    std::iota(counts.begin(), counts.end(), element_t<V>(0));
    return counts;
  }();
  return load<V>(kCounts.data());
}

}  // namespace ext::simd::inline EXT_TARGET
