// A row of the operator table. The row describes the functional form; the in-place and out forms,
// and everything that the dispatcher and Python need, are derived from it.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/function_schema.h>
#include <ATen/core/ivalue.h>

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

namespace ext {

using at::Scalar;
using at::ScalarType;
using at::Tensor;

// The arguments of the functional form, in the order of its schema.
using Arguments = c10::ArrayRef<c10::IValue>;

// A factory's schema ends with dtype, layout, device and pin_memory, which `out` replaces.
constexpr size_t kFactoryOptions = 4;

struct Call;

// How the result's dtype follows from the arguments, by ATen's rules.
enum class Promotion {
  Self,            // the input's; `out` must have the same
  SelfAndScalars,  // the input's, promoted with the scalars'; `out` must have the same
  Common,          // that of all tensors together; cast to `out`
  CommonFloat,     // the same, with the default dtype in place of an integer
  Operands,        // CommonFloat, where a Scalar stands for a 0-d tensor
  // Factories. These apply when the caller names no dtype.
  IntegerOrDefault,  // int64 if all scalars are integers, else the default dtype
  DefaultOrComplex,  // the default dtype, complex if any argument is
};

// A few of ATen's results do not take the layout of their input.
enum class Contiguous { Never, OnCpu, Always };

// A request for `vector` times the derivative in one argument. The same product is a gradient, when
// the vector is the result's gradient, and a term of the tangent, when it is that argument's.
struct Partial {
  const Tensor& vector;
  Arguments arguments;
  size_t argument;
  // Whether arguments[0] holds the result, which is all that the node saved.
  bool self_is_result;
};

using Body = std::function<Tensor(const Call&)>;
// Made of operator calls, so that it can be traced and differentiated in turn. It returns an
// undefined tensor for zero.
using Derivative = std::function<Tensor(const Partial&)>;

struct Operator {
  // Without the return type, which is one tensor.
  std::string schema;
  Body body;
  Promotion promotion;
  // Without one, differentiating raises.
  Derivative derivative = nullptr;
  bool has_inplace = false;
  // Whether the derivative can work from the result, which spares the in-place form a copy of self.
  bool (*result_suffices)(Arguments) = nullptr;
  // The out form's overload name, or empty for none, and the name of its argument.
  std::string out_overload = "out";
  std::string out_argument = "out";
  Contiguous contiguous = Contiguous::Never;
  // Whether the body may read an input's values on the host, which no CUDA graph can capture.
  bool reads_values = false;

  bool is_contiguous_on(c10::Device device) const {
    return contiguous == Contiguous::Always || (contiguous == Contiguous::OnCpu && device.is_cpu());
  }
  bool casts() const {
    return promotion != Promotion::Self && promotion != Promotion::SelfAndScalars;
  }
  bool is_factory() const { return promotion >= Promotion::IntegerOrDefault; }
};

struct DispatchStub;

struct Definitions {
  std::vector<DispatchStub*> stubs;
  std::vector<Operator> operators;
};

// Every family's rows. The first use installs their kernels.
const std::vector<Operator>& operator_table();

enum class Form { Functional, Inplace, Out };

// What the dispatcher knows as one operator: a row in one of its forms.
struct Overload {
  const Operator* row;
  Form form;
  c10::FunctionSchema schema;
  c10::OperatorName functional;
  // Where the functional form takes the `self` that the in-place form takes first.
  int self_position;

  // Reorders this overload's arguments to the order of the functional form.
  void reorder(c10::IValue* arguments) const {
    std::rotate(arguments, arguments + 1, arguments + 1 + self_position);
  }

  std::string unqualified_name() const {
    return schema.name().substr(schema.name().rfind(':') + 1);
  }
};

const std::vector<Overload>& overloads();

// Calls through the dispatcher, with every argument of the schema.
Tensor call_operator(const c10::OperatorName& name, std::vector<c10::IValue> arguments);

// Throws unless a result of one dtype may be written to `self` or `out` of the other.
void check_destination_dtype(const Overload& overload, ScalarType result, ScalarType destination);

inline bool narrows_integer(ScalarType from, ScalarType to) {
  return c10::isIntegralType(to, /*includeBool=*/false) && c10::promoteTypes(from, to) != to;
}

inline bool is_tensor(const c10::IValue& value) {
  return value.isTensor() && value.toTensor().defined();
}

}  // namespace ext
