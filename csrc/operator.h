// A row of the operator table. The row describes the functional form; the in-place and out forms,
// and everything that the dispatcher and Python need, are derived from it.
#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/core/function_schema.h>
#include <ATen/core/ivalue.h>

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
  // Factories. These apply when the caller names no dtype.
  IntegerOrDefault,  // int64 if all scalars are integers, else the default dtype
  DefaultOrComplex,  // the default dtype, complex if any argument is
};

struct Operator {
  // Without the return type, which is one tensor.
  std::string schema;
  Tensor (*body)(const Call&);
  Promotion promotion;
  bool has_inplace = false;
  // The out form's overload name, or empty for none, and the name of its argument.
  std::string out_overload = "out";
  std::string out_argument = "out";

  bool is_factory() const { return promotion >= Promotion::IntegerOrDefault; }
};

// Every family's rows. The first use installs their kernels.
const std::vector<Operator>& operator_table();

enum class Form { Functional, Inplace, Out };

// What the dispatcher knows as one operator: a row in one of its forms.
struct Overload {
  const Operator* row;
  Form form;
  c10::FunctionSchema schema;
};

const std::vector<Overload>& overloads();

}  // namespace ext
