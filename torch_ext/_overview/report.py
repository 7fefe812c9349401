"""The build, the chosen kernels, and a few operators' speed and error beside ATen's."""

from functools import partial

import torch

from specs.accuracy import exact_errors
from specs.families import SPEC_BY_NAME
from specs.spec import exact_overload
from torch_ext._overview.machine import describe
from torch_ext._overview.timing import race

SHOWN = ("i0", "elu", "linspace", "arange", "clamp")
SIZE = 100_000
CHECKED = 2_000
ROW = "{:<10}{:>10}{:>10}{:>9}{:>10}{:>10}"


def measure(name: str) -> str:
    spec = SPEC_BY_NAME[name]
    args, kwargs = spec.sample(SIZE, torch.float32, "cpu")
    calls = {
        "ours": partial(spec.ours, *args, **kwargs),
        "aten": partial(exact_overload(spec.aten, args, kwargs), *args, **kwargs),
    }
    times = race(calls)
    errors = ["", ""]
    if spec.exact:
        checked = [args[0][:CHECKED]]
        errors = [f"{exact_errors(spec, checked, f()[:CHECKED]).max():.2f}" for f in calls.values()]
    micros = [f"{times.seconds(who) * 1e6:.1f}" for who in calls]
    return ROW.format(name, *micros, f"{times.speedup('ours', over='aten'):.1f}x", *errors)


def print_overview() -> None:
    for key, value in describe().items():
        print(f"{key:<12}{value}")
    torch.manual_seed(0)
    torch.set_num_threads(1)
    print(f"\n{SIZE:,} float32 elements, one thread. Error is the worst of {CHECKED:,}, by mpmath.")
    print(ROW.format("", "ours us", "ATen us", "speedup", "ours ULP", "ATen ULP"))
    for name in SHOWN:
        print(measure(name))
