"""An opaque call of any operator, with numbers that change from run to run.

A float argument of an opaque call is compiled in, and each new value would compile again. Here such
floats travel as 0-d tensors, and sizes in a list of their own.
"""

from typing import Any

import torch
from torch import Tensor

from torch_ext._integration.fake import arange_shape, length_is_left_open
from torch_ext._integration.formulas import as_double
from torch_ext._table import OVERLOADS, Overload

BY_NAME = {str(overload.op): overload for overload in OVERLOADS}
CONSTANTS = {str(value): value for value in (None, True, False)}
LISTS = {"tensor": Tensor, "float": torch.SymFloat, "size": torch.SymInt}


def word_for(argument: Any) -> str:
    """The list that holds an argument, or else its value."""
    return next((word for word, kind in LISTS.items() if isinstance(argument, kind)), str(argument))


def constant(word: str) -> Any:
    if word in CONSTANTS:
        return CONSTANTS[word]
    return (int if word.lstrip("-").isdigit() else complex if "j" in word else float)(word)


def unpack_and_call(
    call: str, tensors: Any, floats: Any, sizes: Any, shape: Any, dtype: Any, device: Any
) -> Tensor:
    """`call` is the overload's name, and a word for each argument."""
    name, *words = call.split()
    given = (tensors or (), map(float, floats or ()), sizes or ())
    lists = dict(zip(LISTS, map(iter, given), strict=True))
    args = [next(lists[word]) if word in lists else constant(word) for word in words]
    overload = BY_NAME[name]
    return overload.op(*args, **({"dtype": dtype, "device": device} if overload.is_factory else {}))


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
    if BY_NAME[call.split()[0]].name == "arange":
        shape = shape or torch.library.get_ctx().new_dynamic_size()
        return torch.empty(shape, dtype=dtype, device=device or "cpu")
    return unpack_and_call(call, tensors, [1.0] * len(floats or ()), sizes, shape, dtype, device)


def call_with_numbers(overload: Overload, args: list[Any], dtype: torch.dtype, device: Any) -> Any:
    tensors, floats, sizes = ([a for a in args if isinstance(a, kind)] for kind in LISTS.values())
    shape = []
    if overload.name == "arange":  # the one shape that depends on such numbers
        if floats and not length_is_left_open():
            return NotImplemented
        shape = [] if floats else arange_shape(*args)
    call = " ".join([str(overload.op), *map(word_for, args)])
    lists = (tensors, list(map(as_double, floats)), sizes, shape)
    return with_numbers(call, *(values or None for values in lists), dtype, device)
