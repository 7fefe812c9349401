"""The drop-in mode under torch.compile, whose code does not pass through the dispatcher.

While a compiler traces, the calls that eager mode would reroute become calls of our operators:
above autograd where the derivative is ours, and otherwise as they are functionalized, which
inference mode does not skip. Compiled code is guarded on the mode.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any

import torch
from torch import Tensor
from torch._C import DispatchKey, _functorch
from torch._subclasses.fake_tensor import FakeTensor
from torch._subclasses.functional_tensor import FunctionalTensor, FunctionalTensorMode
from torch.utils._python_dispatch import _disable_current_modes
from torch.utils._pytree import tree_map, tree_map_only
from wrapt import wrap_function_wrapper

from torch_ext import _drop_in
from torch_ext._integration.caches import salt
from torch_ext._integration.late_refusals import call_without_refusal
from torch_ext._integration.private import or_else
from torch_ext._library import _C
from torch_ext._table import OVERLOADS, Form, Overload, find_overload, tensors_in


@dataclass(frozen=True)
class Route:
    index: int
    aten: Any
    ours: Overload
    differentiates: bool


def is_compiling() -> bool:
    """A program that is exported keeps ATen's operators, until AOTInductor compiles it."""
    inductor = sys.modules.get("torch._inductor.virtualized")
    if inductor and inductor.V.aot_compilation is True:
        return True
    return torch._guards.TracingContext.try_get() is not None and not torch.compiler.is_exporting()


def is_ordinary(tensor: Tensor) -> bool:
    while _functorch.is_functorch_wrapped_tensor(tensor):
        tensor = _functorch.get_unwrapped(tensor)
    served = tensor.is_cpu or (tensor.is_cuda and _drop_in.current().cuda)
    dense = tensor.layout == torch.strided and not tensor.is_nested
    return type(tensor) in (FakeTensor, FunctionalTensor) and served and dense


def stand_in(argument: Any) -> Any:
    """A real value that is as acceptable as a traced one."""
    if isinstance(argument, Tensor):
        return torch.zeros([1] * argument.dim(), dtype=argument.dtype, device="cpu")
    if isinstance(argument, torch.SymInt | torch.SymFloat):
        return argument.node.pytype(1 if argument.node.hint is None else argument.node.hint)
    return argument


def is_rerouted(route: Route, args: Any, kwargs: Any) -> bool:
    if not (_drop_in.is_enabled() and is_compiling()):
        return False
    if not all(map(is_ordinary, tensors_in([*args, *kwargs.values()]))):
        return False
    with _disable_current_modes(), torch._C._DisableFuncTorch():
        args, kwargs = tree_map(stand_in, (args, kwargs))
        return _C.would_reroute(route.index, *args, **kwargs)


def above_autograd(route: Route, otherwise: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    if not is_rerouted(route, args, kwargs):
        return otherwise(*args, **kwargs)
    if torch.is_grad_enabled() and any(t.requires_grad for t in tensors_in(args)):
        # ATen's node may not save an input, which a program then overwrites. Inductor drops copies.
        written = int(route.ours.form == Form.Inplace)
        args = (*args[:written], *tree_map_only(Tensor, Tensor.clone, args[written:]))
    return call_without_refusal(route.ours, route.aten, args, kwargs)


def functionalize(
    routes: dict[Any, Route], original: Any, mode: Any, call: Any, keywords: Any
) -> Any:
    def bind(func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        route = routes.get(func)
        if route is None or not is_rerouted(route, args, kwargs or {}):
            return original(func, types, args, kwargs)
        with mode:
            return call_without_refusal(route.ours, route.aten, args, kwargs or {})

    return bind(*call, **keywords)


def guard_on_mode(original: Any, graph: Any, *_: Any) -> None:
    from torch._dynamo.guards import GuardBuilder
    from torch._dynamo.source import AttrSource, GlobalSource
    from torch._inductor import config

    original()
    graph.global_scope["__torch_ext_thread"] = _drop_in.this_thread
    source = AttrSource(GlobalSource("__torch_ext_thread"), "key")
    graph.guards.add(source.make_guard(GuardBuilder.EQUALS_MATCH))
    salt(config, "drop_in", _drop_in.this_thread.key)


def hook_autograd(route: Route) -> None:
    """On the alias key that ATen's kernel has, since export claims the keys of each back end."""
    aten = route.aten
    has_formula = aten.has_kernel_for_dispatch_key(DispatchKey.Autograd)
    key = DispatchKey.Autograd if has_formula else DispatchKey.CompositeImplicitAutograd
    otherwise = aten.py_kernels.pop(key, partial(aten._op_dk, key))
    aten.py_impl(key)(partial(above_autograd, route, otherwise))


@or_else("compiled code does not follow the drop-in mode")
def install(dynamo: ModuleType) -> None:
    routes, overloads = {}, {overload.op: overload for overload in OVERLOADS}
    for index, (atens, ours, differentiates, in_eager_only) in enumerate(_C.routes()):
        if in_eager_only:
            continue
        aten, overload = find_overload(*atens), find_overload(*ours)
        routes[aten] = Route(index, aten, overloads[overload], differentiates)
        if differentiates:
            hook_autograd(routes[aten])
    wrap_function_wrapper(
        FunctionalTensorMode, "__torch_dispatch__", partial(functionalize, routes)
    )
    wrap_function_wrapper(
        "torch._dynamo.output_graph", "OutputGraph.init_ambient_guards", guard_on_mode
    )
    dynamo.reset_code_caches()  # what was compiled so far has no such guard
