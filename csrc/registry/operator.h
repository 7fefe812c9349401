// An operator's definition. It describes the functional form. The in-place and out forms, autograd,
// vmap, fake tensors, DTensor, Inductor and the drop-in mode all follow from it.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "registry/counterpart.h"
#include "registry/handle.h"

namespace ext {

// Each kind has its file in exec/, and its rules for fake tensors, vmap and DTensor.
enum class Kind {
  Pointwise,       // an element of each output from one of each input, after broadcasting
  Factory,         // an element from its index
  AlongDimension,  // a row of the output, or one element, from a row of each input
  Composite,       // its body only calls other operators, whose derivatives and rules then apply
};

// How the outputs' dtype follows from the arguments, by ATen's rules.
enum class Promotion {
  Self,              // the input's; `out` must have the same
  SelfAndScalars,    // the input's, promoted with the scalars'; `out` must have the same
  Common,            // that of all tensors together; cast to `out`
  CommonAndScalars,  // the same, promoted with the scalars'
  CommonFloat,       // Common, with the default dtype in place of an integer
  Operands,          // CommonFloat, where a Scalar stands for a 0-d tensor
  IntegerOrDefault,  // int64 if all scalars are integers, else the default dtype
  DefaultOrComplex,  // the default dtype, complex if any argument is
};

// The outputs' dtype, given the promoted one.
enum class Result { Promoted, RealPart, Complex };

// A few of ATen's results do not take the layout of their input.
enum class Contiguous { Never, OnCpu, IfComplex, Always };

// How a factory's shape follows from its leading arguments.
enum class FactoryShape {
  Length,        // (length)
  Progression,   // (end), (start, end) or (start, end, step): as many terms as lie before the end
  Steps,         // (start, end, steps), with ends that have no dimensions
  StepsByBatch,  // the same with ends of any shape, which follows the steps
};

// A factory's schema ends with dtype, layout, device and pin_memory, which `out` replaces.
constexpr size_t kFactoryOptions = 4;

// A request for `vector` times the derivative of one output in one argument. The product is a term
// of the argument's gradient if the vector is the output's gradient, and a term of the output's
// tangent if it is the argument's tangent.
struct Partial {
  const Tensor& vector;
  Arguments arguments;
  size_t argument;
  // Whether arguments[0] holds the result, which is all that the node saved.
  bool self_is_result = false;
  size_t output = 0;
  bool is_tangent = false;

  Partial along(const Tensor& other) const {
    return {other, arguments, argument, self_is_result, output, is_tangent};
  }
};

// Checks the arguments and runs a kernel. It returns the outputs that the call wants.
using Body = std::function<Outputs(const Call&)>;
// Made of operator calls, so that it can be traced and differentiated in turn. It returns an
// undefined tensor for zero.
using Derivative = std::function<Tensor(const Partial&)>;

struct Operator {
  // Without the return type.
  std::string schema;
  Kind kind = Kind::Pointwise;
  // The name of each output, as an argument of the out form.
  std::vector<std::string> outputs = {"out"};
  // Whether the last argument is a `bool[] output_mask`, without which an output is None.
  bool has_output_mask = false;
  Body body;
  Promotion promotion;
  Result result = Result::Promoted;
  // Whether it has kernels for complex inputs.
  bool takes_complex = false;
  // The place of an argument that is a bool tensor. It is never cast, and is all that the
  // derivative reads.
  std::optional<size_t> mask = std::nullopt;

  // Without one, differentiating raises.
  Derivative derivative = nullptr;
  // An operator (grad_output, arguments..., output_mask) that gives several gradients at once.
  const BoxedHandle* gradients = nullptr;
  // Whether the derivative can work from the result, which spares the in-place form a copy of self.
  // Along a dimension, the functional form saves the result too.
  bool (*result_suffices)(Arguments) = nullptr;

  bool has_inplace = false;
  // The in-place form's overload name, where it is not the functional form's.
  const char* inplace_overload = nullptr;
  // The out form's overload name, or empty for none.
  std::string out_overload = "out";
  Contiguous contiguous = Contiguous::Never;
  // Whether the body may read an input's values on the host, which no CUDA graph can capture.
  bool reads_values = false;
  // If not 0, the last operand is a degree: it is never rounded, and is refused above this.
  int64_t max_degree = 0;

  // Of a factory. vmap calls `batched`, which takes the ends as tensors of any shape.
  FactoryShape shape = FactoryShape::Length;
  const BoxedHandle* batched = nullptr;

  // Of a backward operator: the function that it belongs to, and is switched with.
  std::string derivative_of = "";
  Counterpart aten = {};
  BoxedHandle* handle = new_handle();

  bool is_contiguous(c10::Device device, ScalarType promoted) const {
    return contiguous == Contiguous::Always ||
           (contiguous == Contiguous::IfComplex && c10::isComplexType(promoted)) ||
           (contiguous == Contiguous::OnCpu && device.is_cpu());
  }
  bool casts() const {
    return promotion != Promotion::Self && promotion != Promotion::SelfAndScalars;
  }
};

using Operators = std::vector<Operator>;

struct DispatchStub;

// What `define()` returns in each ops/<family>/ops.cpp.
struct Definitions {
  std::vector<DispatchStub*> stubs;
  Operators operators;
};

}  // namespace ext
