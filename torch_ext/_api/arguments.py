"""What `torch.*` accepts and `torch.ops` does not: numbers for tensors, and default options."""

from typing import Any

import torch
from torch import Tensor

Number = bool | int | float
NUMBERS = (bool, int, float)


def as_tensor(value: Tensor | Number, other: Tensor) -> Tensor:
    """A number becomes a 0-d tensor that promotes with `other` as the number would."""
    if not isinstance(value, NUMBERS):
        return value
    dtype = torch.result_type(other, value)
    # An integer stays wide, so that the operator sees one that `dtype` cannot hold.
    wide = dtype if dtype.is_floating_point else torch.int64
    return torch.tensor(value, dtype=wide, device=other.device)


def unary(operator: Any, input: Tensor | Number, out: Tensor | None, *parameters: Any) -> Tensor:
    if isinstance(input, NUMBERS):
        input = torch.tensor(input)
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


def binary(
    operator: Any, first: Tensor | Number, second: Tensor | Number, out: Tensor | None
) -> Tensor:
    """For an operator with overloads that take either argument as a number."""
    if isinstance(first, NUMBERS) and isinstance(second, NUMBERS):
        first = torch.tensor(first)
    return operator(first, second) if out is None else operator(first, second, out=out)


def binary_of_tensors(
    operator: Any, first: Tensor | Number, second: Tensor | Number, out: Tensor | None
) -> Tensor:
    if isinstance(first, NUMBERS):
        first = torch.tensor(first) if isinstance(second, NUMBERS) else as_tensor(first, second)
    return binary(operator, first, as_tensor(second, first), out)
