"""An opaque call of any operator, with numbers that change from run to run.

A float argument of an opaque call is compiled in, and each new value would compile again. Here such
floats travel as 0-d tensors, and sizes in a list of their own.
"""

from typing import Any

import torch
from torch import Tensor

from torch_ext._integration.fake import arange_shape, length_is_left_open
from torch_ext._integration.formulas import as_double
from torch_ext._table import OVERLOADS, FactoryShape, Kind, Overload

BY_NAME = {str(overload.op): overload for overload in OVERLOADS}
CONSTANTS = {str(value): value for value in (None, True, False)}
LISTS = {"tensor": Tensor, "float": torch.SymFloat, "size": torch.SymInt}


def token_for(argument: Any) -> str:
    """The list that holds an argument, or else its value."""
    return next(
        (token for token, kind in LISTS.items() if isinstance(argument, kind)), str(argument)
    )


def constant(token: str) -> Any:
    if token in CONSTANTS:
        return CONSTANTS[token]
    return (int if token.lstrip("-").isdigit() else complex if "j" in token else float)(token)


def unpack_and_call(
    call: str, tensors: Any, floats: Any, sizes: Any, shape: Any, dtype: Any, device: Any
) -> Tensor:
    """`call` is the overload's name, and a token for each argument."""
    name, *tokens = call.split()
    given = (tensors or (), map(float, floats or ()), sizes or ())
    lists = dict(zip(LISTS, map(iter, given), strict=True))
    args = [next(lists[token]) if token in lists else constant(token) for token in tokens]
    overload = BY_NAME[name]
    options = {"dtype": dtype, "device": device} if overload.kind == Kind.Factory else {}
    return overload.op(*args, **options)


with_numbers = torch.library.custom_op(
    "ext_compiled::with_numbers",
    unpack_and_call,
    mutates_args=(),
    # The lists are optional, since AOTInductor passes None for an empty one.
    schema="(str call, Tensor[]? tensors, Tensor[]? floats, SymInt[]? sizes, SymInt[]? shape, "
    "ScalarType dtype, Device? device) -> Tensor",
    tags=[torch.Tag.cudagraph_unsafe],
)


@with_numbers.register_fake
def _(call: str, tensors: Any, floats: Any, sizes: Any, shape: Any, dtype: Any, device: Any) -> Any:
    if BY_NAME[call.split()[0]].shape == FactoryShape.Progression:
        shape = shape or torch.library.get_ctx().new_dynamic_size()
        return torch.empty(shape, dtype=dtype, device=device or "cpu")
    return unpack_and_call(call, tensors, [1.0] * len(floats or ()), sizes, shape, dtype, device)


def call_with_numbers(overload: Overload, args: list[Any], dtype: torch.dtype, device: Any) -> Any:
    tensors, floats, sizes = ([a for a in args if isinstance(a, kind)] for kind in LISTS.values())
    shape = []
    if overload.shape == FactoryShape.Progression:  # the one shape that depends on such numbers
        if floats and not length_is_left_open():
            return NotImplemented
        shape = [] if floats else arange_shape(*args)
    call = " ".join([str(overload.op), *map(token_for, args)])
    lists = (tensors, list(map(as_double, floats)), sizes, shape)
    return with_numbers(call, *(values or None for values in lists), dtype, device)
