// The inner loops. The build compiles this file once for each family and instruction set, naming
// them in EXT_FAMILY and CPU_CAPABILITY. It must stay free of static initialisers.
#include <utility>

#include "cpu/install.h"
#include "cpu/row_kernels.h"
#include "simd/interleaved.h"

#include EXT_FAMILY_HEADER

namespace ext::ops::EXT_FAMILY {
struct Family;
}

namespace ext::cpu::EXT_TARGET {
namespace {

using Block = decltype(CpuKernel::block);

using simd::load;
using simd::store;

template <typename V, typename Part>
Complex<V> load(const c10::complex<Part>* source) {
  const auto [re, im] = load_interleaved<V>(reinterpret_cast<const Part*>(source));
  return {re, im};
}

template <typename V, typename Part>
void store(c10::complex<Part>* destination, Complex<V> z) {
  store_interleaved(reinterpret_cast<Part*>(destination), z.re, z.im);
}

template <typename V, typename To, typename From>
void convert(To* to, const From* from, int64_t count) {
  for (int64_t i = 0; i < count; i += width<V>) {
    store(to + i, load<V>(from + i));
  }
}

// Runs a block that stores Compute on operands that store T, a tile at a time.
template <typename T, typename Compute>
[[gnu::flatten, gnu::noinline]] void through_tiles(Block block, const void* state,
                                                   char* const* data, int outputs, int inputs,
                                                   int64_t count) {
  using V = Lanes<Compute>;
  constexpr int64_t kTile = 256;  // a multiple of every width
  alignas(64) Compute tiles[kMaxOperands][kTile];
  char* widened[kMaxOperands];
  for (int k = 0; k < outputs + inputs; ++k) {
    widened[k] = reinterpret_cast<char*>(tiles[k]);
  }
  for (int64_t start = 0; start < count; start += kTile) {
    const int64_t length = std::min(kTile, count - start);
    for (int k = outputs; k < outputs + inputs; ++k) {
      convert<V>(tiles[k], reinterpret_cast<const T*>(data[k]) + start, length);
    }
    block(state, widened, 0, length);
    for (int k = 0; k < outputs; ++k) {
      convert<V>(reinterpret_cast<T*>(data[k]) + start, tiles[k], length);
    }
  }
}

// The same functor for another stored type.
template <typename U, template <typename> class Functor, typename T>
Functor<U> rebind(Functor<T>);

// The kernel of a functor, for operands that store T.
template <typename Functor, typename T = typename Functor::stored_t>
struct Backend {
  using Compute = typename Functor::compute_t;

  static constexpr int kInputs = Signature<Functor>::inputs;
  static constexpr int kOutputs = Signature<Functor>::outputs;
  static constexpr bool kPlainIndex = Generates<Functor> && std::integral<Compute>;
  using V = std::conditional_t<kPlainIndex || Moves<Functor>, Compute, Lanes<Compute>>;
  // 32 bytes of a mask fill a vector of AVX2.
  static constexpr int kBlockWidth = Moves<Functor> ? 32 : width<V>;

  // A block that is shared stores T in place of the functor's own type.
  template <typename Declared>
  using Stored =
      std::conditional_t<std::same_as<Declared, typename Functor::stored_t>, T, Declared>;
  using Output = Stored<typename Functor::output_t>;

  template <size_t kInput>
  static const auto* input(char* const* inputs) {
    return reinterpret_cast<const Stored<InputOf<Functor, kInput>>*>(inputs[kInput]);
  }

  // The dtypes that widen alike share one block, where it hides the passes that convert a tile.
  // Those would add up to a quarter to the time of a Heavy functor in vectors.
  static constexpr bool kSharesBlock =
      std::derived_from<Functor, Widening<T, Functor::cost, Compute>> &&
      !std::same_as<T, Compute> && Functor::cost <= (width<V> == 1 ? Cost::Heavy : Cost::Iterative);

  [[gnu::flatten]] static void block(const void* state, char* const* data, int64_t first,
                                     int64_t count) {
    // A local copy cannot alias the output, so its fields stay in registers.
    const Functor functor = *static_cast<const Functor*>(state);
    Output* const out = reinterpret_cast<Output*>(data[0]);

    if constexpr (kPlainIndex) {
      auto index = static_cast<Compute>(first);
      for (int64_t i = 0; i < count; ++i, ++index) {
        out[i] = functor(index);
      }
    } else if constexpr (Generates<Functor>) {
      V index = V(first) + iota<V>();
      for (int64_t i = 0; i < count; i += width<V>, index = index + V(width<V>)) {
        store(out + i, functor(index));
      }
    } else if constexpr (Moves<Functor>) {
      move(functor, out, data + 1, count, std::make_index_sequence<kInputs>());
    } else if constexpr (kOutputs == 1) {
      map(functor, out, data + 1, count, std::make_index_sequence<kInputs>());
    } else {
      map_to_several(functor, data, count, std::make_index_sequence<kInputs>());
    }
  }

  static void shared_block(const void* state, char* const* data, int64_t, int64_t count) {
    using Shared = decltype(rebind<Wide<T>>(std::declval<Functor>()));
    static_assert(sizeof(Shared) == sizeof(Functor));
    const int outputs = std::popcount(wanted_outputs(*static_cast<const Functor*>(state)));
    through_tiles<T, Compute>(Backend<Shared, Compute>::block, state, data, outputs, kInputs,
                              count);
  }

  template <size_t... Input>
  static void map(const Functor& functor, Output* out, char* const* data, int64_t count,
                  std::index_sequence<Input...>) {
    const std::tuple inputs{input<Input>(data)...};
    for (int64_t i = 0; i < count; i += width<V>) {
      store(out + i, functor(load<V>(std::get<Input>(inputs) + i)...));
    }
  }

  // By way of local arrays, which the compiler knows to overlap nothing.
  template <size_t... Input>
  static void move(const Functor& functor, T* out, char* const* data, int64_t count,
                   std::index_sequence<Input...>) {
    const std::tuple inputs{
        reinterpret_cast<const LaneOf<Functor, InputOf<Functor, Input>>*>(data[Input])...};
    for (int64_t i = 0; i < count; i += kBlockWidth) {
      T results[kBlockWidth];
      for (int k = 0; k < kBlockWidth; ++k) {
        results[k] = functor(std::get<Input>(inputs)[i + k]...);
      }
      std::copy_n(results, kBlockWidth, out + i);
    }
  }

  template <size_t... Input>
  static void map_to_several(const Functor& functor, char* const* data, int64_t count,
                             std::index_sequence<Input...>) {
    Output* outputs[kOutputs];
    for (int k = 0; k < kOutputs; ++k) {
      outputs[k] = wanted_outputs(functor) >> k & 1 ? reinterpret_cast<Output*>(*data++) : nullptr;
    }
    const std::tuple inputs{input<Input>(data)...};
    for (int64_t i = 0; i < count; i += width<V>) {
      const auto results = functor(load<V>(std::get<Input>(inputs) + i)...);
#pragma GCC unroll kMaxOperands
      for (int k = 0; k < kOutputs; ++k) {
        if (outputs[k]) {
          store(outputs[k] + i, results[k]);
        }
      }
    }
  }

  // A register at a time along contiguous or constant rows, and otherwise an element at a time.
  template <size_t... Input>
  [[gnu::flatten]] static void unpacked(const void* state, const Plane* planes, PlaneShape shape) {
    constexpr int64_t kSize = sizeof(T);
    constexpr int64_t kWidth = register_width<V>;
    constexpr int64_t kRowsAhead = 64;
    const Functor functor = *static_cast<const Functor*>(state);
    const Plane out = planes[0], inputs[] = {planes[1 + Input]...};

    // Registers up to `whole`. A step that is a type is known to the compiler.
    const auto each_row = [&](int64_t whole, auto masked_tail, auto out_step, auto... step) {
      const int64_t tail = shape.columns & (kWidth - 1);
      for (int64_t row = 0; row < shape.rows; ++row) {
        T* const to = reinterpret_cast<T*>(out.at(0, row));
        const T* const from[] = {reinterpret_cast<const T*>(inputs[Input].at(0, row))...};
        const auto apply = [&](int64_t i, int64_t count) {
          const V result =
              functor((step ? load_register<V>(from[Input] + i, count) : V(*from[Input]))...);
          store_register(to + i, result, count);
        };
        for (int64_t i = 0; i < whole; i += kWidth) {
          apply(i, kWidth);
        }
        if constexpr (!masked_tail) {
#pragma GCC unroll 2
          for (int64_t i = whole; i < shape.columns; ++i) {
            to[i * out_step] = functor(from[Input][i * step]...);
          }
        } else if (tail > 0) {
          // Masked accesses do not train the hardware's prefetcher.
          __builtin_prefetch(out.at(whole, row + kRowsAhead));
          (__builtin_prefetch(inputs[Input].at(whole, row + kRowsAhead)), ...);
          apply(whole, tail);
        }
      }
    };

    const std::true_type one;
    const std::bool_constant<kMasksMemory> masks;
    const int64_t steps[] = {inputs[Input].column_stride / kSize...};
    const int64_t whole = shape.columns & -kWidth;
    const bool registers = ((steps[Input] <= 1) && ...);
    // In place, a load would wait for the masked store of the row before if the two overlapped.
    const bool stalls = out.data == inputs[0].data && out.row_stride < (whole + kWidth) * kSize;
    if (out.column_stride != kSize) {
      each_row(0, std::false_type(), out.column_stride / kSize, steps[Input]...);
    } else if (!registers || stalls) {
      each_row(registers ? whole : 0, std::false_type(), one, steps[Input]...);
    } else if (((steps[Input] == 1) && ...) && whole > 0 && shape.columns - whole <= 2) {
      each_row(whole, std::false_type(), one, (void(Input), one)...);  // too short to repay a mask
    } else if (((steps[Input] == 1) && ...)) {
      each_row(whole, masks, one, (void(Input), one)...);
    } else {
      each_row(whole, masks, one, steps[Input]...);
    }
  }

  static void install(DispatchStub& stub) {
    // A narrow dtype is quicker to copy, but no quicker to compute with. A range reads nothing.
    constexpr int64_t kUnit = Functor::cost == Cost::Copy && Generates<Functor> ? 8 : 4;
    constexpr int64_t kBytes = Functor::cost == Cost::Copy ? sizeof(T) : sizeof(Wide<T>);
    stub.cpu = {.width = kBlockWidth,
                .grain = static_cast<int64_t>(Functor::cost) * kUnit / kBytes};
    if constexpr (kSharesBlock) {
      stub.cpu.block = shared_block;
    } else {
      stub.cpu.block = block;
    }
    // Narrower elements do repay packing, since a vector holds so many.
    if constexpr (Compares<Functor> && sizeof(T) >= 4) {
      stub.cpu.unpacked = []<size_t... Input>(std::index_sequence<Input...>) {
        return unpacked<Input...>;
      }(std::make_index_sequence<kInputs>());
    }
  }
};

template <WorksAlongRows Functor>
struct Backend<Functor> {
  static void install(DispatchStub& stub) { stub.rows.cpu = row_kernel(Functor()); }
};

}  // namespace

template <>
void install<ops::EXT_FAMILY::Family>(Stubs stubs) {
  DispatchStub* const* next = stubs.data();
  for_each_kernel(ops::EXT_FAMILY::Kernels(),
                  [&]<typename Functor>() { Backend<Functor>::install(**next++); });
}

}  // namespace ext::cpu::EXT_TARGET
