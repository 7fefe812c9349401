#include "ops/windows/kernels.h"

#include "exec/factory.h"
#include "registry/builders.h"

namespace ext::ops::windows {
namespace {

Tensor kaiser(const Call& call, int64_t length, bool periodic, double beta) {
  EXT_CHECK(length >= 0, call.name(),
            ": kaiser_window requires non-negative window_length, got window_length=", length);
  // One point is the middle of a window with no span.
  const int64_t span = length == 1 ? 0 : length - !periodic;
  return dispatch_dtype<Kaiser>(
      call, [&]<typename T>() { return run(call, length, Kaiser<T>(span, beta)); });
}

constexpr double kDefaultBeta = 12;

Tensor with_default_beta(const Call& call, int64_t length, bool periodic) {
  return kaiser(call, length, periodic, kDefaultBeta);
}

Tensor with_defaults(const Call& call, int64_t length) {
  return with_default_beta(call, length, /*periodic=*/true);
}

Operator window(std::string schema, Body body, std::string out_overload) {
  return factory({.schema = std::move(schema),
                  .body = std::move(body),
                  .promotion = Promotion::DefaultOrComplex,
                  .out_overload = std::move(out_overload),
                  .shape = FactoryShape::Length});
}

}  // namespace

Definitions define() {
  return {stubs_of<Kernels>(),
          {
              window("kaiser_window(int window_length)", unboxed<with_defaults>, "out"),
              window("kaiser_window.periodic(int window_length, bool periodic)",
                     unboxed<with_default_beta>, "periodic_out"),
              window("kaiser_window.beta(int window_length, bool periodic, float beta)",
                     unboxed<kaiser>, "beta_out"),
          }};
}

}  // namespace ext::ops::windows
