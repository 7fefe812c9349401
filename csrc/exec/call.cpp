#include "exec/call.h"

#include <ATen/ScalarOps.h>
#include <ATen/native/TypeProperties.h>
#include <c10/core/DefaultDtype.h>

#include <algorithm>

namespace ext {
namespace {

ScalarType promote(const Call& call, bool with_scalars) {
  const Tensor& first = call.inputs.front();
  const auto numbers_matter = [&] {
    return !first.is_floating_point() || std::ranges::any_of(call.arguments, is_complex);
  };
  if (call.inputs.size() == 1 && !(with_scalars && numbers_matter()) &&
      !first.unsafeGetTensorImpl()->is_wrapped_number()) {
    return first.scalar_type();
  }
  at::native::ResultTypeState state;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    if (i != call.overload.op->mask) {
      state = at::native::update_result_type_state(call.inputs[i], state);
    }
  }
  for (const c10::IValue& argument : call.arguments) {
    if (with_scalars && argument.isScalar()) {
      state = at::native::update_result_type_state(argument.toScalar(), state);
    }
  }
  return at::native::result_type(state);
}

ScalarType result_dtype(const Call& call) {
  const ScalarType default_dtype = c10::get_default_dtype_as_scalartype();
  switch (call.overload.op->promotion) {
    case Promotion::Self:
      return call.inputs.front().scalar_type();
    case Promotion::SelfAndScalars:
    case Promotion::CommonAndScalars:
      return promote(call, true);
    case Promotion::Common:
      return promote(call, false);
    case Promotion::CommonFloat:
    case Promotion::Operands: {
      const ScalarType common = promote(call, false);
      return c10::isIntegralType(common, /*includeBool=*/true) ? default_dtype : common;
    }
    case Promotion::IntegerOrDefault:
      return std::ranges::any_of(call.arguments, &c10::IValue::isDouble) ? default_dtype
                                                                         : at::kLong;
    case Promotion::DefaultOrComplex:
      return std::ranges::any_of(call.arguments, is_complex)
                 ? c10::get_default_complex_dtype().toScalarType()
                 : default_dtype;
  }
  TORCH_INTERNAL_ASSERT(false);
}

OutputMask requested_outputs(const Call& call) {
  const Operator& op = *call.overload.op;
  if (!op.has_output_mask) {
    return (OutputMask{1} << op.outputs.size()) - 1;
  }
  const auto flags = call.arguments.back().toBoolList();
  EXT_CHECK(flags.size() == op.outputs.size(), call.name(), ": output_mask must have ",
            op.outputs.size(), " elements, not ", flags.size());
  OutputMask wanted = 0;
  for (size_t output = 0; output < flags.size(); ++output) {
    wanted |= OutputMask{flags.get(output)} << output;
  }
  EXT_CHECK(wanted != 0, call.name(), ": output_mask must ask for some output");
  return wanted;
}

std::string python_name(ScalarType dtype) {
  return std::string(c10::getDtypeNames(dtype).first);
}

}  // namespace

Call::Call(const Overload& overload, Arguments stack) : overload(overload), arguments(stack) {
  const auto& declared = overload.schema.arguments();
  for (size_t i = 0; i < stack.size(); ++i) {  // torch.ops lets None pass for a tensor
    EXT_CHECK(!stack[i].isTensor() || stack[i].toTensor().defined() ||
                  declared[i].type()->kind() == c10::TypeKind::OptionalType,
              name(), ": ", declared[i].name(), " must be a tensor, not None");
  }
  const size_t outs = overload.form == Form::Out ? overload.op->outputs.size() : 0;
  arguments = stack.slice(0, stack.size() - outs);
  wanted = requested_outputs(*this);
  if (overload.form == Form::Inplace) {
    destinations.push_back(stack[overload.self_position].toTensor());
  }
  for (size_t output = 0; output < outs; ++output) {
    if (wanted >> output & 1) {
      destinations.push_back(stack[arguments.size() + output].toTensor());
    }
  }

  if (overload.op->kind == Kind::Factory) {
    const auto options = destinations.empty() ? factory_options() : destinations[0].options();
    device = options.device();
    dtype = options.dtype().toScalarType();
  } else {
    for (const c10::IValue& argument : arguments) {
      if (is_tensor(argument)) {
        inputs.push_back(argument.toTensor());
        if (device.is_cpu()) {
          device = inputs.back().device();
        }
      } else if (argument.isScalar() && overload.op->promotion == Promotion::Operands) {
        inputs.push_back(at::native::wrapped_scalar_tensor(argument.toScalar()));
      }
    }
    dtype = result_dtype(*this);
  }

  for (size_t i = 0; i < arguments.size() && !overload.op->takes_complex; ++i) {
    EXT_CHECK(c10::isComplexType(dtype) || !is_complex(arguments[i]), name(), ": ",
              declared[i].name(), " is complex, and can't be safely cast to ", dtype);
  }
}

at::TensorOptions Call::factory_options() const {
  const auto options = arguments.end() - kFactoryOptions;
  return at::TensorOptions()
      .dtype(options[0].isNone() ? result_dtype(*this) : options[0].toScalarType())
      .layout(options[1].toOptional<at::Layout>())
      .device(options[2].toOptional<at::Device>())
      .pinned_memory(options[3].toOptional<bool>());
}

void Call::check_supported(c10::ArrayRef<ScalarType> dtypes) const {
  std::vector<std::string> problems;
  if (std::ranges::find(dtypes, dtype) == dtypes.end()) {
    std::vector<std::string> names;
    std::ranges::transform(dtypes, std::back_inserter(names), python_name);
    problems.push_back(
        c10::str("dtype ", python_name(dtype), " (it takes ", c10::Join(", ", names), ")"));
  }

  const auto check_layout = [&](at::Layout layout) {
    if (layout != at::kStrided) {
      problems.push_back(c10::str("layout ", layout, " (it takes strided tensors)"));
    }
  };
  for (const Tensor& input : inputs) {
    check_layout(input.layout());
  }
  if (overload.form == Form::Out) {
    for (const Tensor& out : destinations) {
      check_layout(out.layout());
    }
  } else if (overload.op->kind == Kind::Factory) {
    check_layout(factory_options().layout());
  }

  if (!device.is_cpu() && !device.is_cuda()) {
    problems.push_back(c10::str("device ", device, " (it runs on cpu and cuda)"));
  } else if (device.is_cuda() && !kWithCuda) {
    problems.push_back(c10::str(
        "device ", device,
        " (torch_ext was built without CUDA: with a CUDA build of torch installed and nvcc on "
        "PATH, rebuild it by running `FORCE_CUDA=1 pip install .` in its source folder)"));
  }
  EXT_CHECK_SUPPORTED(problems.empty(), name(), " does not support ", c10::Join(" or ", problems));
}

}  // namespace ext
