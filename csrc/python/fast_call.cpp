#include "python/fast_call.h"

#include <ATen/PythonTorchFunctionTLS.h>
#include <ATen/TracerMode.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/csrc/Device.h>
#include <torch/csrc/Dtype.h>
#include <torch/csrc/Layout.h>
#include <torch/csrc/autograd/python_variable.h>
#include <torch/csrc/jit/frontend/tracer.h>

#include "dispatch/table.h"

namespace ext::python {
namespace {

using c10::IValue;
using c10::TypeKind;

struct Parameter {
  py::object name;  // interned, as the keywords of a call are; null if it cannot be one
  TypeKind kind;
  bool optional;
  const c10::Argument* declared;
};

struct Candidate {
  c10::OperatorHandle handle;
  bool is_factory;
  std::vector<Parameter> parameters;
};

struct Packet {
  std::vector<Candidate> candidates;
  py::object fallback;
  size_t max_positional = std::numeric_limits<size_t>::max();
  // A function of the API leaves that to the operator, after it has applied the default device.
  bool follows_sizes = true;
  std::string name;
  std::string doc;
  PyMethodDef method;
};

Parameter describe(const c10::Argument& argument) {
  const auto* optional = argument.real_type()->castRaw<c10::OptionalType>();
  return {py::reinterpret_steal<py::object>(PyUnicode_InternFromString(argument.name().c_str())),
          (optional ? optional->getElementType() : argument.real_type())->kind(),
          optional != nullptr, &argument};
}

bool is_number(TypeKind kind) {
  return kind == TypeKind::NumberType || kind == TypeKind::IntType || kind == TypeKind::FloatType;
}

std::optional<IValue> to_integer(PyObject* object) {
  int overflow = 1;
  const int64_t value =
      PyLong_CheckExact(object) ? PyLong_AsLongLongAndOverflow(object, &overflow) : 0;
  return overflow ? std::nullopt : std::optional<IValue>(value);
}

std::optional<IValue> convert(PyObject* object, const Parameter& parameter) {
  const TypeKind kind = parameter.kind;
  if (object == Py_None && parameter.optional) {
    return IValue();
  }
  if (kind == TypeKind::TensorType && THPVariable_CheckExact(object)) {
    return THPVariable_Unpack(object);
  }
  if ((kind == TypeKind::NumberType || kind == TypeKind::FloatType) && PyFloat_CheckExact(object)) {
    return PyFloat_AS_DOUBLE(object);
  }
  if (kind == TypeKind::NumberType || kind == TypeKind::IntType) {
    return to_integer(object);
  }
  if (kind == TypeKind::ListType && parameter.declared->N() == 1) {  // one of a list of dimensions
    const std::optional<IValue> dim = to_integer(object);
    return dim ? std::optional<IValue>(c10::List<int64_t>({dim->toInt()})) : std::nullopt;
  }
  if (kind == TypeKind::BoolType && PyBool_Check(object)) {
    return object == Py_True;
  }
  if (kind == TypeKind::StringType && PyUnicode_CheckExact(object)) {
    return py::cast<std::string>(object);
  }
  if (kind == TypeKind::ScalarTypeType && THPDtype_Check(object)) {
    return reinterpret_cast<THPDtype*>(object)->scalar_type;
  }
  if (kind == TypeKind::LayoutType && THPLayout_Check(object)) {
    return reinterpret_cast<THPLayout*>(object)->layout;
  }
  if (kind == TypeKind::DeviceObjType && THPDevice_Check(object)) {
    return reinterpret_cast<THPDevice*>(object)->device;
  }
  return std::nullopt;
}

// Python's vectorcall convention: the keywords' values follow the positional arguments.
struct PythonArguments {
  PyObject* const* values;
  size_t positional;
  PyObject* keywords;

  size_t keyword_count() const { return keywords ? PyTuple_GET_SIZE(keywords) : 0; }

  PyObject* find(const Parameter& parameter) const {
    for (size_t i = 0; i < keyword_count(); ++i) {
      if (PyTuple_GET_ITEM(keywords, i) == parameter.name.ptr()) {
        return values[positional + i];
      }
    }
    return nullptr;
  }
};

// While torch.jit.trace runs, a size is a 0-d tensor. These are the ones that stand for numbers.
using TracedNumbers = std::vector<std::pair<const Parameter*, Tensor>>;

std::optional<IValue> convert_traced(PyObject* object, const Parameter& parameter,
                                     TracedNumbers& numbers) {
  const TypeKind kind = parameter.kind;
  if (!is_number(kind) || !THPVariable_Check(object) || THPVariable_Unpack(object).dim() > 0) {
    return convert(object, parameter);
  }
  const Tensor& tensor = numbers.emplace_back(&parameter, THPVariable_Unpack(object)).second;
  const at::tracer::impl::NoTracerDispatchMode unrecorded;
  const Scalar value = tensor.item();
  if (kind == TypeKind::IntType) {
    return value.isIntegral(/*includeBool=*/false) ? std::optional<IValue>(value) : std::nullopt;
  }
  return kind == TypeKind::FloatType ? IValue(value.toDouble()) : IValue(value);
}

// As torch's own functions do, so that the tracer records where each came from.
void tell_tracer(const TracedNumbers& numbers) {
  for (const auto& [parameter, tensor] : numbers) {
    const std::string& name = parameter->declared->name();
    TORCH_CHECK(parameter->kind != TypeKind::FloatType,
                "torch.jit.trace cannot follow a tensor as ", name, ": pass a number");
  }
  for (const auto& [parameter, tensor] : numbers) {
    const bool is_int = parameter->kind == TypeKind::IntType;
    torch::jit::tracer::ArgumentStash::stashValue(
        parameter->declared->name(), 0, tensor,
        is_int ? c10::TypePtr(c10::IntType::get()) : c10::TypePtr(c10::NumberType::get()));
  }
}

bool bind_arguments(const Candidate& candidate, const PythonArguments& given,
                    torch::jit::Stack& stack, bool with_traced_numbers) {
  stack.clear();
  TracedNumbers numbers;
  size_t used = 0;
  for (const Parameter& parameter : candidate.parameters) {
    const bool positional = stack.size() < given.positional;
    if (positional && parameter.declared->kwarg_only()) {
      return false;
    }
    PyObject* object = positional ? given.values[stack.size()] : given.find(parameter);
    auto value = !object               ? parameter.declared->default_value()
                 : with_traced_numbers ? convert_traced(object, parameter, numbers)
                                       : convert(object, parameter);
    if (!value) {
      return false;
    }
    used += object != nullptr;
    stack.push_back(std::move(*value));
  }
  if (used != given.positional + given.keyword_count()) {
    return false;
  }
  tell_tracer(numbers);
  return true;
}

const Candidate* choose(const Packet& packet, const PythonArguments& given,
                        torch::jit::Stack& stack, bool with_traced_numbers) {
  const auto found = std::ranges::find_if(packet.candidates, [&](const Candidate& candidate) {
    return bind_arguments(candidate, given, stack, with_traced_numbers);
  });
  return found == packet.candidates.end() ? nullptr : &*found;
}

// Releasing the GIL costs a fourteenth of a small call, so such a call keeps it, as in NumPy.
// Autograd takes locks whose holders may be waiting for the GIL.
bool keeps_gil(const Candidate& candidate, const torch::jit::Stack& stack) {
  constexpr int64_t kFewElements = 64;
  return !candidate.is_factory && std::ranges::all_of(stack, [](const IValue& value) {
    return !value.isTensor() || (value.toTensor().is_cpu() && !value.toTensor().requires_grad() &&
                                 value.toTensor().numel() <= kFewElements);
  });
}

PyObject* vectorcall(PyObject* self, PyObject* const* values, Py_ssize_t positional,
                     PyObject* keywords) {
  HANDLE_TH_ERRORS
  const auto& packet = **static_cast<Packet**>(PyModule_GetState(self));
  const PythonArguments given{values, static_cast<size_t>(positional), keywords};
  if (given.positional <= packet.max_positional) {
    torch::jit::Stack stack;
    stack.reserve(8);
    const Candidate* chosen = choose(packet, given, stack, /*with_traced_numbers=*/false);
    if (chosen && at::impl::torch_function_mode_enabled()) {
      chosen = nullptr;
    } else if (!chosen && packet.follows_sizes && torch::jit::tracer::isTracing()) {
      chosen = choose(packet, given, stack, /*with_traced_numbers=*/true);
    }
    if (chosen) {
      if (keeps_gil(*chosen, stack)) {
        chosen->handle.callBoxed(stack);
      } else {
        const py::gil_scoped_release released;
        chosen->handle.callBoxed(stack);
      }
      return THPVariable_Wrap(std::move(stack.back()).toTensor());
    }
  }
  PyObject* const result = PyObject_Vectorcall(packet.fallback.ptr(), values, positional, keywords);
  if (result == nullptr) {
    throw python_error();  // so that any pending warning is issued with the error in mind
  }
  return result;
  END_HANDLE_TH_ERRORS
}

template <typename Filter>
std::unique_ptr<Packet> make_packet(const std::string& name, py::object fallback, Filter wanted) {
  auto packet = std::make_unique<Packet>();
  packet->name = name;
  packet->fallback = std::move(fallback);
  for (const Overload& overload : overloads()) {
    if (std::string_view(overload.schema.name()).substr(std::strlen("ext::")) == name &&
        overload.op->outputs.size() == 1 && wanted(overload)) {
      Candidate candidate{*c10::Dispatcher::singleton().findSchema(overload.schema.operator_name()),
                          overload.op->kind == Kind::Factory,
                          {}};
      std::ranges::transform(overload.schema.arguments(), std::back_inserter(candidate.parameters),
                             describe);
      packet->candidates.push_back(std::move(candidate));
    }
  }
  return packet;
}

// Bound to a module, a built-in function pickles by its name. It lives as long as the process.
py::object make_builtin(std::unique_ptr<Packet> owned) {
  static PyModuleDef holder{PyModuleDef_HEAD_INIT, "torch_ext", nullptr, sizeof(Packet*)};
  const auto self = py::reinterpret_steal<py::object>(PyModule_Create(&holder));
  Packet* const packet = *static_cast<Packet**>(PyModule_GetState(self.ptr())) = owned.release();
  packet->method = {packet->name.c_str(), reinterpret_cast<PyCFunction>(vectorcall),
                    METH_FASTCALL | METH_KEYWORDS, packet->doc.c_str()};
  return py::reinterpret_steal<py::object>(
      PyCFunction_NewEx(&packet->method, self.ptr(), py::str(holder.m_name).ptr()));
}

}  // namespace

bool takes_numbers(const Overload& overload) {
  return std::ranges::any_of(overload.schema.arguments(), [](const c10::Argument& argument) {
    return is_number(describe(argument).kind);
  });
}

py::object make_fast_call(const std::string& name, py::object fallback,
                          const std::optional<std::string>& overload_name) {
  return make_builtin(make_packet(name, std::move(fallback), [&](const Overload& overload) {
    return !overload_name || overload.schema.overload_name() == *overload_name;
  }));
}

py::object make_fast_function(const std::string& name, py::object fallback, size_t positional,
                              const std::vector<std::string>& keywords, std::string doc) {
  // Tensor ends of a range mean more to the function than to the operator.
  auto packet = make_packet(name, std::move(fallback), [](const Overload& overload) {
    return overload.op->kind != Kind::Factory || !overload.op->reads_values;
  });
  packet->max_positional = positional;
  packet->follows_sizes = false;
  packet->doc = std::move(doc);
  for (Candidate& candidate : packet->candidates) {
    for (Parameter& parameter : candidate.parameters) {
      if (std::ranges::count(keywords, parameter.declared->name()) == 0) {
        parameter.name = py::object();
      }
    }
  }
  return make_builtin(std::move(packet));
}

}  // namespace ext::python
