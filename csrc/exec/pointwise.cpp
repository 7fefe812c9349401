#include "exec/pointwise.h"

#include <ATen/ExpandUtils.h>
#include <ATen/MemoryOverlap.h>
#include <ATen/native/Resize.h>
#include <ATen/ops/empty.h>

#include "exec/loops.h"
#include "exec/one_row.h"

namespace ext {
namespace {

void check_devices(const Call& call) {
  for (const Tensor& destination : call.destinations) {
    check_device(call, destination);
  }
  for (const Tensor& input : call.inputs) {
    if (input.dim() > 0 || !input.is_cpu()) {
      check_device(call, input);
    }
  }
}

void check_destination_dtypes(const Call& call, ScalarType result) {
  OutputMask left = call.wanted;
  for (const Tensor& destination : call.destinations) {
    check_destination_dtype(call.overload, std::countr_zero(left), result,
                            destination.scalar_type());
    left &= left - 1;
  }
}

// The iterator compares each output with the inputs, but not with the other outputs.
void check_destinations_apart(const Call& call) {
  for (size_t i = 1; i < call.destinations.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      at::assert_no_overlap(call.destinations[i], call.destinations[j]);
    }
  }
}

at::DimVector broadcast_shape(const Call& call) {
  at::DimVector shape;
  for (const Tensor& input : call.inputs) {
    shape = at::infer_size_dimvector(shape, input.sizes());
  }
  return shape;
}

// Checks the operands, and names the outputs.
void add_outputs(const Call& call, ScalarType result, at::TensorIteratorConfig& config) {
  check_destination_dtypes(call, result);
  check_devices(call);  // the iterator's own check allows one CPU scalar at most
  config.check_all_same_device(false).declare_static_device(call.device);
  for (int i = 0, count = std::popcount(call.wanted); i < count; ++i) {
    if (!call.destinations.empty()) {
      config.add_output(call.destinations[i]);
    } else if (call.overload.op->is_contiguous(call.device, call.dtype)) {
      const auto options = at::device(call.device).dtype(result);
      config.add_owned_output(at::empty(broadcast_shape(call), options));
    } else {
      config.add_owned_output(Tensor());
    }
  }
}

// ATen's broadcasting, promotion, overlap checks and choice of layout.
void build_iterator(const Call& call, at::TensorIterator& iter) {
  const Operator& op = *call.overload.op;
  at::TensorIteratorConfig config;
  add_outputs(call, call.dtype, config);
  config.promote_inputs_to_common_dtype(op.casts())
      .promote_integer_inputs_to_float(op.casts() && c10::isFloatingType(call.dtype))
      .cast_common_dtype_to_outputs(op.casts())
      .enforce_safe_casting_to_output(op.casts());
  for (const Tensor& input : call.inputs) {
    if (!op.casts() && input.scalar_type() != call.dtype) {
      config.add_owned_const_input(input.to(call.dtype));
    } else {
      config.add_const_input(input);
    }
  }
  keeping_shapes_on_failure(call.destinations, [&] { iter.build(config); });
}

// The same for a kernel that is not uniform. The iterator then casts nothing.
void build_mixed_iterator(const Call& call, const DispatchStub& stub, at::TensorIterator& iter) {
  const ScalarType result = call.dtype_for(stub, stub.output_type);
  at::TensorIteratorConfig config;
  add_outputs(call, result, config);
  config.check_all_same_dtype(false).declare_static_dtype(result);
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const Tensor& input = call.inputs[i];
    const ScalarType dtype = call.dtype_for(stub, stub.input_types[i]);
    const bool is_ready = input.scalar_type() == dtype && input.device() == call.device;
    config.add_owned_const_input(is_ready ? input : input.to(call.device, dtype));
  }
  keeping_shapes_on_failure(call.destinations, [&] { iter.build(config); });
}

bool writes_another_dtype(const Call& call, const DispatchStub& stub) {
  return std::ranges::any_of(call.destinations, [&](const Tensor& destination) {
    return destination.scalar_type() != call.dtype_for(stub, stub.output_type);
  });
}

// Computes into new tensors, and casts those to the destinations.
Outputs run_aside(const Call& call, const BoundKernel& kernel) {
  check_destination_dtypes(call, call.dtype_for(kernel.stub, kernel.stub.output_type));
  check_devices(call);
  Call aside = call;
  aside.destinations.clear();
  const Outputs results = run_pointwise(aside, kernel);
  const at::AutoDispatchBelowADInplaceOrView guard;
  for (size_t i = 0; i < results.size(); ++i) {
    const Tensor& destination = call.destinations[i];
    if (call.overload.form == Form::Out &&
        at::native::resize_output(destination, results[i].sizes())) {
      destination.as_strided_(results[i].sizes(), results[i].strides());
    }
    destination.copy_(results[i]);
  }
  return call.destinations;
}

// The dimensions of the output along which every input is expanded or broadcast.
at::DimVector repeated_dimensions(const Call& call, const Tensor& output) {
  at::DimVector dimensions;
  for (int64_t dim = -output.dim(); dim < 0; ++dim) {
    const auto repeats = [&](const Tensor& input) {
      return input.dim() < -dim || input.size(dim) == 1 || input.stride(dim) == 0;
    };
    if (output.size(dim) > 1 && std::ranges::all_of(call.inputs, repeats)) {
      dimensions.push_back(dim);
    }
  }
  return dimensions;
}

// Finding the distinct elements costs a few microseconds, and then as much as a copy. A GPU
// computes all but the iterations about as fast as it copies.
bool outweighs_copying(const DispatchStub& stub, const at::TensorIterator& iter) {
  return iter.device_type() == at::kCUDA
             ? stub.cost == Cost::Iterative && iter.numel() >= 1 << 18
             : stub.cost != Cost::Copy && iter.numel() >= stub.cpu.grain;
}

// Computes the first slice along each of these dimensions, and copies it to the others.
void run_once_per_element(Call call, at::IntArrayRef dimensions, const Outputs& outputs,
                          const BoundKernel& kernel) {
  const at::AutoDispatchBelowADInplaceOrView guard;
  const auto first_slice = [](Tensor tensor, at::IntArrayRef dimensions) {
    for (const int64_t dim : dimensions) {
      tensor = tensor.dim() < -dim ? tensor : tensor.narrow(dim, 0, 1);
    }
    return tensor;
  };
  const auto narrow = [&](Tensor& operand) { operand = first_slice(operand, dimensions); };
  call.destinations = outputs;
  std::ranges::for_each(call.inputs, narrow);
  std::ranges::for_each(call.destinations, narrow);
  run_pointwise(call, kernel);
  for (const Tensor& output : outputs) {
    for (size_t i = dimensions.size(); i-- > 0;) {
      const int64_t dim = dimensions[i];
      const Tensor part = first_slice(output, dimensions.slice(0, i));
      part.narrow(dim, 1, part.size(dim) - 1).copy_(part.narrow(dim, 0, 1));
    }
  }
}

}  // namespace

Outputs run_pointwise(const Call& call, const BoundKernel& kernel) {
  check_destinations_apart(call);
  Outputs outputs;
  if (run_in_one_row(call, kernel, outputs)) {
    return outputs;
  }
  at::TensorIterator iter;
  if (kernel.stub.is_uniform) {
    build_iterator(call, iter);
    TORCH_INTERNAL_ASSERT(iter.common_dtype() == call.dtype);
  } else if (writes_another_dtype(call, kernel.stub)) {
    return run_aside(call, kernel);
  } else {
    build_mixed_iterator(call, kernel.stub, iter);
  }
  outputs = call.destinations;
  for (int i = outputs.size(); i < kernel.outputs; ++i) {
    prepare_fresh_output(outputs.emplace_back(iter.output(i)));
  }
  // An `out` of another dtype is resized only when the result is cast to it.
  const auto is_sized = [&](const Tensor& output) {
    return output.sizes() == iter.output().sizes();
  };
  const bool costly =
      outweighs_copying(kernel.stub, iter) && std::ranges::all_of(outputs, is_sized);
  const auto repeated = costly ? repeated_dimensions(call, outputs[0]) : at::DimVector();
  if (repeated.empty()) {
    run_loop(kernel, iter);
  } else {
    run_once_per_element(call, repeated, outputs, kernel);
  }
  return outputs;
}

Tensor run_on_tensors(at::TensorList inputs, const BoundKernel& kernel) {
  const Tensor& leading = *std::ranges::min_element(inputs, {}, &Tensor::is_cpu);
  at::TensorIteratorConfig config;
  config.add_owned_output(Tensor()).check_all_same_device(false);
  config.declare_static_device(leading.device());
  for (const Tensor& input : inputs) {
    config.add_const_input(input);
  }
  at::TensorIterator iter = config.build();
  run_loop(kernel, iter);
  return iter.output();
}

Tensor computed_in(ScalarType wide, const Call& call, c10::function_ref<Tensor(const Call&)> body) {
  call.check_supported({at::kFloat, at::kDouble, at::kHalf, at::kBFloat16});
  if (call.dtype == wide || call.is_dry_run) {
    return body(call);
  }
  // An iterator over the given operands supplies ATen's checks and the result's layout.
  at::TensorIterator iter;
  build_iterator(call, iter);
  Call widened = call;
  widened.dtype = wide;
  if (call.destinations.empty()) {
    widened.destinations = iter.output();
  }
  for (Tensor& input : widened.inputs) {
    input = input.to(wide);
  }
  return body(widened);
}

}  // namespace ext
