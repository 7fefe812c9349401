#include "ops/windows/kernels.h"

#include "ops/rows.h"

namespace ext::ops::windows {
namespace {

Tensor kaiser(const Call& call, int64_t length, bool periodic, double beta) {
  EXT_CHECK(length >= 0, call.name(),
            ": kaiser_window requires non-negative window_length, got window_length=", length);
  // One point is the middle of a window with no span.
  const int64_t span = length == 1 ? 0 : length - !periodic;
  return dispatch<Kaiser>(call,
                          [&]<typename T>() { return run(call, length, Kaiser<T>(span, beta)); });
}

constexpr double kDefaultBeta = 12;

Tensor with_default_beta(const Call& call, int64_t length, bool periodic) {
  return kaiser(call, length, periodic, kDefaultBeta);
}

Tensor with_defaults(const Call& call, int64_t length) {
  return with_default_beta(call, length, /*periodic=*/true);
}

}  // namespace

Rows rows() {
  constexpr Promotion kPromotion = Promotion::DefaultOrComplex;
  return {
      factory_row("kaiser_window(int window_length)", typed<with_defaults>, kPromotion, "out"),
      factory_row("kaiser_window.periodic(int window_length, bool periodic)",
                  typed<with_default_beta>, kPromotion, "periodic_out"),
      factory_row("kaiser_window.beta(int window_length, bool periodic, float beta)", typed<kaiser>,
                  kPromotion, "beta_out"),
  };
}

Definitions define() {
  return {stubs_of<Kernels>(), rows()};
}

}  // namespace ext::ops::windows
