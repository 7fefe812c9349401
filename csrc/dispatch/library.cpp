// Registers every overload with the dispatcher.
#include <torch/library.h>

#include "dispatch/boxed_call.h"
#include "dispatch/table.h"
#include "exec/call.h"

namespace ext::dispatch {
namespace {

using c10::DispatchKey;

// Calls from Python arrive boxed, so a boxed kernel is the short way, and one serves all schemas.
class BoxedKernel final : public c10::OperatorKernel {
 public:
  using Function = void (*)(const BoxedCall&);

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

void compute(const BoxedCall& boxed) {
  boxed.overload.reorder(boxed.begin());
  const Call call(boxed.overload, boxed.arguments());
  Outputs results = boxed.overload.op->body(call);
  // In the place of an output that is not wanted goes None, or its `out` as it was.
  for (size_t output = 0; results.size() < boxed.overload.op->outputs.size(); ++output) {
    if (!(call.wanted >> output & 1)) {
      const bool has_outs = boxed.overload.form == Form::Out;
      results.insert(results.begin() + output, has_outs ? boxed.destinations()[output] : Tensor());
    }
  }
  boxed.finish(std::move(results));
}

// A factory may have no tensor to dispatch on. `compute` serves every device but meta.
void select_backend(const BoxedCall& boxed) {
  const c10::IValue& device = *(boxed.end() - 2);
  if (device.isDevice() && device.toDevice().is_meta()) {
    boxed.handle.redispatchBoxed(c10::DispatchKeySet(DispatchKey::Meta), &boxed.stack);
  } else {
    boxed.redispatch_below(DispatchKey::BackendSelect);
  }
}

bool aten_autocasts(const Overload& overload, DispatchKey key) {
  return std::ranges::any_of(counterparts_of(overload), [&](const c10::OperatorHandle& aten) {
    return aten.hasKernelForDispatchKey(key);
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
    if (overload.op->kind == Kind::Pointwise) {
      tags.push_back(at::Tag::pointwise);
    }
    if (overload.op->reads_values) {
      tags.push_back(at::Tag::cudagraph_unsafe);
    }
    m.def(c10::FunctionSchema(overload.schema), std::as_const(tags));
    if (overload.form == Form::Functional) {
      overload.op->handle->resolve(
          *c10::Dispatcher::singleton().findSchema(overload.schema.operator_name()));
    }

    if (overload.op->kind == Kind::Composite) {
      implement(DispatchKey::CompositeImplicitAutograd, compute);
      implement(DispatchKey::FuncTorchBatchedDecomposition, compute);
    } else {
      // For every back end, so that one without a kernel gets our error.
      implement(DispatchKey::CompositeExplicitAutograd, compute);
      implement(DispatchKey::Autograd, autograd);
      if (overload.form != Form::Functional) {
        implement(DispatchKey::ADInplaceOrView, bump_versions);
      } else if (overload.op->kind == Kind::Factory) {
        implement(DispatchKey::BackendSelect, select_backend);
      }
    }
    if (overload.form != Form::Functional) {
      implement(DispatchKey::Functionalize, functionalize);
    }
    if (aten_autocasts(overload, DispatchKey::AutocastCPU)) {
      implement(DispatchKey::AutocastCPU,
                [](const BoxedCall& boxed) { autocast(boxed, at::kCPU); });
    }
    if (aten_autocasts(overload, DispatchKey::AutocastCUDA)) {
      implement(DispatchKey::AutocastCUDA,
                [](const BoxedCall& boxed) { autocast(boxed, at::kCUDA); });
    }
  }
}

}  // namespace ext::dispatch
