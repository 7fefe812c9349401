"""Calls that come from NumPy, torch.fx or TorchScript, for every function of the package."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.fx import Proxy

Function = TypeVar("Function", bound=Callable[..., Any])

# No conversion applies to these, which spares everyday calls a closer look.
NATIVE = (Tensor, float, int, bool, type(None), str, torch.dtype)


def from_numpy(function: str, value: Any) -> Any:
    """A NumPy scalar is a number."""
    numpy = sys.modules.get("numpy")
    if numpy is None or not isinstance(value, (numpy.generic, numpy.ndarray)):
        return value
    # Dynamo turns a scalar into an array without dimensions.
    if isinstance(value, numpy.generic) or (torch.compiler.is_compiling() and value.ndim == 0):
        return value.item()
    raise TypeError(f"{function}() takes tensors, not NumPy arrays: use torch.from_numpy")


def with_foreign_arguments(function: Callable[..., Any]) -> Callable[..., Any]:
    name = function.__name__

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        for value in (*args, *kwargs.values()):
            if type(value) in NATIVE:
                continue
            if isinstance(value, Proxy):  # it may stand for a size, so the whole call is one node
                public = getattr(sys.modules["torch_ext"], name)
                return value.tracer.create_proxy("call_function", public, args, kwargs)
            args = tuple([from_numpy(name, a) for a in args])
            kwargs = {key: from_numpy(name, a) for key, a in kwargs.items()}
        return function(*args, **kwargs)

    return call


def scripted_as(schema: str) -> Callable[[Function], Function]:
    """TorchScript calls a function's operator in its place. One whose positional arguments mean
    something else to the operator needs a schema of its own."""

    def mark(function: Function) -> Function:
        vars(function)["script_schema"] = schema
        return function

    return mark
