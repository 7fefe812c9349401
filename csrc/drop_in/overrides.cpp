#include "drop_in/overrides.h"

#include <c10/util/flat_hash_map.h>
#include <torch/csrc/autograd/variable.h>
#include <torch/library.h>

#include <atomic>
#include <deque>

#include "call.h"
#include "drop_in/routes.h"
#include "keys/keys.h"

namespace ext::drop_in {
namespace {

using c10::DispatchKey;
using keys::Invocation;

// One route on one device.
struct Override {
  const Route& route;
  c10::SafeKernelFunction aten_backend;
  c10::SafeKernelFunction aten_autograd;
  std::atomic<bool> on = false;
  std::atomic<int64_t> count = 0;
};

// Ours raises before it writes anything, so ATen can then give its own result or its own error.
template <typename Attempt>
bool rerouted(Override& target, const Invocation& call, c10::DeviceType device, Attempt attempt) {
  const Arguments arguments(call.begin(), call.end());
  if (!accepts(target.route, arguments, device)) {
    return false;
  }
  try {
    call.finish(attempt(arguments));
  } catch (const c10::Error&) {
    return false;
  }
  target.count.fetch_add(1, std::memory_order_relaxed);
  return true;
}

// Our kernel alone.
bool computed(Override& target, const Invocation& call, c10::DeviceType device) {
  return rerouted(target, call, device, [&](Arguments arguments) {
    c10::SmallVector<c10::IValue, 4> reordered;
    if (call.overload.self_position != 0) {
      reordered.assign(arguments.begin(), arguments.end());
      call.overload.reorder(reordered.data());
      arguments = reordered;
    }
    return call.overload.row->body(Call(call.overload, arguments));
  });
}

// Our operator, with its autograd.
bool dispatched(Override& target, const Invocation& call, c10::DeviceType device) {
  return rerouted(target, call, device, [&](Arguments arguments) {
    torch::jit::Stack stack = arguments.vec();
    target.route.ours.callBoxed(stack);
    return std::move(stack.back()).toTensor();
  });
}

struct Silence final : c10::WarningHandler {
  void process(const c10::Warning&) override {}
};

// The dispatcher does not lock its table against running calls, so a kernel is never removed. For
// the same reason the kernels have no state: a call that reads an entry as it is being replaced may
// pair a function with the other kernel's functor, which then does no harm.
template <c10::DeviceType kDevice, DispatchKey kBackend, DispatchKey kAutograd>
class Overrides {
 public:
  static void choose(std::string_view chosen, bool wanted) {
    if (wanted && !instance_) {
      instance_ = new Overrides;  // outlives any call at exit
      instance_.load()->install();
    }
    for (size_t i = 0; instance_ && i < chosen.size(); ++i) {
      instance_.load()->all_[i].on.store(wanted && chosen[i], std::memory_order_relaxed);
    }
  }

  static void add_counts(std::vector<int64_t>& totals, bool reset) {
    for (size_t i = 0; instance_ && i < totals.size(); ++i) {
      auto& count = instance_.load()->all_[i].count;
      totals[i] += reset ? count.exchange(0) : count.load();
    }
  }

 private:
  Overrides() {
    for (const Route& route : routes()) {
      by_handle_[route.aten] =
          &all_.emplace_back(route, route.aten.getComputedKernelForDispatchKey(kBackend),
                             route.aten.getComputedKernelForDispatchKey(kAutograd));
    }
  }

  void install() {
    Silence silence;
    const c10::WarningUtils::WarningHandlerGuard guard(&silence);
    for (const Route& route : routes()) {
      const std::string name = c10::toString(route.aten.operator_name());
      // Autograd first: a composite loses its own as soon as it has a back end's kernel.
      if (!route.overload.row->is_factory()) {
        library_.impl(
            name.c_str(),
            torch::dispatch(kAutograd, torch::CppFunction::makeFromBoxedFunction<autograd>()));
      }
      library_.impl(
          name.c_str(),
          torch::dispatch(kBackend, torch::CppFunction::makeFromBoxedFunction<backend>()));
    }
  }

  static Override& find(const c10::OperatorHandle& handle) {
    return *instance_.load()->by_handle_.find(handle)->second;
  }

  static void backend(const c10::OperatorHandle& handle, c10::DispatchKeySet keys,
                      torch::jit::Stack* stack) {
    Override& target = find(handle);
    const Invocation call{target.route.overload, handle, keys, *stack};
    const auto ours = target.route.is_composite ? dispatched : computed;
    if (!target.on || !ours(target, call, kDevice)) {
      target.aten_backend.callBoxed(handle, keys, stack);
    }
  }

  static void autograd(const c10::OperatorHandle& handle, c10::DispatchKeySet keys,
                       torch::jit::Stack* stack) {
    Override& target = find(handle);
    if (!target.on || !above_backend(target, {target.route.overload, handle, keys, *stack})) {
      target.aten_autograd.callBoxed(handle, keys, stack);
    }
  }

  static bool above_backend(Override& target, const Invocation& call) {
    if (keys::is_differentiated(call)) {
      return target.route.differentiates && dispatched(target, call, kDevice);
    }
    if (target.route.is_composite) {
      return dispatched(target, call, kDevice);
    }
    // With no key in between, skipping ATen's kernels above the back end repays the cost of ours.
    const auto below = call.keys & c10::after_ADInplaceOrView_keyset;
    const Tensor written = call.overload.form == Form::Functional ? Tensor() : call.destination();
    if (below.highestPriorityTypeId() != kBackend || !computed(target, call, kDevice)) {
      return false;
    }
    if (written.defined()) {
      torch::autograd::impl::bump_version(written);
    }
    return true;
  }

  static inline std::atomic<Overrides*> instance_ = nullptr;
  std::deque<Override> all_;
  ska::flat_hash_map<c10::OperatorHandle, Override*> by_handle_;
  torch::Library library_{torch::Library::IMPL, "aten", std::nullopt, __FILE__, __LINE__};
};

using OnCpu = Overrides<at::kCPU, DispatchKey::CPU, DispatchKey::AutogradCPU>;
using OnCuda = Overrides<at::kCUDA, DispatchKey::CUDA, DispatchKey::AutogradCUDA>;

}  // namespace

void choose(std::string_view chosen, bool with_cuda) {
  TORCH_INTERNAL_ASSERT(chosen.size() == routes().size());
  const bool any = chosen.find_first_not_of('\0') != chosen.npos;
  OnCpu::choose(chosen, any);
  OnCuda::choose(chosen, any && with_cuda);
}

std::vector<int64_t> counts(bool reset) {
  std::vector<int64_t> totals(routes().size());
  OnCpu::add_counts(totals, reset);
  OnCuda::add_counts(totals, reset);
  return totals;
}

}  // namespace ext::drop_in
