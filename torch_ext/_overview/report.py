"""The build, the chosen kernels, and a few operators' speed and error beside ATen's."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import mpmath
import torch
from torch import Tensor

from torch_ext._overview.machine import describe
from torch_ext._overview.timing import race

# The slowest call must end well within one of the scheduler's time slices, of about 3 ms.
SIZE = 25_000
TURN_SECONDS = 0.0001
ROUNDS = 100
CHECKED = 2_000
ROW = "{:<10}{:>10}{:>10}{:>9}{:>10}{:>10}"


@dataclass
class Case:
    name: str
    overload: str
    arguments: tuple[Any, ...]
    exact: Callable[[int], Any]
    """The exact value of the element at an index."""


def cases() -> list[Case]:
    x = torch.empty(SIZE).uniform_(-10, 10, generator=torch.Generator().manual_seed(0))
    values = [mpmath.mpf(value) for value in x[:CHECKED].tolist()]
    return [
        Case("i0", "default", (x,), lambda i: mpmath.besseli(0, values[i])),
        Case("elu", "default", (x,), lambda i: max(values[i], mpmath.expm1(min(values[i], 0)))),
        Case("linspace", "default", (1, 2, SIZE), lambda i: 1 + mpmath.mpf(i) / (SIZE - 1)),
        Case("arange", "start_step", (0, SIZE * 0.1, 0.1), lambda i: i * mpmath.mpf(0.1)),
        Case("clamp", "default", (x, -1, 1), lambda i: min(max(values[i], -1), 1)),
    ]


def worst_error(result: Tensor, exact: list[float]) -> float:
    """In ULP of float32, for exact values that are normal numbers or zero."""
    spacing = torch.finfo(torch.float32).eps / 2  # between 1/2 and 1, where frexp's fraction lies
    pairs = zip(result.tolist(), exact, strict=False)
    return max(abs(got - want) / math.ldexp(spacing, math.frexp(want)[1]) for got, want in pairs)


def measure(case: Case) -> str:
    calls = {
        who: partial(getattr(getattr(operators, case.name), case.overload), *case.arguments)
        for who, operators in (("ours", torch.ops.ext), ("aten", torch.ops.aten))
    }
    times = race(calls, ROUNDS, turn_seconds=TURN_SECONDS)
    ours, aten = (times.fastest(who) * 1e6 for who in calls)
    exact = [float(case.exact(i)) for i in range(CHECKED)]
    errors = [f"{worst_error(call(), exact):.2f}" for call in calls.values()]
    row = ROW.format(case.name, f"{ours:.1f}", f"{aten:.1f}", f"{aten / ours:.1f}x", *errors)
    return row if all(map(times.is_steady, calls)) else f"{row}  unsteady: is the machine busy?"


def print_overview() -> None:
    for key, value in describe().items():
        print(f"{key:<14}{value}")
    torch.set_num_threads(1)
    print(f"\n{SIZE:,} float32 elements, one thread. Time is the best of {ROUNDS} turns.")
    print(f"Error is the worst of {CHECKED:,} elements, by mpmath.")
    print(ROW.format("", "ours us", "ATen us", "speedup", "ours ULP", "ATen ULP"))
    for case in cases():
        print(measure(case))
