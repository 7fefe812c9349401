"""Time each rerouted function of one argument with its derivatives, the mode on against off."""

import argparse
from collections.abc import Callable
from fnmatch import fnmatch
from typing import Any

import torch
from tabulate import tabulate

import torch_ext
from benchmarks.recording import add_record_option, record
from specs.families import SPECS
from specs.spec import Spec
from torch_ext._overview.timing import race

SWITCHES = {"on": torch_ext.enable, "off": torch_ext.disable}
DESCRIPTION = """\
A function of {size:,} float32 elements with its derivatives up to each order, on one thread, with
the drop-in mode on against off. Memory is the peak, as a share of stock PyTorch's."""


def differentiation(spec: Spec, size: int, order: int) -> Callable[[], Any]:
    """The value, and each derivative up to this order."""
    (x,) = (t.requires_grad_() for t in spec.tensors((size,), torch.float32))
    vector = torch.rand(size)

    def step() -> Any:
        result = spec.call(spec.builtin, x)
        for done in range(1, order + 1):
            (result,) = torch.autograd.grad(result, x, vector, create_graph=done < order)
        return result

    return step


def aten_has(spec: Spec, order: int) -> bool:
    try:
        differentiation(spec, 1, order)()
    except RuntimeError:
        return False
    return True


def peak_bytes(step: Callable[[], Any]) -> int:
    with torch.profiler.profile(profile_memory=True) as profile:
        step()
    events = profile.profiler.kineto_results.events()
    changes = sorted((e.start_ns(), e.nbytes()) for e in events if e.name() == "[memory]")
    return int(torch.tensor([size for _, size in changes]).cumsum(0).max())


def compare(step: Callable[[], Any], rounds: int) -> tuple[float, float]:
    """The speedup, and the share of stock PyTorch's memory."""
    times = race(dict.fromkeys(SWITCHES, step), rounds, prepare=SWITCHES)
    torch_ext.disable()
    stock = peak_bytes(step)
    with torch_ext.enabled():
        return times.speedup("on", over="off"), peak_bytes(step) / stock


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.derivatives", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="*", help="of the operators' names")
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--orders", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--rounds", type=int, default=9)
    add_record_option(parser)
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)

    rows = []
    for spec in SPECS:
        is_chosen = spec.slope and spec.tensor_count == 1 and fnmatch(spec.name, options.pattern)
        if is_chosen and spec.aten and aten_has(spec, max(options.orders)):
            steps = (differentiation(spec, options.size, order) for order in options.orders)
            ratios = (ratio for step in steps for ratio in compare(step, options.rounds))
            rows.append([f"`{spec.name}`", *ratios])
    headers = [f"order {n}, {what}" for n in options.orders for what in ("speedup", "memory")]
    table = tabulate(rows, ["operator", *headers], tablefmt="github", floatfmt=".2f")
    print(table)
    if options.record:
        description = DESCRIPTION.format(size=options.size)
        record(options.record, "Speed of higher derivatives", description, table)


if __name__ == "__main__":
    main()
