"""Time random cells of the whole grid beside ATen, and list the worst. Each run draws new ones."""

import argparse
import math
import random
from collections.abc import Callable
from dataclasses import asdict, dataclass
from fnmatch import fnmatch
from functools import partial
from statistics import geometric_mean
from typing import Any

import torch
from tabulate import tabulate
from torch import Tensor
from tqdm import tqdm

import torch_ext
from benchmarks.cases import MAIN
from benchmarks.measure import in_a_chain, or_widened, with_backward
from benchmarks.recording import add_record_option, record
from specs.families import SPEC_BY_NAME
from specs.spec import FLOATING, Spec, dtype_name, exact_overload
from torch_ext._overview.timing import race

DESCRIPTION = """\
Calls drawn at random over operator, dtype, size, threads, layout, kind of input, form and
interface, each timed beside ATen. A cell is one such call. The table lists the worst."""
Sampler = Callable[[tuple[int, ...]], Tensor]


def side(size: int) -> int:
    return math.isqrt(size)


def rows_and_columns(size: int) -> tuple[int, int]:
    """Rows of 2 to 256 elements. The size picks the width, so a call's tensors agree."""
    columns = min(round(2 ** random.Random(size).uniform(1, 8)), size)
    return size // columns, columns


def short_rows(sample: Sampler, size: int) -> Tensor:
    rows, columns = rows_and_columns(size)
    return sample((rows, 2 * columns)).chunk(2, dim=1)[0]


def broadcast(sample: Sampler, size: int) -> Tensor:
    rows, columns = rows_and_columns(size)
    return sample((rows, 1) if size % 2 else (1, columns)).expand(rows, columns)


# Each makes about `size` elements from a sampler of contiguous tensors.
LAYOUTS: dict[str, Callable[[Sampler, int], Tensor]] = {
    "contiguous": lambda sample, size: sample((size,)),
    "every third": lambda sample, size: sample((3 * size,))[::3],
    "short rows": short_rows,
    "transposed": lambda sample, size: sample((side(size), side(size))).T,
    "channels last": lambda sample, size: sample((-(-size // 96), 4, 4, 6)).permute(0, 3, 1, 2),
    "broadcast": broadcast,
    "mixed dtypes": lambda sample, size: sample((size,)),
}
INPUTS: dict[str, Callable[[Tensor], Tensor]] = {
    "ordinary": lambda x: x,
    "tails": lambda x: x * 20,
    "some NaN": lambda x: x.masked_fill(torch.rand_like(x) < 0.05, math.nan),
    "subnormal": lambda x: x * (torch.finfo(x.dtype).tiny / 64),
}
CHOICES = {
    "dtype": [dtype_name(dtype) for dtype in FLOATING],
    "layout": list(LAYOUTS),
    "inputs": list(INPUTS),
    "form": ["fresh", "in place", "out", "backward"],
    "interface": ["torch.ops", "torch_ext", "drop-in", "compiled"],
}


@dataclass(frozen=True)
class Cell:
    operator: str
    size: int
    threads: int
    dtype: str
    layout: str
    inputs: str
    form: str
    interface: str

    @property
    def spec(self) -> Spec:
        return SPEC_BY_NAME[self.operator]

    def exists(self) -> bool:
        spec = self.spec
        if getattr(torch, self.dtype) not in spec.dtypes:
            return False
        if not spec.is_regular and (self.layout == "mixed dtypes" or self.form == "out"):
            return False
        if spec.is_factory and (self.layout, self.inputs) != ("contiguous", "ordinary"):
            return False
        if self.layout == "mixed dtypes" and (spec.tensor_count < 2 or self.form == "in place"):
            return False
        if self.interface == "compiled":
            return self.form == "fresh"
        if self.form == "in place":
            return spec.inplace is not None and self.layout != "broadcast"
        if self.form == "out":
            return spec.aten_has_out and self.interface != "torch_ext"
        return self.form == "fresh" or not spec.is_factory

    def arguments(self, device: str) -> tuple[list[Any], dict[str, Any]]:
        spec, dtype = self.spec, getattr(torch, self.dtype)
        if spec.is_factory:
            return spec.sample(self.size, dtype, device)

        def sample(position: int, shape: tuple[int, ...]) -> Tensor:
            mixed = self.layout == "mixed dtypes" and position == 1
            x = spec.tensors(shape, torch.float32 if mixed else dtype, device)[position]
            return INPUTS[self.inputs](x) if position == 0 and x.is_floating_point() else x

        make = LAYOUTS[self.layout]
        tensors = [make(partial(sample, i), self.size) for i in range(spec.tensor_count)]
        return spec.bind(*tensors), dict(spec.keywords)


def functions(cell: Cell, args: list[Any], kwargs: dict[str, Any]) -> tuple[Any, Any]:
    """Ours and ATen's, each through the cell's interface."""
    spec, suffix = cell.spec, "_" * (cell.form == "in place")
    packet = getattr(torch.ops.aten, spec.aten.__name__ + suffix)
    if cell.interface == "torch.ops":
        return getattr(torch.ops.ext, spec.operator + suffix), exact_overload(packet, args, kwargs)
    homes = (torch, torch._C._nn, torch._C._special, torch.Tensor)  # type: ignore[attr-defined]
    aten = next(getattr(home, packet.__name__) for home in homes if hasattr(home, packet.__name__))
    ours = aten if cell.interface == "drop-in" else getattr(torch_ext, spec.operator + suffix)
    return ours, aten


def timed(cell: Cell, function: Any, args: list[Any], kwargs: dict[str, Any]) -> Any:
    if cell.interface == "compiled":
        return in_a_chain(function, args, kwargs)
    if cell.form == "backward":
        return with_backward(partial(function, **kwargs), args)
    if cell.form == "in place":  # each call starts from the same values
        original = args[0].clone()
        return lambda: function(args[0].copy_(original), *args[1:], **kwargs)
    return partial(function, *args, **kwargs)


def speedup(cell: Cell, device: str, rounds: int) -> float | None:
    """None where ATen cannot make the call."""
    torch.set_num_threads(cell.threads)
    args, kwargs = cell.arguments(device)
    if cell.form == "out":
        kwargs = {"out": cell.spec.ours(*args, **kwargs), **cell.spec.keywords}
    elif cell.form == "in place":
        args = cell.spec.self_first(args)
    ours, aten = functions(cell, args, kwargs)
    switches: dict[str, Callable[[], object]] = {
        "ours": partial(torch_ext.enable, cuda=device == "cuda"),
        "aten": torch_ext.disable,
    }
    try:
        aten = aten if cell.form == "in place" else or_widened(aten, args, kwargs)
        calls = {"aten": timed(cell, aten, args, kwargs)}
        calls["aten"]()
    except (RuntimeError, TypeError):
        return None
    with torch_ext.enabled(None if cell.interface == "drop-in" else [], cuda=device == "cuda"):
        calls["ours"] = timed(cell, ours, args, kwargs)
    finish = torch.get_device_module(device).synchronize
    times = race(calls, rounds, finish, switches if cell.interface == "drop-in" else None)
    torch_ext.disable()
    return times.speedup("ours", over="aten")


def draw(options: argparse.Namespace) -> list[Cell]:
    operators = [s.name for s in MAIN if any(fnmatch(s.name, p) for p in options.operators)]
    cells = (
        Cell(
            random.choice(operators),
            round(2 ** random.uniform(*options.log2_sizes)),
            random.choice(options.threads),
            **{axis: random.choice(getattr(options, axis)) for axis in CHOICES},
        )
        for _ in range(100 * options.cells)
    )
    chosen = [cell for cell in cells if cell.exists()][: options.cells]
    # Once it has been on, the mode leaves a small cost on ATen's side of every later cell.
    return sorted(chosen, key=lambda cell: cell.interface == "drop-in")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.survey", description=__doc__)
    parser.add_argument("--cells", type=int, default=500)
    parser.add_argument("--worst", type=int, default=25, help="cells to list")
    parser.add_argument("--operators", nargs="+", default=["*"], help="names or patterns")
    parser.add_argument("--log2-sizes", nargs=2, type=float, default=(0, 20), help="from and to")
    parser.add_argument("--threads", nargs="+", type=int, default=(1, torch.get_num_threads()))
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    for axis, values in CHOICES.items():
        quick = [value for value in values if value != "compiled"]
        parser.add_argument(f"--{axis}", nargs="+", choices=values, default=quick)
    add_record_option(parser)
    options = parser.parse_args()

    results = {}
    for cell in tqdm(draw(options), leave=False, disable=None):
        if (ratio := speedup(cell, options.device, rounds=3)) is not None:
            # Of many cells some will be unlucky, so a slow one is timed again at length.
            results[cell] = (
                ratio if ratio > 1.1 else speedup(cell, options.device, rounds=15) or ratio
            )
    worst = sorted(results, key=results.__getitem__)[: options.worst]
    rows = [asdict(cell) | {"speedup": results[cell]} for cell in worst]
    table = tabulate(rows, "keys", tablefmt="github", floatfmt=".2f")
    slower = sum(ratio < 0.95 for ratio in results.values())
    mean = geometric_mean(results.values())
    summary = f"{len(results)} cells, geometric mean {mean:.2f}x, {slower} under 0.95x."
    print(table, summary, sep="\n\n")
    if options.record:
        blocks = (DESCRIPTION, summary, table)
        record(options.record, "Speed of random calls", *blocks, device=options.device)


if __name__ == "__main__":
    main()
