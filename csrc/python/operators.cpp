#include "python/operators.h"

#include "dispatch/table.h"
#include "python/fast_call.h"

namespace ext::python {
namespace {

namespace py = pybind11;

// In the order of the fields of the class Overload in Python.
py::tuple traits_of(const Overload& overload) {
  const Operator& op = *overload.op;
  const auto names = [](const c10::OperatorName& op) {
    return py::make_tuple(op.name, op.overload_name);
  };
  return py::make_tuple(names(overload.schema.operator_name()), overload.form, op.kind,
                        op.outputs.size(), op.has_output_mask, op.promotion, op.result,
                        op.takes_complex, op.mask ? py::cast(*op.mask) : py::none(), op.contiguous,
                        takes_numbers(overload), op.max_degree, op.shape,
                        op.batched ? py::object(names(op.batched->name())) : py::none());
}

}  // namespace

void bind_operators(py::module_& m) {
  py::enum_<Form>(m, "Form")
      .value("Functional", Form::Functional)
      .value("Inplace", Form::Inplace)
      .value("Out", Form::Out);
  py::enum_<Promotion>(m, "Promotion")
      .value("Self", Promotion::Self)
      .value("SelfAndScalars", Promotion::SelfAndScalars)
      .value("Common", Promotion::Common)
      .value("CommonAndScalars", Promotion::CommonAndScalars)
      .value("CommonFloat", Promotion::CommonFloat)
      .value("Operands", Promotion::Operands)
      .value("IntegerOrDefault", Promotion::IntegerOrDefault)
      .value("DefaultOrComplex", Promotion::DefaultOrComplex);
  py::enum_<Kind>(m, "Kind")
      .value("Pointwise", Kind::Pointwise)
      .value("Factory", Kind::Factory)
      .value("AlongDimension", Kind::AlongDimension)
      .value("Composite", Kind::Composite);
  py::enum_<Result>(m, "Result")
      .value("Promoted", Result::Promoted)
      .value("RealPart", Result::RealPart)
      .value("Complex", Result::Complex);
  py::enum_<Contiguous>(m, "Contiguous")
      .value("Never", Contiguous::Never)
      .value("OnCpu", Contiguous::OnCpu)
      .value("IfComplex", Contiguous::IfComplex)
      .value("Always", Contiguous::Always);
  py::enum_<FactoryShape>(m, "FactoryShape")
      .value("Length", FactoryShape::Length)
      .value("Progression", FactoryShape::Progression)
      .value("Steps", FactoryShape::Steps)
      .value("StepsByBatch", FactoryShape::StepsByBatch);
  m.def("overloads", [] {
    py::list table;
    for (const Overload& overload : overloads()) {
      table.append(traits_of(overload));
    }
    return table;
  });
}

}  // namespace ext::python
