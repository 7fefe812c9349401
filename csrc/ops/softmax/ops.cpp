#include <ATen/Parallel.h>
#include <ATen/ops/ones_like.h>

#include "cpu/rows.h"
#include "exec/along_dimension.h"
#include "exec/unary.h"
#include "ops/elementary/kernels.h"
#include "ops/softmax/kernels.h"
#include "registry/builders.h"

namespace ext::ops::softmax {
namespace {

struct NormalizerHandles {
  Handle<Tensor, int64_t, bool> value;
  Handle<Tensor, Tensor, int64_t, ScalarType> backward;
};

constinit NormalizerHandles of_softmax, of_log_softmax;
constinit Handle<Tensor, Tensor, std::vector<int64_t>> logsumexp_backward;
constinit Handle<Tensor, int64_t> logcumsumexp;
constinit Handle<Tensor, Tensor, int64_t, bool> discounted_cumsum;

Tensor exp_of(const Tensor& x) {
  return handles_of<elementary::Exp>.value(x);
}

// The sum of each row's weights times its values, where a zero of either counts for nothing.
Tensor weighted_sum(const Tensor& weights, const Tensor& values, at::IntArrayRef dim) {
  return product_of_gradients(weights, values).sum(dim, /*keepdim=*/true);
}

// softmax and log_softmax

template <template <typename> class Functor>
Tensor normalize(const Call& call) {
  EXT_CHECK(!call.arguments[2].toBool(), call.name(),
            ": half_to_float is not supported; convert the input to float32");
  return launch_along_dimensions<Functor>(call);
}

template <template <typename> class Functor>
Tensor normalize_backward(const Call& call) {
  EXT_CHECK(call.arguments[3].toScalarType() == call.dtype, call.name(),
            ": input_dtype must be that of grad_output, ", call.dtype);
  return launch_along_dimensions<Functor>(call);
}

// The functions that users call: a cast, and then the kernel's operator.
template <const NormalizerHandles& kHandles>
Tensor cast_and_normalize(const Call& call) {
  if (call.is_dry_run) {
    return {};
  }
  const Tensor& self = call.inputs[0];
  const auto dtype = call.arguments[2].toOptional<ScalarType>();
  const Tensor input = dtype ? self.to(*dtype) : self;
  if (call.destinations.empty()) {
    return kHandles.value(input, call.arguments[1].toInt(), false);
  }
  static const auto out_form =
      *c10::Dispatcher::singleton().findSchema({kHandles.value.name().name, "out"});
  torch::jit::Stack stack{input, call.arguments[1], false, call.destinations[0]};
  out_form.callBoxed(stack);
  return call.destinations[0];
}

// The backward operator on the vector and the result.
template <const NormalizerHandles& kHandles>
Tensor through_backward(const Partial& p) {
  const Tensor& self = p.arguments[0].toTensor();
  const int64_t dim = p.arguments[1].toInt();
  const Tensor y = p.self_is_result ? self : kHandles.value(self, dim, false);
  return kHandles.backward(p.vector.to(y.scalar_type()), y, dim, y.scalar_type());
}

// Unlike that of softmax, its Jacobian is not symmetric.
Tensor log_softmax_derivative(const Partial& p) {
  if (!p.is_tangent) {
    return through_backward<of_log_softmax>(p);
  }
  const int64_t dim = p.arguments[1].toInt();
  const Tensor weights = of_softmax.value(at_least_float(p.arguments[0].toTensor()), dim, false);
  return p.vector - weighted_sum(weights, p.vector, dim);
}

// Of y (g - sum(g y)).
Tensor softmax_backward_derivative(const Partial& p) {
  const Tensor &g = p.arguments[0].toTensor(), &y = p.arguments[1].toTensor();
  const int64_t dim = p.arguments[2].toInt();
  if (p.argument == 0) {
    return of_softmax.backward(p.vector.to(y.scalar_type()), y, dim, y.scalar_type());
  }
  const Tensor v = at_least_float(p.vector);
  const auto& [outer, inner] = p.is_tangent ? std::tie(y, g) : std::tie(g, y);
  return product_of_gradients(v, g - weighted_sum(y, at_least_float(g), dim)) -
         product_of_gradients(outer, weighted_sum(inner, v, dim));
}

// Of g - e^y sum(g).
Tensor log_softmax_backward_derivative(const Partial& p) {
  const Tensor &g = p.arguments[0].toTensor(), &y = p.arguments[1].toTensor();
  const int64_t dim = p.arguments[2].toInt();
  if (p.argument == 0 && p.is_tangent) {
    return of_log_softmax.backward(p.vector.to(y.scalar_type()), y, dim, y.scalar_type());
  }
  const Tensor weights = exp_of(at_least_float(y));
  if (p.argument == 0) {
    return p.vector - weighted_sum(weights, p.vector, dim);
  }
  const Tensor total = at_least_float(g).sum(dim, /*keepdim=*/true);
  return product_of_gradients(product_of_gradients(weights, p.vector), -total);
}

// logsumexp

// The softmax over several dimensions.
Tensor weights_of(const Tensor& x, const std::vector<int64_t>& dim) {
  const Tensor wide = at_least_float(x);
  return logsumexp_backward(at::ones_like(wide.detach().sum(dim, /*keepdim=*/true)), wide, dim);
}

Tensor logsumexp_derivative(const Partial& p) {
  const Tensor& x = p.arguments[0].toTensor();
  const std::vector<int64_t> dim = p.arguments[1].toIntVector();
  const bool keepdim = p.arguments[2].toBool();
  if (p.is_tangent) {
    return product_of_gradients(weights_of(x, dim), p.vector).sum(dim, keepdim);
  }
  Tensor grad = p.vector.to(x.scalar_type());
  for (const int64_t reduced : dimensions_of(p.arguments[1], x.dim())) {
    grad = keepdim ? grad : grad.unsqueeze(reduced);
  }
  return logsumexp_backward(grad, x, dim);
}

// Of g softmax(x).
Tensor logsumexp_backward_derivative(const Partial& p) {
  const Tensor &g = p.arguments[0].toTensor(), &x = p.arguments[1].toTensor();
  const std::vector<int64_t> dim = p.arguments[2].toIntVector();
  if (p.argument == 0 && p.is_tangent) {
    return logsumexp_backward(p.vector.to(x.scalar_type()), x, dim);
  }
  const Tensor weights = weights_of(x, dim);
  const Tensor mean = weighted_sum(weights, p.vector, dim);
  return p.argument == 0 ? mean
                         : product_of_gradients(product_of_gradients(g, weights), p.vector - mean);
}

// logcumsumexp

// The slope of y[j] in x[i] is e^(x[i] - y[i]) e^(y[i] - y[j]), and neither factor is above 1.
Tensor logcumsumexp_derivative(const Partial& p) {
  const Tensor x = p.arguments[0].toTensor().to(at::kDouble), v = p.vector.to(at::kDouble);
  const int64_t dim = p.arguments[1].toInt();
  const Tensor y = logcumsumexp(x, dim);
  const Tensor share = exp_of(x - y);
  return p.is_tangent ? discounted_cumsum(product_of_gradients(share, v), y, dim, false)
                      : product_of_gradients(share, discounted_cumsum(v, y, dim, true));
}

// Its transpose sums v[i] e^(level[j] - level[i]) over i >= j.
Tensor discounted_cumsum_body(const Call& call) {
  if (!call.arguments[3].toBool() || call.is_dry_run) {
    return launch_along_dimensions<DiscountedCumSum>(call);
  }
  const int64_t dim = call.arguments[2].toInt();
  const at::AutoDispatchBelowADInplaceOrView guard;
  Call mirrored = call;
  mirrored.inputs = {call.inputs[0].flip(dim), call.inputs[1].flip(dim).neg_()};
  const Tensor result = launch_along_dimensions<DiscountedCumSum>(mirrored);
  return call.destinations.empty() ? result.flip(dim) : result.copy_(result.flip(dim));
}

Tensor discounted_cumsum_derivative(const Partial& p) {
  const Tensor &v = p.arguments[0].toTensor(), &level = p.arguments[1].toTensor();
  const bool transposed = p.arguments[3].toBool();
  const auto sum = [&](const Tensor& terms, bool other_way) {
    return discounted_cumsum(terms.to(level.scalar_type()), level, p.arguments[2].toInt(),
                             transposed != other_way);
  };
  if (p.argument == 0) {
    return sum(p.vector, !p.is_tangent);
  }
  const Tensor of_terms = p.is_tangent ? sum(product_of_gradients(v, p.vector), false)
                                       : product_of_gradients(v, sum(p.vector, true));
  const Tensor of_ends = product_of_gradients(p.vector, sum(v, false));
  return transposed ? of_ends - of_terms : of_terms - of_ends;
}

// The drop-in mode

// A few long rows would leave most of a GPU idle.
bool has_rows_enough(const Call& call) {
  constexpr int64_t kShort = 1024, kMany = 256;
  if (call.device.is_cpu()) {
    return true;
  }
  const RowOperands operands = rows_of(call);
  return operands.length <= kShort || operands.rows >= kMany;
}

// ATen splits a row among threads, which pays once it has four for each of ours. It sums in the
// dtype of `out`, and refuses most calls with no dimensions.
bool takes_logsumexp(const Call& call) {
  const auto is_cast = [&](const Tensor& out) { return out.scalar_type() != call.dtype; };
  const bool is_small = call.inputs[0].numel() <= 4 * at::internal::GRAIN_SIZE;
  return !call.arguments[1].toListRef().empty() &&
         std::ranges::none_of(call.destinations, is_cast) && has_rows_enough(call) &&
         (is_small || 4 * cpu::shares_of(rows_of(call)) >= at::get_num_threads() ||
          !call.device.is_cpu());
}

// A 16-bit row that outgrows the CPU's tile is widened again for each pass, at a loss to ATen.
bool takes_normalizer(const Call& call) {
  constexpr int64_t kTileLength = 32768;
  const Tensor& input = call.inputs.back();
  if (input.is_cpu() && input.element_size() == 2 && input.numel() > kTileLength) {
    const RowOperands operands = rows_of(call);
    return operands.inner > 1 || operands.length <= kTileLength;
  }
  return has_rows_enough(call);
}

// It has next to no arithmetic. ATen's is as quick where a row fills its registers, and quicker if
// those are few, or if ours has to widen the row through a tile.
bool takes_softmax_backward(const Call& call) {
  constexpr int64_t kRegisterBytes = 32, kFewRegisters = 4, kBeyondTile = 16384;
  if (!call.device.is_cpu() || call.dtype == at::kDouble) {
    return has_rows_enough(call);
  }
  const RowOperands operands = rows_of(call);
  const int64_t bytes = operands.length * call.inputs[0].element_size();
  const bool is_ragged = bytes % kRegisterBytes != 0;
  return call.dtype == at::kFloat
             ? operands.inner > 1 || is_ragged || bytes > kFewRegisters * kRegisterBytes
             : operands.inner == 1 && is_ragged && operands.length < kBeyondTile;
}

// ATen's nodes stay, since their formulas call operators that are rerouted. Inductor fuses ATen's
// operators with their neighbours, and finds attention by them.
Operator along_dimension(Operator op) {
  op.kind = Kind::AlongDimension;
  op.aten.graph = Graph::AtensDerivative;
  op.aten.in_eager_only = true;
  op.aten.takes = op.aten.takes ? op.aten.takes : has_rows_enough;
  return op;
}

struct Normalizer {
  std::string name;
  Derivative derivative;
  Derivative backward_derivative;
  std::string backward_output;
  bool (*takes_backward)(const Call&) = nullptr;
};

template <template <typename> class Forward, template <typename> class Backward,
          NormalizerHandles& kHandles>
Operators normalizer(const Normalizer& f) {
  return {
      {.schema = f.name + ".int(Tensor self, int dim, ScalarType? dtype=None)",
       .kind = Kind::Composite,
       .body = cast_and_normalize<kHandles>,
       .promotion = Promotion::Self,
       .out_overload = "int_out",
       .aten = {.graph = Graph::AtensDerivative, .forwards = true, .in_eager_only = true}},
      along_dimension({.schema = "_" + f.name + "(Tensor self, int dim, bool half_to_float)",
                       .body = normalize<Forward>,
                       .promotion = Promotion::Self,
                       .derivative = f.derivative,
                       .result_suffices = [](Arguments) { return true; },
                       .aten = {.takes = takes_normalizer},
                       .handle = &kHandles.value}),
      along_dimension({.schema = "_" + f.name +
                                 "_backward_data(Tensor grad_output, Tensor output, int dim, "
                                 "ScalarType input_dtype)",
                       .outputs = {f.backward_output},
                       .body = normalize_backward<Backward>,
                       .promotion = Promotion::Self,
                       .derivative = f.backward_derivative,
                       .derivative_of = f.name,
                       .aten = {.takes = f.takes_backward},
                       .handle = &kHandles.backward}),
  };
}

Operators logarithms_of_sums() {
  return {
      along_dimension({.schema = "logsumexp(Tensor self, int[1] dim, bool keepdim=False)",
                       .body = launch_along_dimensions<LogSumExp>,
                       .promotion = Promotion::CommonFloat,
                       .derivative = logsumexp_derivative,
                       .aten = {.takes = takes_logsumexp}}),
      along_dimension({.schema = "logsumexp_backward(Tensor grad_output, Tensor self, int[1] dim)",
                       .outputs = {"grad_input"},
                       .body = launch_along_dimensions<LogSumExpBackward>,
                       .promotion = Promotion::Self,
                       .derivative = logsumexp_backward_derivative,
                       .out_overload = "grad_input",
                       .derivative_of = "logsumexp",
                       .handle = &logsumexp_backward}),
      along_dimension({.schema = "logcumsumexp(Tensor self, int dim)",
                       .body = launch_along_dimensions<LogCumSumExp>,
                       .promotion = Promotion::Self,
                       .derivative = logcumsumexp_derivative,
                       .handle = &logcumsumexp}),
      along_dimension(
          {.schema = "discounted_cumsum(Tensor self, Tensor level, int dim, bool transposed)",
           .body = discounted_cumsum_body,
           .promotion = Promotion::Self,
           .derivative = discounted_cumsum_derivative,
           .derivative_of = "logcumsumexp",
           .handle = &discounted_cumsum}),
  };
}

}  // namespace

Definitions define() {
  return {
      stubs_of<Kernels>(),
      join({normalizer<Softmax, SoftmaxBackward, of_softmax>(
                {"softmax", through_backward<of_softmax>, softmax_backward_derivative, "grad_input",
                 takes_softmax_backward}),
            normalizer<LogSoftmax, LogSoftmaxBackward, of_log_softmax>(
                {"log_softmax", log_softmax_derivative, log_softmax_backward_derivative, "out"}),
            logarithms_of_sums()})};
}

}  // namespace ext::ops::softmax
