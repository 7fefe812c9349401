#include "ops/masking/kernels.h"

#include <ATen/ops/result_type.h>
#include <ATen/ops/scalar_tensor.h>

#include "exec/pointwise.h"
#include "registry/builders.h"

namespace ext::ops::masking {
namespace {

constinit Handle<Tensor, Tensor, Tensor> where;
constinit Handle<Tensor, Tensor, Scalar> masked_fill;

void check_mask(const Call& call) {
  const size_t place = *call.overload.op->mask;
  const ScalarType dtype = call.inputs[place].scalar_type();
  EXT_CHECK(dtype == at::kBool, call.name(), ": ", call.overload.schema.arguments()[place].name(),
            " must be a boolean tensor, but got a tensor with dtype ", dtype);
}

Tensor where_body(const Call& call) {
  check_mask(call);
  for (const Tensor& out : call.destinations) {
    EXT_CHECK(out.scalar_type() == call.dtype, call.name(), ": Expected out type to be ",
              call.dtype, " but got ", out.scalar_type());
  }
  EXT_CHECK_SUPPORTED(!c10::isQIntType(call.dtype), call.name(),
                      " does not support quantized tensors");
  call.check_supported({call.dtype});
  Tensor result;
  for_each_dtype<Where>([&]<typename T>() {
    if (sizeof(T) == c10::elementSize(call.dtype)) {
      result = run(call, Where<T>());
    }
  });
  return result;
}

template <typename T>
using FillOf = MaskedFill<SameSize<T>>;

Tensor fill(const Call& call, const Scalar& value) {
  return dispatch_dtype<FillOf>(call, [&]<typename T>() {
    return run(call, FillOf<T>(std::bit_cast<SameSize<T>>(value.to<T>())));
  });
}

Tensor fill_with_number(const Call& call) {
  check_mask(call);
  return fill(call, call.arguments[2].toScalar());
}

Tensor fill_with_tensor(Call call) {
  check_mask(call);
  const Tensor value = call.inputs.pop_back_val();
  EXT_CHECK(value.dim() == 0, call.name(),
            " only supports a 0-dimensional value tensor, but got tensor with ", value.dim(),
            " dimension(s).");
  return fill(call, value.item());
}

// where(mask, vector, 0), or the reverse.
Tensor kept(const Tensor& vector, const Tensor& mask, bool where_true) {
  const Tensor zero = at::scalar_tensor(0, vector.options());
  return where_true ? where(mask, vector, zero) : where(mask, zero, vector);
}

Tensor where_derivative(const Partial& p) {
  return kept(p.vector, p.arguments[0].toTensor(), p.argument == 1);
}

Tensor masked_fill_derivative(const Partial& p) {
  const Tensor& mask = p.arguments[1].toTensor();
  return p.argument == 0 ? masked_fill(p.vector, mask, 0) : kept(p.vector, mask, true);
}

// A number becomes a tensor of the result's dtype.
Tensor where_of_numbers(const Call& call) {
  const Tensor& condition = call.arguments[0].toTensor();
  const c10::IValue &x = call.arguments[1], &other = call.arguments[2];
  const c10::IValue& typed = x.isTensor() ? x : other;
  const Scalar number = (x.isTensor() ? other : x).toScalar();
  const auto options =
      typed.isTensor() ? typed.toTensor().options().dtype(at::result_type(typed.toTensor(), number))
                       : condition.options().dtype(at::result_type(typed.toScalar(), number));
  const auto as_tensor = [&](const c10::IValue& value) {
    return value.isTensor() ? value.toTensor() : at::scalar_tensor(value.toScalar(), options);
  };
  return call.is_dry_run ? Tensor() : where(condition, as_tensor(x), as_tensor(other));
}

// ATen's formulas are these same operators, and Inductor's own lowering of each is a select.
const Counterpart kAten{.graph = Graph::AtensDerivative, .in_eager_only = true};

Operator where_overload(std::string schema) {
  Counterpart aten = kAten;
  aten.forwards = true;
  return {.schema = std::move(schema),
          .kind = Kind::Composite,
          .body = where_of_numbers,
          .promotion = Promotion::SelfAndScalars,
          .takes_complex = true,
          .mask = 0,
          .out_overload = "",
          .aten = aten};
}

Operator masked_fill_overload(const std::string& type, Body body, BoxedHandle* handle) {
  return {.schema = c10::str("masked_fill.", type, "(Tensor self, Tensor mask, ", type, " value)"),
          .body = std::move(body),
          .promotion = Promotion::Self,
          .takes_complex = true,
          .mask = 1,
          .derivative = masked_fill_derivative,
          .has_inplace = true,
          .out_overload = type + "_out",
          .contiguous = Contiguous::Always,
          .reads_values = type == "Tensor",
          .aten = kAten,
          .handle = handle};
}

}  // namespace

Definitions define() {
  return {stubs_of<Kernels>(),
          {
              {.schema = "where.self(Tensor condition, Tensor self, Tensor other)",
               .body = where_body,
               .promotion = Promotion::Common,
               .takes_complex = true,
               .mask = 0,
               .derivative = where_derivative,
               .out_overload = "self_out",
               .aten = kAten,
               .handle = &where},
              where_overload("where.ScalarSelf(Tensor condition, Scalar self, Tensor other)"),
              where_overload("where.ScalarOther(Tensor condition, Tensor self, Scalar other)"),
              where_overload("where.Scalar(Tensor condition, Scalar self, Scalar other)"),
              masked_fill_overload("Scalar", fill_with_number, &masked_fill),
              masked_fill_overload("Tensor", fill_with_tensor, new_handle()),
          }};
}

}  // namespace ext::ops::masking
