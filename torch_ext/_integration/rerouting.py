"""The drop-in mode under torch.compile, whose code does not pass through the dispatcher.

While it traces, ATen's costly operators become ours. Compiled code is guarded on the mode.
"""

from functools import partial
from types import ModuleType
from typing import Any

import torch
from torch._C import DispatchKey
from torch._subclasses.fake_tensor import FakeTensor
from torch._subclasses.functional_tensor import FunctionalTensor
from wrapt import wrap_function_wrapper

from torch_ext import _drop_in
from torch_ext._integration.caches import salt
from torch_ext._table import tensors_in

# The compiler's own code for these, fused with their neighbours, is as fast as a call of ours.
CHEAP = {"arange", "linspace", "logspace", "kaiser_window", "clamp", "clamp_max", "clamp_min"}
CHEAP |= {"celu", "elu", "gelu", "hardtanh", "selu", "sigmoid", "silu", "tanh"}
CHEAP |= {"entr", "erf", "exp", "exp2", "expm1", "log", "log1p", "xlog1py", "xlogy"}


def overload_in(namespace: Any, name: str, overload: str) -> Any:
    return getattr(getattr(namespace, name.partition("::")[2]), overload or "default")


def is_ordinary(tensor: torch.Tensor) -> bool:
    dense = tensor.layout == torch.strided and not tensor.is_nested
    return type(tensor) in (FakeTensor, FunctionalTensor) and dense and not tensor.is_complex()


def trace(name: str, aten: Any, ours: Any, key: DispatchKey, *args: Any, **kwargs: Any) -> Any:
    mode = _drop_in.current()
    compiling = torch._guards.CompileContext.try_get() and not torch.compiler.is_exporting()
    wanted = name in mode.operators - CHEAP and (mode.cuda or key == DispatchKey.AutogradCPU)
    if wanted and compiling and all(map(is_ordinary, tensors_in([*args, *kwargs.values()]))):
        return ours(*args, **kwargs)
    # The kernel on this key would otherwise hide those that PyTorch has in Python on its aliases.
    for alias in (DispatchKey.Autograd, DispatchKey.CompositeImplicitAutograd):
        if alias in aten.py_kernels:
            return aten.py_kernels[alias](*args, **kwargs)
    return aten._op_dk(key, *args, **kwargs)


def guard_on_mode(original: Any, graph: Any, *_: Any) -> None:
    from torch._dynamo.guards import GuardBuilder
    from torch._dynamo.source import AttrSource, GlobalSource
    from torch._inductor import config

    original()
    graph.global_scope["__torch_ext_drop_in"] = _drop_in
    source = AttrSource(GlobalSource("__torch_ext_drop_in"), "key")
    graph.guards.add(source.make_guard(GuardBuilder.EQUALS_MATCH))
    salt(config, "drop_in", _drop_in.key)


def install(dynamo: ModuleType) -> None:
    for route in _drop_in.routes():
        aten = overload_in(torch.ops.aten, *route.aten)
        ours = overload_in(torch.ops.ext, *route.ours)
        for key in (DispatchKey.AutogradCPU, DispatchKey.AutogradCUDA):
            aten.py_impl(key)(partial(trace, route.name, aten, ours, key))
    wrap_function_wrapper(
        "torch._dynamo.output_graph", "OutputGraph.init_ambient_guards", guard_on_mode
    )
    dynamo.reset_code_caches()  # what was compiled so far has no such guard
