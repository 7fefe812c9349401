#include "ops/incomplete_gamma.h"

#include "ops/multivariate_rows.h"

namespace ext::ops::incomplete_gamma {

Rows rows() {
  install_kernels<Kernels>();
  const auto as_in_aten = [](std::string name) {
    return BinaryRow{.name = std::move(name),
                     .promotion = Promotion::Common,
                     .overloads = {{"", "out", kInplace}}};
  };
  return join({
      multivariate(as_in_aten("igamma"), Igamma{.upper = false}),
      multivariate(as_in_aten("igammac"), Igamma{.upper = true}),
      multivariate("gammaincinv", {"a", "p"}, Gammaincinv{.upper = false}),
      multivariate("gammainccinv", {"a", "q"}, Gammaincinv{.upper = true}),
      multivariate("log_poch", {"a", "m"}, LogPoch()),
  });
}

}  // namespace ext::ops::incomplete_gamma
