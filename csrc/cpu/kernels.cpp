// The inner loops. The build compiles this file once for each family and instruction set, naming
// them in EXT_FAMILY and CPU_CAPABILITY. It must stay free of static initialisers.
#include <utility>

#include "dispatch_stub.h"
#include "simd/lanes.h"

#include EXT_FAMILY_HEADER

namespace ext::CPU_CAPABILITY {
namespace {

template <typename Functor>
struct Backend {
  using T = typename Functor::stored_t;
  using Compute = typename Functor::compute_t;

  static constexpr int kInputs = count_inputs<Functor>();
  static constexpr bool kPlainIndex = Generates<Functor> && std::integral<Compute>;
  using V = std::conditional_t<kPlainIndex, Compute, Lanes<Compute>>;

  [[gnu::flatten]] static void block(const void* state, char* const* data, int64_t first,
                                     int64_t count) {
    // A local copy cannot alias the output, so its fields stay in registers.
    const Functor functor = *static_cast<const Functor*>(state);
    T* const out = reinterpret_cast<T*>(data[0]);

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
    } else {
      map(functor, out, data + 1, count, std::make_index_sequence<kInputs>());
    }
  }

  template <size_t... Input>
  static void map(const Functor& functor, T* out, char* const* data, int64_t count,
                  std::index_sequence<Input...>) {
    const T* const inputs[] = {reinterpret_cast<const T*>(data[Input])...};
    for (int64_t i = 0; i < count; i += width<V>) {
      store(out + i, functor(load<V>(inputs[Input] + i)...));
    }
  }

  static void install(DispatchStub& stub) {
    // A narrow dtype is quicker to copy, but no quicker to compute with. A range reads nothing.
    constexpr int64_t kUnit = Functor::cost == Cost::Copy && Generates<Functor> ? 8 : 4;
    constexpr int64_t kBytes = Functor::cost == Cost::Copy ? sizeof(T) : sizeof(Wide<T>);
    stub.cpu = {.block = block,
                .width = width<V>,
                .grain = static_cast<int64_t>(Functor::cost) * kUnit / kBytes,
                .element_size = sizeof(T),
                .inputs = kInputs,
                .cost = Functor::cost};
  }
};

}  // namespace

template <typename Kernels>
void install() {
  install_each<Backend>(Kernels());
}

template void install<ops::EXT_FAMILY::Kernels>();

}  // namespace ext::CPU_CAPABILITY
