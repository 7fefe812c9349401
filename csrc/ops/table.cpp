#include "operator.h"

namespace ext {
namespace ops {

// clang-format off
namespace activations { std::vector<Operator> rows(); }
namespace bessel { std::vector<Operator> rows(); }
namespace bessel_real_order { std::vector<Operator> rows(); }
namespace beta { std::vector<Operator> rows(); }
namespace clamping { std::vector<Operator> rows(); }
namespace elementary { std::vector<Operator> rows(); }
namespace elus { std::vector<Operator> rows(); }
namespace error_function { std::vector<Operator> rows(); }
namespace gamma { std::vector<Operator> rows(); }
namespace gradients { std::vector<Operator> rows(); }
namespace incomplete_gamma { std::vector<Operator> rows(); }
namespace integrals { std::vector<Operator> rows(); }
namespace polynomials { std::vector<Operator> rows(); }
namespace ranges { std::vector<Operator> rows(); }
namespace windows { std::vector<Operator> rows(); }
// clang-format on

}  // namespace ops

const std::vector<Operator>& operator_table() {
  static const auto table = [] {
    using namespace ops;
    std::vector<Operator> all;
    for (const auto family : {activations::rows, bessel::rows, bessel_real_order::rows, beta::rows,
                              clamping::rows, elementary::rows, elus::rows, error_function::rows,
                              gamma::rows, gradients::rows, incomplete_gamma::rows, integrals::rows,
                              polynomials::rows, ranges::rows, windows::rows}) {
      std::ranges::move(family(), std::back_inserter(all));
    }
    return all;
  }();
  return table;
}

}  // namespace ext
