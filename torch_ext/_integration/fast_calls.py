"""Puts the quick overload resolution of csrc/python/fast_call.h in front of both interfaces."""

import inspect
import sys
from collections.abc import Callable
from itertools import takewhile
from types import FunctionType, ModuleType
from typing import Any

import torch
from torch.jit._builtins import _register_builtin

from torch_ext._library import _C
from torch_ext._table import OVERLOADS

NAMES = {overload.name for overload in OVERLOADS}
# The Python functions do more with these than pass them on.
OWN_PARAMETERS = {"inplace", "min_val", "max_val"}
# Each built-in function of the package, and the Python function that it falls back on.
FALLBACKS: dict[Callable[..., Any], FunctionType] = {}


def speed_up(function: FunctionType) -> Callable[..., Any]:
    """A built-in function that takes the calls which mean the same to the operator."""
    signature = inspect.signature(function)
    parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    shared = takewhile(lambda p: p.name not in OWN_PARAMETERS, parameters)
    positional = sum(p.kind == p.POSITIONAL_OR_KEYWORD for p in shared)
    doc = f"{function.__name__}{inspect.Signature(parameters)}\n--\n\n{inspect.getdoc(function)}"
    return _C.make_fast_function(
        function.__name__,
        function,
        positional,
        list(signature.parameters.keys() - OWN_PARAMETERS),
        doc,
    )


def install() -> None:
    for name in NAMES:
        packet = getattr(torch.ops.ext, name)
        packet._op = _C.make_fast_call(name, packet._op)
        _register_builtin(packet._op, f"ext::{name}")  # how TorchScript finds the operator

    namespace = vars(sys.modules["torch_ext"])
    functions = {name: f for name, f in namespace.items() if isinstance(f, FunctionType)}
    fast = {f: speed_up(f) for name, f in functions.items() if name == f.__name__ and name in NAMES}
    namespace.update({name: fast[f] for name, f in functions.items() if f in fast})
    FALLBACKS.update({builtin: function for function, builtin in fast.items()})


def tell_dynamo(_: ModuleType) -> None:
    for builtin, function in FALLBACKS.items():
        torch.compiler.substitute_in_graph(builtin, skip_signature_check=True)(function)
