"""What `torch.*` accepts and `torch.ops` does not: numbers for tensors, and default options."""

import math
from typing import Any

import torch
from torch import Tensor

Number = bool | int | float
NUMBERS = (bool, int, float, torch.SymBool, torch.SymInt, torch.SymFloat)
NARROWER_THAN_DOUBLE = {
    dtype: (torch.finfo(dtype).eps, torch.finfo(dtype).tiny, torch.finfo(dtype).max)
    for dtype in (torch.float32, torch.float16, torch.bfloat16)
}


def promoted_with(value: Tensor | Number, other: Tensor) -> Tensor:
    """A number becomes a 0-d tensor that promotes with `other` as the number would."""
    if not isinstance(value, NUMBERS):
        return value
    dtype = torch.result_type(other, value)
    # An integer stays wide, so that the operator sees one that `dtype` cannot hold.
    if not dtype.is_floating_point:
        return scalar_tensor(value, torch.int64, other.device)
    return to_float64(value, other.device).to(dtype)


def scalar_tensor(value: Any, dtype: torch.dtype, device: torch.types.Device = None) -> Tensor:
    """A number as a 0-d tensor."""
    return torch.scalar_tensor(value, dtype=dtype, device=device)


def to_float64(value: Any, device: torch.types.Device = None) -> Tensor:
    if isinstance(value, NUMBERS):
        return scalar_tensor(value, torch.float64, device)
    return value.double()


def would_round(value: Any, dtype: torch.dtype) -> bool:
    """Whether a number might lose digits in a narrow floating dtype."""
    if dtype not in NARROWER_THAN_DOUBLE:
        return False
    if not isinstance(value, (int, float)) or (
        torch.compiler.is_compiling()
        and not torch.fx.experimental.symbolic_shapes.has_static_value(value)
    ):
        return True
    eps, tiny, largest = NARROWER_THAN_DOUBLE[dtype]
    has_its_digits = (math.frexp(value)[0] * 2 / eps) % 1 == 0
    return not (value == 0 or (tiny <= abs(value) <= largest and has_its_digits))


def to_default_dtype(result: Tensor, out: Tensor | None) -> Tensor:
    """A function of numbers alone is computed in double, and has the default dtype."""
    result = result.to(torch.get_default_dtype())
    return result if out is None else torch.mul(result, 1, out=out)


def floating_dtype(tensors: list[Tensor]) -> torch.dtype:
    """What they promote to, with the default dtype for integers. Dynamo can trace this spelling."""
    inexact = [t for t in tensors if t.is_floating_point() or t.is_complex()]
    leading = [t for t in inexact if t.dim()] or inexact
    dtype = leading[0].dtype if leading else torch.get_default_dtype()
    for tensor in inexact:
        if tensor.dim() or not leading[0].dim():
            dtype = torch.promote_types(dtype, tensor.dtype)
        elif tensor.is_complex():
            dtype = torch.promote_types(dtype, torch.complex32)
    return dtype


def call_unary(
    operator: Any, input: Tensor | Number, out: Tensor | None, *parameters: Any
) -> Tensor:
    if isinstance(input, NUMBERS):
        return to_default_dtype(operator(to_float64(input), *parameters), out)
    return operator(input, *parameters) if out is None else operator(input, *parameters, out=out)


def call_factory(
    factory: Any,
    args: tuple[Any, ...],
    out: Tensor | None,
    dtype: torch.dtype | None,
    layout: torch.layout | None,
    device: torch.types.Device,
    requires_grad: bool,
    pin_memory: bool,
) -> Tensor:
    if out is not None:
        actual = (out.dtype, out.layout, out.device.type)
        if (
            dtype or out.dtype,
            layout or out.layout,
            torch.device(device or out.device).type,
        ) != actual:
            raise RuntimeError(f"dtype, layout and device must match those of out: {actual}")
        result = factory(*args, out=out)
    else:
        if device is not None:
            device = torch.device(device)
        elif torch._C._is_torch_function_mode_enabled():  # which is how a default device is set
            device = torch.empty(0).device
        result = factory(*args, dtype=dtype, layout=layout, device=device, pin_memory=pin_memory)
    return result.requires_grad_() if requires_grad else result


def exact_end(end: Any) -> Tensor:
    """An end of a range as a tensor that holds it exactly."""
    if isinstance(end, Tensor):
        return end
    if isinstance(end, complex):
        return torch.tensor(end, dtype=torch.complex128, device="cpu")
    dtype = torch.int64 if isinstance(end, (int, torch.SymInt)) else torch.float64
    return scalar_tensor(end, dtype, "cpu")


def call_spaced_range(
    plain: Any,
    batched: Any,
    args: tuple[Any, ...],
    endpoint: bool,
    out: Tensor | None,
    dtype: torch.dtype | None,
    layout: torch.layout | None,
    device: torch.types.Device,
    *flags: bool,
) -> Tensor:
    """Calls the operator with ATen's schema, or else the one with NumPy's meaning."""
    batches = [end for end in args[:2] if isinstance(end, Tensor) and end.dim()]
    if endpoint and not batches:
        return call_factory(plain, args, out, dtype, layout, device, *flags)
    if batches and out is None:
        typed = [exact_end(end) for end in args[:2] if not isinstance(end, NUMBERS)]
        dtype = dtype or floating_dtype(typed)
        device = batches[0].device if device is None else device
    args = (exact_end(args[0]), exact_end(args[1]), *args[2:], endpoint)
    return call_factory(batched, args, out, dtype, layout, device, *flags)


def call_binary(
    operator: Any, first: Tensor | Number, second: Tensor | Number, out: Tensor | None
) -> Tensor:
    """For an operator with overloads that take either argument as a number."""
    if isinstance(first, NUMBERS) and isinstance(second, NUMBERS):
        return to_default_dtype(operator(to_float64(first), second), out)
    return operator(first, second) if out is None else operator(first, second, out=out)


def call_with_tensors(operator: Any, out: Tensor | None, *args: Any) -> Tensor:
    """For an operator that takes only tensors, and returns a floating one.

    A number has no say in the result's dtype. If that cannot hold it, the call is made in double.
    """
    tensors = [a for a in args if not isinstance(a, NUMBERS)]
    if len(tensors) < len(args):
        dtype = floating_dtype(tensors)
        device = next((t.device for t in tensors if t.dim()), None)
        if any([would_round(a, dtype) for a in args if isinstance(a, NUMBERS)]):
            args = tuple(to_float64(a, device) for a in args)
            return operator(*args).to(dtype) if out is None else operator(*args, out=out)
        args = tuple(scalar_tensor(a, dtype, device) if isinstance(a, NUMBERS) else a for a in args)
    return operator(*args) if out is None else operator(*args, out=out)


def call_in_place(operator: Any, in_place: Any, input: Tensor, other: Any) -> Tensor:
    if isinstance(other, NUMBERS) and would_round(other, input.dtype):
        return input.copy_(call_with_tensors(operator, None, input, other))
    return in_place(input, promoted_with(other, input))
