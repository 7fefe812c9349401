// Registers every overload of the operator table with the dispatcher.
#include <torch/library.h>

#include "call.h"
#include "dispatch/keys.h"
#include "twins.h"

namespace ext {
namespace {

using c10::DispatchKey;
using keys::Invocation;

// Calls from Python arrive boxed, so a boxed kernel is the short way, and one serves all schemas.
class BoxedKernel final : public c10::OperatorKernel {
 public:
  using Function = void (*)(const Invocation&);

  BoxedKernel(const Overload& overload, Function function)
      : overload_(overload), function_(function) {}

  void operator()(const c10::OperatorHandle& handle, c10::DispatchKeySet keys,
                  torch::jit::Stack* stack) {
    function_({overload_, handle, keys, *stack});
  }

 private:
  const Overload& overload_;
  Function function_;
};

void compute(const Invocation& call) {
  call.overload.reorder(call.begin());
  call.finish(call.overload.row->body(Call(call.overload, call.arguments())));
}

// A factory may have no tensor to dispatch on. `compute` serves every device but meta.
void select_backend(const Invocation& call) {
  const c10::IValue& device = *(call.end() - 2);
  if (device.isDevice() && device.toDevice().is_meta()) {
    call.handle.redispatchBoxed(c10::DispatchKeySet(DispatchKey::Meta), &call.stack);
  } else {
    call.redispatch_below(DispatchKey::BackendSelect);
  }
}

// ATen's pointwise operators either ignore autocast or run in float32.
bool twin_autocasts(const Overload& overload, DispatchKey key) {
  return std::ranges::any_of(twins_of(overload), [&](const c10::OperatorHandle& twin) {
    return twin.hasKernelForDispatchKey(key);
  });
}

}  // namespace

TORCH_LIBRARY(ext, m) {
  for (const Overload& overload : overloads()) {
    const std::string name = c10::toString(overload.schema.operator_name());
    const auto implement = [&](DispatchKey key, BoxedKernel::Function function) {
      auto kernel = std::make_unique<BoxedKernel>(overload, function);
      m.impl(name.c_str(),
             torch::dispatch(key, torch::CppFunction::makeFromBoxedFunctor(std::move(kernel))));
    };

    std::vector tags{at::Tag::pt2_compliant_tag};
    if (!overload.row->is_factory()) {
      tags.push_back(at::Tag::pointwise);
    }
    if (overload.row->reads_values) {
      tags.push_back(at::Tag::cudagraph_unsafe);
    }
    m.def(c10::FunctionSchema(overload.schema), std::as_const(tags));

    // For every back end, so that one without a kernel gets our error.
    implement(DispatchKey::CompositeExplicitAutograd, compute);
    implement(DispatchKey::Autograd, keys::autograd);
    if (overload.form != Form::Functional) {
      implement(DispatchKey::ADInplaceOrView, keys::bump_version);
      implement(DispatchKey::Functionalize, keys::functionalize);
    } else if (overload.row->is_factory()) {
      implement(DispatchKey::BackendSelect, select_backend);
    }
    if (twin_autocasts(overload, DispatchKey::AutocastCPU)) {
      implement(DispatchKey::AutocastCPU,
                [](const Invocation& call) { keys::autocast_to_float32(call, at::kCPU); });
    }
    if (twin_autocasts(overload, DispatchKey::AutocastCUDA)) {
      implement(DispatchKey::AutocastCUDA,
                [](const Invocation& call) { keys::autocast_to_float32(call, at::kCUDA); });
    }
  }
}

Tensor call_operator(const c10::OperatorName& name, std::vector<c10::IValue> arguments) {
  c10::Dispatcher::singleton().findSchema(name).value().callBoxed(arguments);
  return std::move(arguments.back()).toTensor();
}

}  // namespace ext
