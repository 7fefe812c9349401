"""Gives each `torch.ops.ext.<name>` the quick overload resolution of csrc/python/fast_call.h."""

import torch
from torch.jit._builtins import _register_builtin

from torch_ext._library import _C
from torch_ext._table import OVERLOADS


def install() -> None:
    for name in {overload.name for overload in OVERLOADS}:
        packet = getattr(torch.ops.ext, name)
        packet._op = _C.make_fast_call(name, packet._op)
        _register_builtin(packet._op, f"ext::{name}")  # how TorchScript finds the operator
