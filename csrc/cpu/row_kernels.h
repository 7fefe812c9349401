// The passes of kernel/row_functor.h on the CPU, in two ways that give the same bits: with a row in
// each lane, and with the lanes along one row.
#pragma once

#include "cpu/row_tiles.h"

namespace ext::cpu::EXT_TARGET {

// load and store, which here also take a plain number beside packs.
template <typename Lane>
Lane load_lanes(const element_t<Lane>* source) {
  if constexpr (Number<Lane>) {
    return *source;
  } else {
    return load<Lane>(source);
  }
}

template <typename Lane>
void store_lanes(element_t<Lane>* destination, const Lane& value) {
  if constexpr (Number<Lane>) {
    *destination = value;
  } else {
    store(destination, value);
  }
}

// What follows from a way's `each`, `add_blocks` and `greatest_of`, which work on one window.
template <typename Way, typename S, int kInputs>
class Passes : public Strip<element_t<S>, kInputs, width<S>> {
 public:
  using Value = S;
  using Compute = element_t<S>;
  using Strip<Compute, kInputs, width<S>>::Strip;

  S greatest() {
    S top = -infinity<S>();
    this->for_each_window(false, [&](const auto& window) { top = Way::greatest_of(window, top); });
    return top;
  }

  template <bool kKeeps = false, typename Term>
  S sum(const Term& term) {
    numeric::SumOfBlocks<S> total;
    this->for_each_window(
        false, [&](const auto& window) { Way::template add_blocks<kKeeps>(window, term, total); });
    return total.value();
  }

  template <typename Result>
  void write(const Result& result) {
    this->for_each_window(true, [&](const auto& window) { Way::each(window, result); });
  }

  template <typename Term>
  S sum_and_keep(const Term& term) {
    return sum</*kKeeps=*/true>(term);
  }

  template <typename Term, typename Finish>
  void write_kept(const Term& term, const Finish& finish) {
    this->for_each_window(true, [&](auto window) {
      if (!this->is_whole()) {
        Way::each(window, term);
      }
      window.inputs[0] = window.output;
      Way::each(window, finish);
    });
  }

  S per_row() const {
    Compute values[width<S>];
    this->read_per_row(values);
    return load_lanes<S>(values);
  }

  void write_per_row(S value) const {
    Compute values[width<S>];
    store_lanes(values, value);
    Strip<Compute, kInputs, width<S>>::write_per_row(values);
  }

  // The stages take turns on a short stretch. Those without a state fill whole packs, and none is
  // so long that the processor cannot overlap its iterations.
  template <typename A, typename B, typename C, typename D>
  void scan(A a, B b, C c, D d) {
    using V = Lanes<Compute>;
    using ForB = decltype(call_with(a, std::array<S, kInputs>()));
    using ForC = decltype(call_with(b, ForB()));
    using ForD = decltype(call_with(c, ForC()));
    constexpr int kStretch = 8 * width<V>;
    alignas(64) Compute between[3][kStretch];

    const auto put = [&](int i, const auto& values) {
      for (size_t k = 0; k < values.size(); ++k) {
        store_lanes(between[k] + i, values[k]);
      }
    };
    const auto run_stage = [&]<typename Lane, typename For>(int size, auto&& stage) {
      EXT_KEEP_LOOP
      for (int i = 0; i < size; i += width<Lane>) {
        std::array<Lane, std::tuple_size_v<For>> values;
        for (size_t k = 0; k < values.size(); ++k) {
          values[k] = load_lanes<Lane>(between[k] + i);
        }
        put(i, call_with(stage, values));
      }
    };

    this->for_each_window(true, [&](const auto window) {
      for (int64_t first = 0; first < window.count; first += kStretch / width<S>) {
        const int count = std::min<int64_t>(kStretch / width<S>, window.count - first);
        const int size = count * width<S>;
        for (int k = 0; k < 3 && size % width<V> != 0; ++k) {  // the idle lanes of the last pack
          store(between[k] + (size & -width<V>), V(1));
        }
        for (int i = 0; i < count; ++i) {
          put(i * width<S>, window.apply(a, [&](const Compute* input) {
            return load_lanes<S>(input + (first + i) * window.step);
          }));
        }
        run_stage.template operator()<V, ForB>(size, b);
        run_stage.template operator()<S, ForC>(size, c);
        run_stage.template operator()<V, ForD>(size,
                                               [&](auto... x) { return std::array{d(x...)}; });
        for (int i = 0; i < count; ++i) {
          store_lanes(window.output + (first + i) * window.step,
                      load_lanes<S>(between[0] + i * width<S>));
        }
      }
    });
  }
};

template <typename Compute, int kInputs>
struct RowPerLane : Passes<RowPerLane<Compute, kInputs>, Lanes<Compute>, kInputs> {
  using V = Lanes<Compute>;
  using View = Window<Compute, kInputs>;
  using Passes<RowPerLane, V, kInputs>::Passes;

  template <typename Function>
  static auto at(const View& window, int64_t i, Function&& function) {
    return window.apply(function,
                        [&](const Compute* input) { return load<V>(input + i * window.step); });
  }

  template <typename Result>
  static void each(View window, Result&& result) {
    EXT_KEEP_LOOP
    for (int64_t i = 0; i < window.count; ++i) {
      store(window.output + i * window.step, at(window, i, result));
    }
  }

  static V greatest_of(View window, V top) {
    for (int64_t i = 0; i < window.count; ++i) {
      top = at_least(top, load<V>(window.inputs[0] + i * window.step));
    }
    return top;
  }

  template <bool kKeeps, typename Term>
  static void add_blocks(View window, const Term& term, numeric::SumOfBlocks<V>& total) {
    constexpr int64_t kBlock = numeric::kBlockLength<V>;
    for (int64_t first = 0; first < window.count; first += kBlock) {
      total.add(numeric::sum_of_block<V>(std::min(kBlock, window.count - first), [&](int i) {
        const V value = at(window, first + i, term);
        if constexpr (kKeeps) {
          store(window.output + (first + i) * window.step, value);
        }
        return value;
      }));
    }
  }
};

#ifndef CPU_CAPABILITY_DEFAULT

template <typename Compute, int kInputs>
struct OneRow : Passes<OneRow<Compute, kInputs>, Compute, kInputs> {
  using V = Lanes<Compute>;
  using R = decltype(V::r0);
  using View = Window<Compute, kInputs>;
  using Passes<OneRow, Compute, kInputs>::Passes;

  // Calls take(register) with the function's values in turn: of whole packs, and then of single
  // registers, whose lanes past the end hold `padding`. before(i) precedes the pack at i, and the
  // single registers.
  template <bool kStores, typename Function, typename Take, typename Before>
  static void traverse(const View& window, const Function& function, Compute padding, Take take,
                       Before before) {
    constexpr int kRegister = register_width<V>;
    int64_t i = 0;
    EXT_KEEP_LOOP
    for (; i + width<V> <= window.count; i += width<V>) {
      before(i);
      const V values = window.apply(function, [&](const Compute* in) { return load<V>(in + i); });
      if constexpr (kStores) {
        store(window.output + i, values);
      }
      take(values.r0), take(values.r1), take(values.r2), take(values.r3);
    }
    const auto one_register = [&](int count) {
      const V values = window.apply(
          function, [&](const Compute* in) { return load_register<V>(in + i, count); });
      if constexpr (kStores) {
        store_register(window.output + i, values, count);
      }
      return values;
    };
    if (i < window.count) {
      before(i);
    }
    EXT_KEEP_LOOP
    for (; i + kRegister <= window.count; i += kRegister) {
      take(one_register(kRegister).r0);
    }
    if (const int left = window.count - i; left > 0) {
      take(select(iota<V>() < V(left), one_register(left), V(padding)).r0);
    }
  }

  template <typename Result>
  static void each(View window, const Result& result) {
    traverse<true>(window, result, 0, [](const R&) {}, [](int64_t) {});
  }

  // A value for each of several registers, which take their turns. Folding in halves gives the same
  // whichever of them comes first.
  template <int kCount, typename Combine>
  struct Accumulator {
    std::array<R, kCount> registers;
    Combine combine;

    Accumulator(Compute initial, Combine combine) : combine(combine) { registers.fill(R(initial)); }

    void operator()(const R& x) {
      const R combined = combine(registers[0], x);
      EXT_UNROLL
      for (int k = 1; k < kCount; ++k) {
        registers[k - 1] = registers[k];
      }
      registers.back() = combined;
    }

    Compute folded() {
      EXT_UNROLL
      for (int half = kCount / 2; half > 0; half /= 2) {
        for (int k = 0; k < half; ++k) {
          registers[k] = combine(registers[k], registers[k + half]);
        }
      }
      return fold_in_halves(registers[0], combine);
    }
  };

  static Compute greatest_of(View window, Compute top) {
    const auto greater = [](const R& a, const R& b) { return native::at_least(a, b); };
    Accumulator<4, decltype(greater)> tops(top, greater);
    traverse<false>(window, [](V x) { return x; }, top, std::ref(tops), [](int64_t) {});
    return tops.folded();
  }

  template <bool kKeeps, typename Term>
  static void add_blocks(View window, const Term& term, numeric::SumOfBlocks<Compute>& total) {
    using Strands = Accumulator<numeric::kStrands<V> / register_width<V>, std::plus<R>>;
    Strands strands(0, {});
    traverse<kKeeps>(window, term, 0, std::ref(strands), [&](int64_t i) {
      if (i > 0 && i % numeric::kBlockLength<V> == 0) {
        total.add(strands.folded());
        strands = Strands(0, {});
      }
      // While this row is computed, the next one comes into the cache.
      for (int line = 0; kInputs == 1 && line < width<V>; line += 64 / sizeof(Compute)) {
        __builtin_prefetch(window.inputs[0] + window.count + i + line);
      }
    });
    total.add(strands.folded());
  }
};

#endif

// Runs a functor on the rows from `begin` to `end`.
template <typename Functor, typename Compute = typename Functor::compute_t>
EXT_OUTLINE void run_rows(const RowOperands& given, const PatchMoves<Compute>& moves, int64_t begin,
                          int64_t end) {
  constexpr int kInputs = Functor::row_inputs;
  constexpr int64_t kWidth = width<Lanes<Compute>>;
  const RowOperands operands = given;
  Tiles<Compute, kInputs> tiles;
  // A row by itself takes as many more elements to repay its conversion, or a partial register.
  const bool is_ragged = operands.length % register_width<Lanes<Compute>> != 0;
  const int64_t surcharge =
      moves.converts ? 112 : (is_ragged ? 3 * register_width<Lanes<Compute>> : 0);
  const bool is_long =
      kWidth > 1 && operands.inner == 1 && operands.length - surcharge >= Functor::long_row;
  // The last few would leave most lanes idle.
  for (; !is_long && end - begin > kWidth / 2; begin += kWidth) {
    RowPerLane<Compute, kInputs> rows(operands, moves, tiles, begin, std::min(kWidth, end - begin));
    Functor()(rows);
  }
#ifndef CPU_CAPABILITY_DEFAULT
  for (; begin < end; ++begin) {
    OneRow<Compute, kInputs> row(operands, moves, tiles, begin, 1);
    Functor()(row);
  }
#endif
}

template <template <typename> class Functor, typename T>
auto row_kernel(Functor<T>) {
  return +[](const RowOperands& operands, int64_t begin, int64_t end) {
    static constexpr auto kMoves = PatchMoves<typename Functor<T>::compute_t>::template of<T>();
    run_rows<Functor<Wide<T>>>(operands, kMoves, begin, end);
  };
}

}  // namespace ext::cpu::EXT_TARGET
