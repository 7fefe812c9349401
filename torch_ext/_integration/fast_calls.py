"""Puts the quick overload resolution of csrc/python/fast_call.h in front of both interfaces."""

import inspect
import sys
from collections.abc import Callable
from itertools import takewhile
from types import FunctionType, ModuleType
from typing import Any

import torch
from torch.jit._builtins import _register_builtin

from torch_ext._api.foreign import with_foreign_arguments
from torch_ext._library import _C
from torch_ext._table import OVERLOADS

SCRIPT = torch.library.Library("ext_script", "DEF")
NAMES = {overload.name for overload in OVERLOADS}
# The Python functions do more with these than pass them on.
OWN_PARAMETERS = {"inplace", "min_val", "max_val", "target"}
# Each built-in function of the package, and the Python function that it falls back on.
FALLBACKS: dict[Callable[..., Any], Callable[..., Any]] = {}


def speed_up(function: Callable[..., Any]) -> Callable[..., Any]:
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
        packet._op = _C.make_fast_call(name, packet._op, None)
        _register_builtin(packet._op, f"ext::{name}")  # how TorchScript finds the operator
    for overload in OVERLOADS:
        if overload.takes_numbers:  # which the tracer follows only through our call
            op = overload.op
            op._op = _C.make_fast_call(overload.name, op._op, op._schema.overload_name)

    namespace = vars(sys.modules["torch_ext"])
    functions = {name: f for name, f in namespace.items() if isinstance(f, FunctionType)}
    fast = {}
    for name in NAMES & functions.keys():
        fallback = with_foreign_arguments(functions[name])
        builtin = fast[functions[name]] = speed_up(fallback)
        FALLBACKS[builtin] = fallback
        schema = getattr(fallback, "script_schema", None)
        if schema:
            SCRIPT.define(name + schema)
            SCRIPT.impl(name, functions[name], "CompositeImplicitAutograd")
        _register_builtin(builtin, f"ext_script::{name}" if schema else f"ext::{name}")
    namespace.update({name: fast[f] for name, f in functions.items() if f in fast})


def tell_dynamo(_: ModuleType) -> None:
    for builtin, function in FALLBACKS.items():
        torch.compiler.substitute_in_graph(builtin, skip_signature_check=True)(function)
