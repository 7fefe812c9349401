// From a call to a kernel: sets up the output and the iteration, then goes through the stub.
#include <ATen/TensorIterator.h>
#include <ATen/native/Resize.h>
#include <ATen/ops/empty.h>

#include "call.h"
#include "cpu/huge_pages.h"
#include "cpu/loop.h"
#include "cuda/loop.h"
#include "one_row.h"

namespace ext {
namespace {

void prepare_fresh_output(const Tensor& output) {
  if (output.is_cpu()) {
    cpu::request_huge_pages(output.mutable_data_ptr(), output.nbytes());
  }
}

// ATen sets a tensor's sizes before it allocates, so a failure would leave `out` without its
// memory.
template <typename Resize>
auto keeping_shape_on_failure(const Tensor& out, Resize resize) {
  if (!out.defined()) {
    return resize();
  }
  const at::DimVector sizes(out.sizes()), strides(out.strides());
  try {
    return resize();
  } catch (const c10::Error&) {
    out.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides);
    throw;
  }
}

void run_kernel(const DispatchStub& stub, const void* functor, at::TensorIteratorBase& iter) {
  if (iter.numel() == 0) {
    return;
  }
  if (iter.device_type() == at::kCUDA) {
    if constexpr (kWithCuda) {
      cuda::run({stub, functor}, iter);
    }
  } else {
    cpu::run({stub, functor}, iter);
    iter.cast_outputs();
  }
}

void check_devices(const Call& call) {
  const auto check = [&](const Tensor& tensor) {
    EXT_CHECK(!tensor.defined() || tensor.device() == call.device, call.name(),
              ": Expected all tensors to be on the same device, but found at least two devices, ",
              call.device, " and ", tensor.device(), "!");
  };
  check(call.destination);
  for (const Tensor& input : call.inputs) {
    if (input.dim() > 0 || !input.is_cpu()) {
      check(input);
    }
  }
}

at::TensorIterator make_iterator(const Call& call) {
  const bool casts = call.overload.row->casts();
  at::TensorIteratorConfig config;
  Tensor output = call.destination;
  if (!output.defined() && call.overload.row->is_contiguous_on(call.device)) {
    output = at::empty(call.inputs.front().sizes(), at::device(call.device).dtype(call.dtype));
  }
  config.add_owned_output(output)
      .promote_inputs_to_common_dtype(casts)
      .promote_integer_inputs_to_float(casts && c10::isFloatingType(call.dtype))
      .cast_common_dtype_to_outputs(casts)
      .enforce_safe_casting_to_output(casts);
  check_devices(call);  // the iterator's own check allows one CPU scalar at most
  config.check_all_same_device(false).declare_static_device(call.device);
  for (const Tensor& input : call.inputs) {
    if (!casts && input.scalar_type() != call.dtype) {
      config.add_owned_const_input(input.to(call.dtype));
    } else {
      config.add_const_input(input);
    }
  }
  return keeping_shape_on_failure(call.destination, [&] { return config.build(); });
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
void run_once_per_element(Call call, at::IntArrayRef dimensions, const Tensor& output,
                          const DispatchStub& stub, const void* functor) {
  const at::AutoDispatchBelowADInplaceOrView guard;
  const auto first_slice = [](Tensor tensor, at::IntArrayRef dimensions) {
    for (const int64_t dim : dimensions) {
      tensor = tensor.dim() < -dim ? tensor : tensor.narrow(dim, 0, 1);
    }
    return tensor;
  };
  for (Tensor& input : call.inputs) {
    input = first_slice(input, dimensions);
  }
  call.destination = first_slice(output, dimensions);
  run_pointwise(call, stub, functor);
  for (size_t i = dimensions.size(); i-- > 0;) {
    const int64_t dim = dimensions[i];
    const Tensor part = first_slice(output, dimensions.slice(0, i));
    part.narrow(dim, 1, part.size(dim) - 1).copy_(part.narrow(dim, 0, 1));
  }
}

}  // namespace

void check_destination_dtype(const Overload& overload, ScalarType result, ScalarType destination) {
  EXT_CHECK(overload.row->casts() ? c10::canCast(result, destination) : result == destination,
            overload.schema.name(), ": result type ", result,
            " can't be cast to the desired output type ", destination, " of ",
            overload.form == Form::Out ? overload.row->out_argument : "self");
}

Tensor run_pointwise(const Call& call, const DispatchStub& stub, const void* functor) {
  if (Tensor output = run_in_one_row(call, stub, functor); output.defined()) {
    return output;
  }
  const bool fresh = !call.destination.defined();
  if (!fresh) {
    check_destination_dtype(call.overload, call.dtype, call.destination.scalar_type());
  }
  at::TensorIterator iter = make_iterator(call);
  TORCH_INTERNAL_ASSERT(iter.common_dtype() == call.dtype);
  if (fresh) {
    prepare_fresh_output(iter.output());
  }
  const Tensor output = fresh ? iter.output() : call.destination;
  const bool costly = outweighs_copying(stub, iter) && output.sizes() == iter.output().sizes();
  const auto repeated = costly ? repeated_dimensions(call, output) : at::DimVector();
  if (repeated.empty()) {
    run_kernel(stub, functor, iter);
  } else {
    run_once_per_element(call, repeated, output, stub, functor);
  }
  return output;
}

Tensor run_on_tensors(at::TensorList inputs, const DispatchStub& stub, const void* functor) {
  const Tensor& leading = *std::ranges::min_element(inputs, {}, &Tensor::is_cpu);
  at::TensorIteratorConfig config;
  config.add_owned_output(Tensor()).check_all_same_device(false);
  config.declare_static_device(leading.device());
  for (const Tensor& input : inputs) {
    config.add_const_input(input);
  }
  at::TensorIterator iter = config.build();
  run_kernel(stub, functor, iter);
  return iter.output();
}

Tensor computed_in(ScalarType wide, const Call& call, c10::function_ref<Tensor(const Call&)> body) {
  call.check_supported({at::kFloat, at::kDouble, at::kHalf, at::kBFloat16});
  if (call.dtype == wide || call.is_dry_run) {
    return body(call);
  }
  Call widened = call;
  widened.dtype = wide;
  if (call.destination.defined()) {
    check_destination_dtype(call.overload, call.dtype, call.destination.scalar_type());
  }
  // An iterator over the given operands supplies ATen's checks and the result's layout.
  const at::TensorIterator iter = make_iterator(call);
  widened.destination = call.destination.defined() ? call.destination : iter.output();
  for (Tensor& input : widened.inputs) {
    input = input.to(wide);
  }
  return body(widened);
}

Tensor run_generator(const Call& call, at::IntArrayRef shape, const DispatchStub& stub,
                     const void* functor) {
  Tensor output = call.destination;
  if (!output.defined()) {
    output = at::empty(shape, call.factory_options());
    prepare_fresh_output(output);
  } else if (output.numel() != c10::multiply_integers(shape)) {
    // With the right number of elements, any shape is kept, as in ATen.
    keeping_shape_on_failure(output, [&] { return at::native::resize_output(output, shape); });
  }

  const auto fill = [&](const Tensor& dense) {
    const Row row{static_cast<char*>(dense.mutable_data_ptr()), stub.element_size};
    run_rows(stub, functor, {row}, dense.numel(), dense.device());
  };
  if (output.is_contiguous()) {
    fill(output);
  } else if (output.is_cuda()) {  // a kernel knows an element's index only along one row
    const Tensor dense = at::empty(output.sizes(), output.options());
    fill(dense);
    output.copy_(dense);
  } else {
    auto iter = at::TensorIteratorConfig()
                    .add_output(output)
                    .check_all_same_dtype(false)
                    .resize_outputs(false)
                    .enforce_linear_iteration()
                    .build();
    run_kernel(stub, functor, iter);
  }
  return output;
}

}  // namespace ext
