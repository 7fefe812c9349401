#include "ops/error_function/kernels.h"

#include "ops/rows.h"

namespace ext::ops::error_function {
namespace {

// In the drop-in mode, the derivative has only the result to work from.
Rows ndtri_rows() {
  Rows rows = unary<Ndtri>({"ndtri"});
  Rows of_result =
      unary_rows({"ndtri_result"}, nullptr, launch<Unary<NdtriFromResult>::Backward>,
                 [](const Call& call) { return launch_curvature(call, NdtriFromResult()); });
  rows[0].derivative = [usual = rows[0].derivative,
                        from_result = of_result[0].derivative](const Partial& p) {
    return p.self_is_result ? from_result(p) : usual(p);
  };
  of_result.erase(of_result.begin());
  return join({rows, of_result});
}

}  // namespace

Rows rows() {
  using enum Promotion;
  return join({
      unary<Erf>({"erf", CommonFloat, kInplace}),
      unary<Erfc>({"erfc", CommonFloat, kInplace}),
      unary<Erfcx>({"erfcx"}),
      unary<Erfinv>({"erfinv", CommonFloat, kInplace}),
      unary<Ndtr>({"ndtr"}),
      ndtri_rows(),
      unary<LogNdtr>({"log_ndtr"}),
      unary<Erfcinv>({"erfcinv"}),
      unary<NdtriExp>({"ndtri_exp"}),
  });
}

Definitions define() {
  return {stubs_of<Kernels>(), rows()};
}

}  // namespace ext::ops::error_function
