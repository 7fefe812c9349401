#include "drop_in/eligibility.h"

#include <ATen/MemoryOverlap.h>
#include <c10/core/impl/TorchDispatchModeTLS.h>

#include "dispatch/compat.h"
#include "drop_in/nodes.h"
#include "drop_in/selection.h"
#include "drop_in/wrappers.h"

namespace ext::drop_in {
namespace {

using c10::DispatchKey;

// Our kernels refuse overlap, while ATen's composites compute aside and then copy.
bool overlaps(const Call& call) {
  return std::ranges::any_of(call.destinations, [&](const Tensor& written) {
    const auto partly_written = [&](const Tensor& input) {
      return at::get_overlap_status(written, input) == at::MemOverlapStatus::Partial;
    };
    return at::has_internal_overlap(written) == at::MemOverlap::Yes ||
           std::ranges::any_of(call.inputs, partly_written);
  });
}

// Nothing if the call is left to ATen.
std::optional<Outputs> attempt(const Route& route, Arguments arguments, bool is_dry_run) {
  c10::SmallVector<c10::IValue, 2> reordered;
  if (route.overload.self_position != 0) {
    reordered.assign(arguments.begin(), arguments.end());
    route.overload.reorder(reordered.data());
    arguments = reordered;
  }
  const Counterpart& traits = route.traits();
  if (traits.left_within_node && is_running(node_class(traits.left_within_node))) {
    return std::nullopt;
  }
  try {
    Call call(route.overload, arguments);
    call.is_dry_run = is_dry_run;
    if ((traits.takes && !traits.takes(call)) || (!is_dry_run && overlaps(call))) {
      return std::nullopt;
    }
    return route.overload.op->body(call);
  } catch (const Refusal&) {
    return std::nullopt;
  }
}

}  // namespace

bool is_observed() {
  return c10::impl::dispatch_mode_enabled() ||
         (c10::impl::tls_local_dispatch_key_set().included_ -
          c10::impl::tls_local_dispatch_key_set().excluded_)
             .has_any(c10::DispatchKeySet({DispatchKey::PreDispatch, DispatchKey::Tracer}));
}

bool is_ordinary(const Tensor& tensor) {
  using enum DispatchKey;
  constexpr c10::DispatchKeySet kWrapped({FuncTorchGradWrapper, FuncTorchBatched, Functionalize});
  constexpr c10::DispatchKeySet kForeign({Python, ZeroTensor});
  if (tensor.key_set().has_any(kWrapped)) {
    return is_ordinary(unwrapped(tensor));
  }
  return tensor.key_set().has(Dense) && !tensor.key_set().has_any(kForeign) &&
         !compat::has_names(tensor);
}

bool is_selected(const Route& route, Arguments arguments) {
  const Selection* const selection = current_selection();
  if (!selection || !selection->operators[operator_of(route, arguments)]) {
    return false;
  }
  const auto is_served = [&](c10::Device device) {
    return device.is_cpu() || (device.is_cuda() && selection->cuda);
  };
  return std::ranges::all_of(arguments, [&](const c10::IValue& argument) {
    if (is_tensor(argument)) {
      const Tensor& tensor = argument.toTensor();
      return is_served(tensor.device()) && is_ordinary(tensor) &&
             (!tensor.is_complex() || route.overload.op->takes_complex);
    }
    return !argument.isDevice() || is_served(argument.toDevice());
  });
}

std::optional<Outputs> compute_unless_refused(const Route& route, Arguments arguments) {
  return attempt(route, arguments, /*is_dry_run=*/false);
}

bool passes_dry_run(const Route& route, Arguments arguments) {
  if (!route.overload.op->reads_values) {
    return attempt(route, arguments, /*is_dry_run=*/true).has_value();
  }
  // No transform, mode or tracer is to see a check read a tensor.
  const c10::impl::ForceDispatchKeyGuard unseen(
      c10::default_included_set, c10::default_excluded_set | c10::autograd_dispatch_keyset);
  c10::SmallVector<c10::IValue, 8> plain;
  for (const c10::IValue& argument : arguments) {
    plain.push_back(is_tensor(argument) ? unwrapped(argument.toTensor()) : argument);
  }
  return attempt(route, plain, /*is_dry_run=*/true).has_value();
}

}  // namespace ext::drop_in
