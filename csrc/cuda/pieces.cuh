// A piece's way to and from memory: one element, or a vector of them.
#pragma once

#include <c10/core/DynamicCast.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <utility>

#include "cuda/layout.h"
#include "simd/scalar.h"

namespace ext::cuda {

template <typename T>
constexpr int kVectorWidth = kVectorBytes / sizeof(T);

// A vector stays packed until it is computed on, so that no load waits for the one before.
template <typename T, int kWidth>
using Piece = std::conditional_t<kWidth == 1, T, uint4>;

template <typename To, typename From>
__device__ To reinterpret(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

// {element(0), element(1), ...}, unrolled, so that the array stays in registers.
template <int kCount, typename Element>
__device__ auto generate(Element element) {
  return [&]<int... kIndex>(std::integer_sequence<int, kIndex...>) {
    return std::array<decltype(element(0)), kCount>{element(kIndex)...};
  }(std::make_integer_sequence<int, kCount>());
}

template <typename T>
__device__ T load_element(const Operand& operand, uint32_t offset) {
  return operand.data ? c10::load<T>(operand.data + offset)
                      : reinterpret<std::array<T, 8 / sizeof(T)>>(operand.number)[0];
}

template <typename T>
__device__ __noinline__ T cast_from(c10::ScalarType dtype, uint64_t bits) {
  alignas(c10::complex<double>) char source[sizeof(c10::complex<double>)] = {};
  memcpy(source, &bits, sizeof(bits));
  return c10::fetch_and_cast<T>(dtype, source);
}

// Elements of another real dtype. All are read before any is converted.
template <typename T, size_t kCount>
__device__ std::array<T, kCount> load_cast(const Operand& operand,
                                           const std::array<uint32_t, kCount>& offsets) {
  const auto read = [&]<typename Bits>(Bits) {
    return generate<kCount>(
        [&](int i) -> uint64_t { return c10::load<Bits>(operand.data + offsets[i]); });
  };
  const int size = operand.element_size;
  const auto bits = size <= 2 ? (size == 1 ? read(uint8_t()) : read(uint16_t()))
                              : (size == 4 ? read(uint32_t()) : read(uint64_t()));
  return generate<kCount>([&](int i) { return cast_from<T>(operand.dtype, bits[i]); });
}

template <typename T>
__device__ __noinline__ void store_cast(c10::ScalarType dtype, char* destination, T value) {
  c10::cast_and_store<T>(dtype, destination, value);
}

// Past `count`, a vector repeats its last element.
template <typename T, int kWidth>
__device__ Piece<T, kWidth> load(const Operand& operand, uint32_t offset, uint32_t count) {
  if constexpr (kWidth == 1) {
    return load_element<T>(operand, offset);
  } else if (operand.aligned && count == kWidth) {
    return *reinterpret_cast<const uint4*>(operand.data + offset);
  } else if (operand.stride == 0) {
    const T element = load_element<T>(operand, offset);
    return reinterpret<uint4>(generate<kWidth>([&](int) { return element; }));
  } else {
    return reinterpret<uint4>(generate<kWidth>([&](uint32_t i) {
      return c10::load<T>(operand.data + (offset + min(i, count - 1) * operand.stride));
    }));
  }
}

// Rounds each value once. Two 16-bit numbers take one instruction.
template <typename T, int kWidth, typename Value>
__device__ Piece<T, kWidth> round_to_piece(const Value* values) {
  if constexpr (kWidth > 1 && simd::Narrow<T> && std::floating_point<Value>) {
    const auto single = [&](int i) -> float {
      if constexpr (simd::is_single<Value>) {
        return values[i];
      } else {
        return simd::round_to_odd(values[i]);
      }
    };
    return reinterpret<uint4>(generate<kWidth / 2>([&](int i) {
      const float2 pair{single(2 * i), single(2 * i + 1)};
      return std::same_as<T, c10::Half> ? reinterpret<uint32_t>(__float22half2_rn(pair))
                                        : reinterpret<uint32_t>(__float22bfloat162_rn(pair));
    }));
  } else {
    return reinterpret<Piece<T, kWidth>>(
        generate<kWidth>([&](int i) { return simd::round_to<T>(values[i]); }));
  }
}

template <typename T, int kWidth, bool kMayCast>
__device__ void store(const Operand& operand, uint32_t offset, Piece<T, kWidth> piece,
                      uint32_t count) {
  char* const destination = operand.data + offset;
  if constexpr (kMayCast) {
    if (operand.dtype != c10::CppTypeToScalarType<T>::value) {
      return store_cast<T>(operand.dtype, destination, piece);
    }
  }
  if (kWidth == 1 || count == kWidth) {
    *reinterpret_cast<Piece<T, kWidth>*>(destination) = piece;
    return;
  }
  const auto elements = reinterpret<std::array<T, kWidth>>(piece);
#pragma unroll
  for (int i = 0; i < kWidth - 1; ++i) {
    if (i < count) {
      reinterpret_cast<T*>(destination)[i] = elements[i];
    }
  }
}

}  // namespace ext::cuda
