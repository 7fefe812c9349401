// Registers every overload of the operator table with the dispatcher.
#include <torch/csrc/autograd/autograd_not_implemented_fallback.h>
#include <torch/library.h>

#include "call.h"

namespace ext {
namespace {

// torch.ops calls arrive boxed, so a boxed kernel is the short way, and one serves all schemas.
class BackendKernel final : public c10::OperatorKernel {
 public:
  explicit BackendKernel(const Overload& overload) : overload_(overload) {}

  void operator()(const c10::OperatorHandle&, c10::DispatchKeySet, torch::jit::Stack* stack) {
    const size_t count = overload_.schema.arguments().size();
    Tensor result = overload_.row->body(Call(overload_, torch::jit::last(*stack, count)));
    torch::jit::drop(*stack, count);
    stack->emplace_back(std::move(result));
  }

 private:
  const Overload& overload_;
};

}  // namespace

TORCH_LIBRARY(ext, m) {
  using c10::DispatchKey;
  for (const Overload& overload : overloads()) {
    const std::string name = c10::toString(overload.schema.operator_name());
    const auto implement = [&](DispatchKey key, torch::CppFunction kernel) {
      m.impl(name.c_str(), torch::dispatch(key, std::move(kernel)));
    };
    m.def(c10::FunctionSchema(overload.schema));
    // For every back end, so that one without a kernel gets our error.
    implement(DispatchKey::CompositeExplicitAutograd,
              torch::CppFunction::makeFromBoxedFunctor(std::make_unique<BackendKernel>(overload)));
    implement(DispatchKey::Autograd, torch::autograd::autogradNotImplementedFallback());
    if (overload.form != Form::Functional) {
      implement(DispatchKey::ADInplaceOrView,
                torch::autograd::autogradNotImplementedInplaceOrViewFallback());
    }
  }
}

}  // namespace ext
