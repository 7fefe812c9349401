"""Times one case."""

import timeit
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

import torch_ext
from benchmarks.cases import Case
from benchmarks.peers import PEERS, with_own_code
from specs.spec import dtype_name, exact_overload
from torch_ext._overview.timing import race


@dataclass(frozen=True)
class Result:
    case: str
    operator: str
    dtype: str
    size: int
    form: str
    ours_us: float
    base_us: float
    """Of ATen, or else of what the case says."""
    copy_us: float
    speedup: float
    target: float | None
    peer_speedups: dict[str, float]
    """Over each optional peer that has the operator."""


def with_backward(function: Callable[..., Tensor], args: list[Any]) -> Callable[[], object]:
    inputs = [a.requires_grad_() for a in args if isinstance(a, Tensor) and a.dtype != torch.bool]
    gradient = torch.ones_like(function(*args))
    return lambda: torch.autograd.grad(function(*args), inputs, gradient)


def in_a_chain(
    function: Callable[..., Tensor], args: list[Any], kwargs: dict[str, Any]
) -> Callable[[], object]:
    scales = isinstance(args[0], Tensor) and args[0].dtype != torch.bool

    def chain(first: Any, *rest: Any) -> Tensor:
        return function(first * 2 if scales else first, *rest, **kwargs) + 1

    return partial(torch.compile(with_own_code(chain), fullgraph=True, dynamic=False), *args)


def or_widened(
    function: Callable[..., Tensor], args: list[Any], kwargs: dict[str, Any]
) -> Callable[..., Tensor]:
    """Where ATen has no 16-bit kernel, its users cast to float32 and back."""

    def widened(*args: Any, out: Tensor | None = None, **kwargs: Any) -> Tensor:
        dtype = next(a.dtype for a in args if isinstance(a, Tensor))
        if out is not None:  # an exact overload cannot do without it
            kwargs["out"] = torch.empty_like(out, dtype=torch.float32)
        result = function(*(a.float() if isinstance(a, Tensor) else a for a in args), **kwargs)
        return result.to(dtype) if out is None else out.copy_(result)

    try:
        function(*args, **kwargs)
    except NotImplementedError:
        return widened
    return function


def slowest_arguments(case: Case, device: str) -> list[Tensor]:
    """Of many points with parameters of every size, the one that takes longest, repeated."""
    assert case.spec.sample_domain is not None
    points = torch.stack(case.spec.sample_domain(2000), dim=1).to(device, case.dtype)

    def seconds(point: Tensor) -> float:
        call = partial(case.spec.ours, *point[:, None].repeat(1, 256))
        return min(timeit.repeat(call, number=1, repeat=3))

    return list(max(points, key=seconds)[:, None].repeat(1, case.size))


def contenders(case: Case, device: str) -> dict[str, Callable[[], object]]:
    spec = case.spec
    args, kwargs = spec.sample(case.size, case.dtype, device)
    if case.columns:
        args = [a.view(-1, case.columns) if isinstance(a, Tensor) else a for a in args]
    source = torch.ones(case.size, dtype=case.dtype, device=device)
    copy: Callable[[], object] = partial(torch.ops.aten.clone.default, source)
    if case.form == "out":
        out = spec.ours(*args, **kwargs)
        kwargs = {**spec.keywords, spec.out_argument: out}
        copy = partial(torch.ops.aten.copy_.default, source.clone(), source)

    value = partial(spec.ours, *args)
    if case.form == "alone":
        return {"ours": partial(value, **kwargs), "base": copy, "copy": copy}
    if case.form == "gradients":
        inputs = [a.clone() for a in args]
        return {"ours": with_backward(spec.ours, inputs), "base": value, "copy": copy}
    if case.form == "slowest":
        slowest = partial(spec.ours, *slowest_arguments(case, device))
        return {"ours": slowest, "base": value, "copy": copy}

    functions = {"ours": spec.ours, "base": spec.builtin}
    if case.form == "python":
        functions["ours"] = getattr(torch_ext, spec.operator)
    elif case.through_torch_ops and spec.aten:
        functions["base"] = exact_overload(spec.aten, args, kwargs)
    functions["base"] = or_widened(functions["base"], args, kwargs)

    def timed(function: Callable[..., Tensor]) -> Callable[[], object]:
        if case.form == "backward":
            return with_backward(partial(function, **kwargs), args)
        if case.form == "compiled":
            return in_a_chain(function, args, kwargs)
        return partial(function, *args, **kwargs)

    return {name: timed(function) for name, function in functions.items()} | {"copy": copy}


def measure(case: Case, device: str, rounds: int, peers: Sequence[str] = ()) -> Result:
    synchronize = torch.get_device_module(device).synchronize

    def synchronized(call: Callable[[], object]) -> Callable[[], object]:
        return lambda: (call(), synchronize())

    calls = contenders(case, device)
    others = {name: call for name in peers if (call := PEERS[name](case, device))}
    calls |= others
    if case.synchronize_each_call:
        calls = {name: synchronized(call) for name, call in calls.items()}
    times = race(calls, rounds, finish=synchronize)
    ours, base, copy = (times.seconds(name) * 1e6 for name in ("ours", "base", "copy"))
    target = case.target if device == "cpu" else None
    return Result(
        case.label,
        case.spec.name,
        dtype_name(case.dtype),
        case.size,
        case.form,
        ours,
        base,
        copy,
        times.speedup("ours", over="base"),
        target,
        {name: times.speedup("ours", over=name) for name in others},
    )
