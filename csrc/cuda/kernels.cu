// The CUDA kernels. The build compiles this file once for each family, named in EXT_FAMILY.
#include <utility>

#include "cuda/install.h"
#include "cuda/row_kernels.cuh"
#include "cuda/share.cuh"
#include "simd/pack.h"

#include EXT_FAMILY_HEADER

namespace ext::ops::EXT_FAMILY {
struct Family;
}

namespace ext::cuda {
namespace {

// Each piece is another load in flight, and another copy of the functor's code. Tuned on an H100.
template <typename Functor, int kWidth>
constexpr int pieces_per_thread() {
  if (Functor::cost == Cost::Iterative) {
    return 1;
  }
  if (kWidth == 1) {
    return 4;
  }
  if (Functor::cost == Cost::Heavy) {
    return kWidth >= 8 ? 1 : 2;
  }
  const bool few_bytes = kWidth >= 8 && Signature<Functor>::inputs == 1;
  return few_bytes && Functor::cost == Cost::Light ? 4 : 2;
}

// This caps a thread at 80 or 128 registers. An iteration waits on itself, so more threads repay
// some spills.
template <typename Functor>
constexpr int kBlocksPerMultiprocessor = Functor::cost == Cost::Iterative ? 6 : 4;

// What a functor gives for four elements, an element at a time.
template <typename R>
__device__ Pack<R> by_element(const Pack<R>& result) {
  return result;
}

template <typename R, size_t kOutputs>
__device__ auto by_element(const std::array<Pack<R>, kOutputs>& results) {
  const auto outputs_of = [&](R Pack<R>::* element) {
    return generate<kOutputs>([&](int output) -> element_t<R> { return results[output].*element; });
  };
  return std::array{outputs_of(&Pack<R>::r0), outputs_of(&Pack<R>::r1), outputs_of(&Pack<R>::r2),
                    outputs_of(&Pack<R>::r3)};
}

// The functor of each element. Four at a time share their branches and their constants.
template <typename Functor, typename Compute, size_t kCount, typename... Rest>
__device__ auto compute(const Functor& functor, const std::array<Compute, kCount>& first,
                        const Rest&... rest) {
  std::array<decltype(functor(first[0], rest[0]...)), kCount> values;
  if constexpr (std::floating_point<Compute> && kCount % 4 == 0) {
#pragma unroll
    for (int i = 0; i < kCount; i += 4) {
      const auto pack = [&](const auto& x) {
        return PackOf<Compute>(x[i], x[i + 1], x[i + 2], x[i + 3]);
      };
      const auto [r0, r1, r2, r3] = by_element(functor(pack(first), pack(rest)...));
      values[i] = r0, values[i + 1] = r1, values[i + 2] = r2, values[i + 3] = r3;
    }
  } else {
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      values[i] = functor(first[i], rest[i]...);
    }
  }
  return values;
}

template <typename Functor, int kWidth, size_t... kInput>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor<Functor>)
    apply(const __grid_constant__ Functor functor, const __grid_constant__ Layout layout) {
  using T = typename Functor::stored_t;
  using Compute = typename Functor::compute_t;
  constexpr int kOutputs = Signature<Functor>::outputs;
  constexpr int kPieces = pieces_per_thread<Functor, kWidth>();
  Share<T, kWidth, kPieces, sizeof...(kInput), kOutputs> share(layout);
  if (share.is_empty()) {
    return;
  }
  if constexpr (Generates<Functor>) {
    share.store(0, compute(functor, generate<kPieces * kWidth>([&](int i) {
                             return static_cast<Compute>(share.first_index(i / kWidth)) +
                                    i % kWidth;
                           })));
  } else {
    const auto inputs = share.load();
    const auto widened = [](const std::array<Piece<T, kWidth>, kPieces>& pieces) {
      const auto elements = reinterpret<std::array<T, kPieces * kWidth>>(pieces);
      return generate<kPieces * kWidth>([&](int i) { return static_cast<Compute>(elements[i]); });
    };
    const auto values = compute(functor, widened(inputs[kInput])...);
    if constexpr (kOutputs == 1) {
      share.store(0, values);
    } else {
#pragma unroll
      for (int output = 0; output < kOutputs; ++output) {
        if (wanted_outputs(functor) >> output & 1) {
          share.store(output, generate<kPieces * kWidth>([&](int i) { return values[i][output]; }));
        }
      }
    }
  }
}

template <typename Functor, typename Stored>
__device__ LaneOf<Functor, Stored> to_lane(const Stored& element) {
  using Compute = typename Functor::compute_t;
  if constexpr (Moves<Functor>) {
    return reinterpret_cast<const LaneOf<Functor, Stored>&>(element);
  } else if constexpr (ComplexNumber<Stored>) {
    return {Compute(element.real()), Compute(element.imag())};
  } else {
    return static_cast<Compute>(element);
  }
}

template <typename Stored, typename Lane>
__device__ Stored from_lane(Lane value) {
  return round_to<Stored>(value);
}

template <typename Stored, typename V>
__device__ Stored from_lane(Complex<V> z) {
  return {round_to<RealPart<Stored>>(z.re), round_to<RealPart<Stored>>(z.im)};
}

// Moving bits takes several loads in flight. A complex function is long enough without copies.
template <typename Functor>
constexpr int kMixedPieces = Moves<Functor> ? 4 : 1;

// The kernel of a functor that is not uniform. It casts nothing, and moves single elements.
template <typename Functor, size_t... kInput>
__global__ void __launch_bounds__(kThreads, kBlocksPerMultiprocessor<Functor>)
    apply_mixed(const __grid_constant__ Functor functor, const __grid_constant__ Layout layout) {
  using Output = typename Functor::output_t;
  constexpr int kOutputs = Signature<Functor>::outputs;
  constexpr int kPieces = kMixedPieces<Functor>;
  const Share<Output, 1, kPieces, sizeof...(kInput), kOutputs> share(layout);
  if (share.is_empty()) {
    return;
  }
  const auto values = generate<kPieces>([&](int piece) {
    return functor(to_lane<Functor>(
        share.template element<InputOf<Functor, kInput>>(kOutputs + kInput, piece))...);
  });
#pragma unroll
  for (int piece = 0; piece < kPieces; ++piece) {
    if constexpr (kOutputs == 1) {
      share.template element<Output>(0, piece) = from_lane<Output>(values[piece]);
    } else {
#pragma unroll
      for (int output = 0; output < kOutputs; ++output) {
        if (wanted_outputs(functor) >> output & 1) {
          share.template element<Output>(output, piece) = from_lane<Output>(values[piece][output]);
        }
      }
    }
  }
}

template <typename Functor, int kWidth, size_t... kInput>
CudaKernel::Entry entry(std::index_sequence<kInput...>) {
  if constexpr (Signature<Functor>::is_uniform) {
    return {reinterpret_cast<const void*>(&apply<Functor, kWidth, kInput...>),
            kThreads * pieces_per_thread<Functor, kWidth>()};
  } else {
    return {reinterpret_cast<const void*>(&apply_mixed<Functor, kInput...>),
            kThreads * kMixedPieces<Functor>};
  }
}

template <typename Functor>
struct Backend {
  static void install(DispatchStub& stub) {
    using T = typename Functor::stored_t;
    constexpr std::make_index_sequence<Signature<Functor>::inputs> kInputs;
    stub.cuda.by_elements = entry<Functor, 1>(kInputs);
    if constexpr (Functor::cost != Cost::Iterative && Signature<Functor>::is_uniform) {
      stub.cuda.by_vectors = entry<Functor, kVectorWidth<T>>(kInputs);
    }
  }
};

template <WorksAlongRows Functor>
struct Backend<Functor> {
  static void install(DispatchStub& stub) { install_row_kernels<Functor>(stub.rows); }
};

}  // namespace

template <>
void install<ops::EXT_FAMILY::Family>(Stubs stubs) {
  DispatchStub* const* next = stubs.data();
  for_each_kernel(ops::EXT_FAMILY::Kernels(),
                  [&]<typename Functor>() { Backend<Functor>::install(**next++); });
}

}  // namespace ext::cuda
