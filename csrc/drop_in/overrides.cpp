// Each kernel goes on the very key where ATen has its own. No key gains one, so whatever asks the
// dispatcher what an operator is, as export does, gets the same answer. A library that overrides
// the operator later comes before us, and one that did so earlier is left alone.
#include "drop_in/overrides.h"

#include <c10/util/flat_hash_map.h>
#include <torch/csrc/autograd/variable.h>
#include <torch/library.h>

#include <deque>
#include <set>

#include "drop_in/eligibility.h"
#include "drop_in/nodes.h"

namespace ext::drop_in {
namespace {

using c10::DispatchKey;
using dispatch::BoxedCall;

// The places where ATen may have a kernel for an operator. A composite serves both devices.
enum Layer { kCpu, kCuda, kComposite, kAutograd, kLayers };

struct Override {
  const Route& route;
  const NodeClass* node = route.node ? &node_class(route.node) : nullptr;
  // ATen's kernels, where ours have replaced them.
  std::array<std::optional<c10::SafeKernelFunction>, kLayers> replaced;
};

struct Registry {
  std::deque<Override> overrides;
  ska::flat_hash_map<c10::OperatorHandle, const Override*> by_handle;
  std::deque<std::atomic<int64_t>> counts;
  torch::Library library{torch::Library::IMPL, "aten", std::nullopt, __FILE__, __LINE__};

  Registry() : counts(operator_names().size()) {
    for (const Route& route : routes()) {
      if (!route.is_forwarded) {
        by_handle[route.aten] = &overrides.emplace_back(route);
      }
    }
  }
};

Registry& registry() {
  static Registry& registry = *new Registry;  // outlives any call at exit
  return registry;
}

// Each of the following returns whether it has made the call. If not, ATen's kernel does.

bool compute(const Override& target, const BoxedCall& boxed) {
  const Arguments arguments = boxed.arguments();
  std::optional<Outputs> results = compute_unless_refused(target.route, arguments);
  if (!results) {
    return false;
  }
  registry().counts[operator_of(target.route, arguments)].fetch_add(1, std::memory_order_relaxed);
  boxed.finish(std::move(*results));
  return true;
}

// Whether our derivative can stand in for ATen's.
bool can_differentiate(const Override& target, const BoxedCall& boxed) {
  const Counterpart& traits = target.route.traits();
  const auto has_foreign_tangent = [&](const c10::IValue& argument) {
    const bool atens_is_due = target.node && !traits.is_incomplete;
    return dispatch::has_tangent(argument) && atens_is_due &&
           (is_observed() || !is_ordinary(argument.toTensor()._fw_grad(dispatch::kLevel)));
  };
  // Where ATen has a derivative, only a parameter can be refused.
  const bool may_refuse = !target.node || !std::ranges::all_of(boxed, &c10::IValue::isTensor);
  return std::ranges::none_of(boxed, has_foreign_tangent) &&
         std::ranges::none_of(boxed, is_complex) &&
         (!traits.takes_derivative || traits.takes_derivative(boxed.arguments())) &&
         (!may_refuse || passes_dry_run(target.route, boxed.arguments()));
}

bool autograd(const Override& target, const BoxedCall& boxed) {
  if (dispatch::is_differentiated(boxed)) {
    const bool is_ours = target.route.differentiates && can_differentiate(target, boxed);
    if (is_ours) {
      differentiate(target.route, target.node, boxed);
    }
    return is_ours;
  }
  // This does what ATen's kernels above the back end would, without unboxing the arguments.
  const bool skips = boxed.is_backend_next();
  if (skips) {
    dispatch::bump_versions(boxed);
  }
  return skips;
}

// ndtr and log_sigmoid, whose one kernel is reached at autograd's keys and at the back end's.
bool implicit_composite(const Override& target, const BoxedCall& boxed) {
  if (is_observed()) {
    return false;
  }
  const bool is_above = boxed.keys.has_any(c10::autograd_dispatch_keyset);
  if (is_above && dispatch::is_differentiated(boxed)) {
    if (!target.route.differentiates || !can_differentiate(target, boxed)) {
      return false;
    }
    differentiate(target.route, target.node, boxed);
    return true;
  }
  if (boxed.is_backend_next()) {
    const Outputs written = boxed.destinations();
    const bool computed = compute(target, boxed);
    if (computed) {
      std::ranges::for_each(written, torch::autograd::impl::bump_version);
    }
    return computed;
  }
  if (is_above) {  // beneath torch.func's wrappers, the call comes back here
    dispatch::run_below_autograd(boxed);
  }
  return is_above;
}

// The dispatcher does not lock its table against running calls, so a kernel is never removed. For
// the same reason the kernels have no state: a call that reads an entry as it is being replaced may
// pair a function with the other kernel's functor, which then does no harm.
template <Layer kLayer, bool (*kOurs)(const Override&, const BoxedCall&)>
void kernel(const c10::OperatorHandle& handle, c10::DispatchKeySet keys, torch::jit::Stack* stack) {
  const Override& target = *registry().by_handle.find(handle)->second;
  const BoxedCall boxed{target.route.overload, handle, keys, *stack};
  if (!is_selected(target.route, boxed.arguments()) || !kOurs(target, boxed)) {
    target.replaced[kLayer]->callBoxed(handle, keys, stack);
  }
}

// ATen registers its kernels from generated files.
bool is_atens(const c10::SafeKernelFunction& kernel) {
  const std::string& origin = kernel.debug();
  return origin.find("/ATen/Register") != origin.npos ||
         origin.find("/autograd/generated/VariableType") != origin.npos;
}

struct Silence final : c10::WarningHandler {
  void process(const c10::Warning&) override {}
};

// Puts ours on `key`, if the kernel that a call reaches at `runtime_key` is ATen's.
template <Layer kLayer, auto kOurs>
void replace(Override& target, DispatchKey key, DispatchKey runtime_key) {
  const c10::OperatorHandle& aten = target.route.aten;
  if (target.replaced[kLayer] || !aten.hasKernelForDispatchKey(key)) {
    return;
  }
  if (auto current = aten.getComputedKernelForDispatchKey(runtime_key); is_atens(current)) {
    target.replaced[kLayer] = std::move(current);
    Silence silence;
    const c10::WarningUtils::WarningHandlerGuard guard(&silence);
    registry().library.impl(
        c10::toString(aten.operator_name()).c_str(),
        torch::dispatch(key, torch::CppFunction::makeFromBoxedFunction<kernel<kLayer, kOurs>>()));
  }
}

// Whether all that the operator needs is now in place.
bool install(Override& target, bool with_cuda) {
  using enum DispatchKey;
  const c10::OperatorHandle& aten = target.route.aten;
  if (!aten.hasKernelForDispatchKey(Autograd)) {
    replace<kComposite, implicit_composite>(target, CompositeImplicitAutograd, AutogradCPU);
    return target.replaced[kComposite].has_value();
  }
  const DispatchKey composite =
      aten.hasKernelForDispatchKey(CompositeExplicitAutograd) || aten.hasKernelForDispatchKey(CPU)
          ? CompositeExplicitAutograd
          : CompositeExplicitAutogradNonFunctional;
  const bool is_composite = aten.hasKernelForDispatchKey(composite);
  if (is_composite) {
    replace<kComposite, compute>(target, composite, CPU);
  } else {
    replace<kCpu, compute>(target, CPU, CPU);
    if (with_cuda) {
      replace<kCuda, compute>(target, CUDA, CUDA);
    }
  }
  // In place, our kernel there repays the cost of boxing even where the derivative stays ATen's.
  const bool is_above = target.route.differentiates || target.route.overload.form == Form::Inplace;
  if (is_above) {
    replace<kAutograd, autograd>(target, Autograd, AutogradCPU);
  }
  return target.replaced[is_composite ? kComposite : kCpu] &&
         (is_composite || !with_cuda || target.replaced[kCuda]) &&
         (!is_above || target.replaced[kAutograd]);
}

}  // namespace

void install_overrides(const Selection& selection) {
  // Another library's override keeps ours out, so the next selection tries again.
  static std::set<const Selection*> complete;
  if (complete.contains(&selection)) {
    return;
  }
  bool is_complete = true;
  if (std::ranges::count(selection.operators, true) > 0) {
    for (Override& target : registry().overrides) {
      is_complete &= install(target, selection.cuda);
    }
  }
  if (is_complete) {
    complete.insert(&selection);
  }
}

std::vector<int64_t> counts(bool reset) {
  std::vector<int64_t> totals;
  for (auto& count : registry().counts) {
    totals.push_back(reset ? count.exchange(0) : count.load());
  }
  return totals;
}

}  // namespace ext::drop_in
