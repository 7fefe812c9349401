#include "exec/along_dimension.h"

#include <ATen/MemoryOverlap.h>
#include <ATen/WrapDimUtilsMulti.h>
#include <ATen/native/Resize.h>

#include <numeric>

#include "cpu/rows.h"
#include "cuda/rows.h"
#include "exec/loops.h"

namespace ext {
namespace {

// A call's `dim` follows its tensors.
at::DimVector dimensions_in(const Call& call) {
  return dimensions_of(call.arguments[call.inputs.size()], call.inputs.back().dim());
}

// Only a reduction ends with a bool that follows a list.
std::optional<bool> keepdim_of(const Call& call) {
  const bool reduces =
      call.arguments[call.inputs.size()].isList() && call.arguments.back().isBool();
  return reduces ? std::optional(call.arguments.back().toBool()) : std::nullopt;
}

at::DimVector reduced_shape(at::IntArrayRef shape, at::IntArrayRef dimensions, bool keepdim) {
  at::DimVector reduced;
  for (size_t dim = 0; dim < shape.size(); ++dim) {
    const bool is_reduced = std::ranges::count(dimensions, dim) > 0;
    if (keepdim || !is_reduced) {
      reduced.push_back(is_reduced ? 1 : shape[dim]);
    }
  }
  return reduced;
}

// Of a contiguous tensor, whose rows run along `count` dimensions from `first`.
RowOperands rows_in(at::IntArrayRef shape, size_t first, size_t count) {
  const int64_t inner = c10::multiply_integers(shape.slice(first + count));
  return {.rows = c10::multiply_integers(shape.slice(0, first)) * inner,
          .length = c10::multiply_integers(shape.slice(first, count)),
          .inner = inner};
}

// A permutation that brings the dimensions together, and otherwise follows the order in memory.
at::DimVector gathering_order(const Tensor& input, at::IntArrayRef dimensions) {
  at::DimVector order;
  for (int64_t dim = 0; dim < input.dim(); ++dim) {
    if (std::ranges::count(dimensions, dim) == 0) {
      order.push_back(dim);
    }
  }
  const auto stride = [&](int64_t dim) { return input.stride(dim); };
  std::ranges::stable_sort(order, std::greater(), stride);
  const auto inner =
      std::ranges::lower_bound(order, stride(dimensions.back()), std::greater(), stride);
  order.insert(inner, dimensions.begin(), dimensions.end());
  return order;
}

void check_inputs_agree(const Call& call, at::IntArrayRef shape_of_first) {
  const Tensor &first = call.inputs.front(), &last = call.inputs.back();
  EXT_CHECK(first.sizes() == shape_of_first, call.name(), ": ",
            call.overload.schema.arguments()[0].name(), " must have the shape ", shape_of_first,
            ", not ", first.sizes());
  EXT_CHECK(first.scalar_type() == last.scalar_type(), call.name(), ": expected scalar type ",
            first.scalar_type(), " but found ", last.scalar_type());
}

void check_operands(const Call& call, at::IntArrayRef dimensions, bool has_per_row) {
  const at::IntArrayRef shape = call.inputs.back().sizes();
  if (has_per_row) {
    check_inputs_agree(call, reduced_shape(shape, dimensions, true));
  } else if (call.inputs.size() > 1) {
    check_inputs_agree(call, shape);
  }
  for (const Tensor& input : call.inputs) {
    check_device(call, input);
  }
  for (const Tensor& out : call.destinations) {
    check_device(call, out);
    check_destination_dtype(call.overload, 0, call.dtype, out.scalar_type());
    EXT_CHECK(
        at::has_internal_overlap(out) != at::MemOverlap::Yes, call.name(),
        ": more than one element of the written-to tensor refers to a single memory location");
  }
}

Tensor fresh_tensor(const Call& call, at::IntArrayRef shape) {
  return allocate_output(shape, at::device(call.device).dtype(call.dtype));
}

void resize_out(const Tensor& out, at::IntArrayRef shape) {
  keeping_shapes_on_failure(out, [&] { at::native::resize_output(out, shape); });
}

// Where the kernel writes: `out` itself if it can, which it can in the very place of an input.
Tensor kernel_output(const Call& call, at::IntArrayRef shape) {
  for (const Tensor& out : call.destinations) {
    const auto is_in_the_way = [&](const Tensor& input) {
      return input.is_alias_of(out) && !(input.sizes() == shape && input.is_set_to(out));
    };
    if (out.scalar_type() == call.dtype && std::ranges::none_of(call.inputs, is_in_the_way)) {
      resize_out(out, shape);
      if (out.is_contiguous()) {
        return out;
      }
    }
  }
  return fresh_tensor(call, shape);
}

// The output is contiguous. It also holds the first input that has to be copied.
void run_rows(const Call& call, const DispatchStub& stub, RowOperands operands,
              at::TensorList inputs, const Tensor& output) {
  const size_t per_row = inputs.size() - stub.inputs;
  std::array<Tensor, 2> copies;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& input = inputs[i];
    if (!input.is_contiguous() || input.scalar_type() != call.dtype) {
      const auto is_there = [&](const Tensor& t) { return t.defined() && t.is_alias_of(output); };
      const bool fits = i >= per_row && input.sizes() == output.sizes() && !is_there(copies[0]) &&
                        std::ranges::none_of(inputs, is_there);
      copies[i] = (fits ? output : fresh_tensor(call, input.sizes())).copy_(input);
    }
    (i < per_row ? operands.per_row : operands.inputs[i - per_row]) =
        (copies[i].defined() ? copies[i] : input).const_data_ptr();
  }
  operands.output = output.mutable_data_ptr();
  if (call.device.is_cpu()) {
    cpu::run(stub.rows, operands);
  } else if constexpr (kWithCuda) {
    cuda::run(stub.rows, operands, call.device);
  }
}

// For dimensions that lie apart, and for a reduction that could read its input where it lies.
void run_permuted(const Call& call, const DispatchStub& stub, at::IntArrayRef dimensions,
                  const Tensor& output) {
  const at::DimVector order = gathering_order(call.inputs.back(), dimensions);
  auto inputs = call.inputs;
  for (Tensor& input : inputs) {
    input = input.permute(order);
  }
  const Tensor target = output.permute(order);
  const Tensor dense = target.is_contiguous() ? target : fresh_tensor(call, target.sizes());
  const size_t first = std::ranges::find(order, dimensions[0]) - order.begin();
  run_rows(call, stub, rows_in(inputs.back().sizes(), first, dimensions.size()), inputs, dense);
  if (!dense.is_same(target)) {
    target.copy_(dense);
  }
}

}  // namespace

at::DimVector dimensions_of(const c10::IValue& dim, int64_t rank) {
  if (dim.isInt()) {
    return at::DimVector(rank > 0, c10::maybe_wrap_dim(dim.toInt(), rank));
  }
  const at::DimVector given = dim.toDimVector();
  const auto named = at::dim_list_to_bitset(given, rank);
  at::DimVector dimensions;
  for (int64_t i = 0; i < rank; ++i) {
    if (named[i] || given.empty()) {
      dimensions.push_back(i);
    }
  }
  return dimensions;
}

RowOperands rows_of(const Call& call) {
  const Tensor& input = call.inputs.back();
  const at::DimVector dimensions = dimensions_in(call);
  RowOperands operands = rows_in(reduced_shape(input.sizes(), dimensions, true),
                                 dimensions.empty() ? 0 : dimensions.back(), 0);
  operands.length = input.numel() / std::max<int64_t>(operands.rows, 1);
  return operands;
}

Tensor run_along_dimensions(const Call& call, const DispatchStub& stub) {
  const Tensor& input = call.inputs.back();
  const at::DimVector dimensions = dimensions_in(call);
  check_operands(call, dimensions, /*has_per_row=*/std::ssize(call.inputs) > stub.inputs);
  if (call.is_dry_run) {
    return {};
  }

  const at::AutoDispatchBelowADInplaceOrView guard;
  const std::optional<bool> keepdim = keepdim_of(call);
  const at::DimVector shape =
      keepdim ? reduced_shape(input.sizes(), dimensions, *keepdim) : at::DimVector(input.sizes());
  const Tensor output = kernel_output(call, shape);
  const int64_t first = dimensions.empty() ? 0 : dimensions.front();
  const bool adjoin = dimensions.empty() || dimensions.back() - first < std::ssize(dimensions);
  if (output.numel() == 0) {
    // Nothing to compute.
  } else if (adjoin && (!keepdim || input.is_contiguous())) {
    run_rows(call, stub, rows_in(input.sizes(), first, dimensions.size()), call.inputs, output);
  } else {
    run_permuted(call, stub, dimensions,
                 keepdim ? output.view(reduced_shape(input.sizes(), dimensions, true)) : output);
  }

  if (call.destinations.empty() || output.is_same(call.destinations[0])) {
    return output;
  }
  resize_out(call.destinations[0], shape);
  return call.destinations[0].copy_(output);
}

}  // namespace ext
