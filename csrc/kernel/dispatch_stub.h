// The kernel registry. As with ATen's DispatchStub, an operator calls a stub without knowing what
// was compiled. Here the stub belongs to a functor type, and is filled once, when the library
// loads.
#pragma once

#include <torch/headeronly/core/ScalarType.h>

#include <span>

#include "kernel/cost.h"
#include "kernel/operands.h"
#include "kernel/row_operands.h"

namespace ext {

constexpr bool kWithCuda = EXT_WITH_CUDA;

struct CpuKernel {
  // Computes `count` contiguous elements, a multiple of `width`, of the operands in `data`.
  // `first` is the index of the first element, which only a factory reads.
  void (*block)(const void* functor, char* const* data, int64_t first, int64_t count);
  // The same for any layout. Only a functor that costs less than packing its inputs has it.
  void (*unpacked)(const void* functor, const Plane* planes, PlaneShape shape);
  int64_t width;
  int64_t grain;
};

struct CudaKernel {
  // A __global__ function of the functor and a cuda::Layout.
  struct Entry {
    const void* function;
    int pieces_per_block;
  };
  Entry by_elements;
  Entry by_vectors;  // null for a functor whose cost hides that of its loads
};

struct OperandType {
  c10::ScalarType dtype;
  uint8_t size;
};

struct DispatchStub {
  // What the functor declares.
  c10::ScalarType dtype;
  int64_t element_size;  // of its widest operand
  int inputs;
  int outputs;
  OperandType output_type;
  std::array<OperandType, kMaxOperands> input_types;
  // Whether all operands are real numbers of `dtype`. Only such a kernel casts on CUDA.
  bool is_uniform;
  Cost cost;

  CpuKernel cpu;
  CudaKernel cuda;
  RowKernels rows;  // in place of those two, for a functor that works along a dimension
};

// A functor has another type on each target, so a family's stubs are matched with its kernels by
// their order in its list.
using Stubs = std::span<DispatchStub* const>;

// A functor, and the stub of its type: all that a loop needs to run it.
struct BoundKernel {
  const DispatchStub& stub;
  const void* functor;
  OutputMask wanted;
  int outputs;  // how many are wanted

  int operands() const { return outputs + stub.inputs; }

  OperandType type_of(int operand) const {
    return operand < outputs ? stub.output_type : stub.input_types[operand - outputs];
  }
};

}  // namespace ext
