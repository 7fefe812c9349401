"""Times one case."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch

from benchmarks.cases import Case
from torch_ext._testing.spec import exact_overload
from torch_ext._testing.timing import race


@dataclass(frozen=True)
class Result:
    case: str
    ours_us: float
    aten_us: float
    copy_us: float
    speedup: float
    target: float | None


def contenders(case: Case, device: str) -> dict[str, Callable[[], object]]:
    spec = case.spec
    args, kwargs = spec.sample(case.size, case.dtype, device)
    source = torch.ones(case.size, dtype=case.dtype, device=device)
    copy: Callable[[], object] = partial(torch.ops.aten.clone.default, source)
    if case.form == "out":
        out = torch.ones_like(source)
        kwargs = {spec.out_argument: out}
        copy = partial(torch.ops.aten.copy_.default, out, source)
    aten = exact_overload(spec.aten, args, kwargs) if case.through_torch_ops else spec.builtin
    return {
        "ours": partial(spec.ours, *args, **kwargs),
        "aten": partial(aten, *args, **kwargs),
        "copy": copy,
    }


def measure(case: Case, device: str, rounds: int) -> Result:
    synchronize = torch.get_device_module(device).synchronize

    def synchronized(call: Callable[[], object]) -> Callable[[], object]:
        return lambda: (call(), synchronize())

    calls = contenders(case, device)
    if case.synchronize_each_call:
        calls = {name: synchronized(call) for name, call in calls.items()}
    times = race(calls, rounds, finish=synchronize)
    ours, aten, copy = (times.seconds(name) * 1e6 for name in calls)
    target = case.target if device == "cpu" else None
    return Result(case.label, ours, aten, copy, times.speedup("ours", over="aten"), target)
