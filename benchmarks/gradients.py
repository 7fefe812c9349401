"""Time each function of several arguments with its gradients, against its value alone."""

import argparse
from collections import defaultdict
from collections.abc import Callable, Sequence
from fnmatch import fnmatch
from functools import partial
from itertools import product

import torch
from tabulate import tabulate
from torch import Tensor

from benchmarks.recording import add_record_option, ratio_chart, record
from specs.families import SPECS
from specs.spec import Spec, dtype_name
from torch_ext._overview.timing import race

DTYPES = (torch.float32, torch.float64)
DESCRIPTION = """\
Nanoseconds per element, on {size:,} elements and one thread: for the value alone, for the value
with its gradient in one argument, counted from 0, and for the value with all its gradients."""


def differentiation(
    spec: Spec, tensors: Sequence[Tensor], wanted: Sequence[int]
) -> Callable[[], object]:
    """The value, and its gradients in the tensors at these positions."""
    inputs = [t.detach().requires_grad_(i in wanted) for i, t in enumerate(tensors)]
    variables = [inputs[i] for i in wanted]
    vector = torch.rand_like(inputs[0])
    value = partial(spec.call, spec.ours, *inputs)
    return (lambda: torch.autograd.grad(value(), variables, vector)) if wanted else value


def measure(spec: Spec, dtype: torch.dtype, size: int, rounds: int) -> dict[str, float]:
    """Nanoseconds per element, each with the value's own, and the multiple that all cost."""
    tensors = spec.tensors((size,), dtype)
    positions = list(range(len(tensors)))
    choices = {"value": [], **{f"with gradient {i}": [i] for i in positions}, "with all": positions}
    steps = {name: differentiation(spec, tensors, wanted) for name, wanted in choices.items()}
    times = race(steps, rounds)
    nanoseconds = {name: times.seconds(name) / size * 1e9 for name in steps}
    return nanoseconds | {"all / value": times.speedup("value", over="with all")}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gradients", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="*", help="of the operators' names")
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=9)
    add_record_option(parser)
    options = parser.parse_args()
    torch.manual_seed(0)
    torch.set_num_threads(1)

    specs = [
        spec
        for spec in SPECS
        if spec.tensor_count > 1 and spec.slope and fnmatch(spec.name, options.pattern)
    ]
    rows, multiples = [], defaultdict[str, dict[str, float]](dict)
    for spec, dtype in product(specs, DTYPES):
        times = measure(spec, dtype, options.size, options.rounds)
        rows.append({"operator": f"`{spec.name}`", "dtype": dtype_name(dtype)} | times)
        multiples[spec.name][dtype_name(dtype)] = times["all / value"]
    columns = max(rows, key=len, default={})
    cells = [[row.get(column) for column in columns] for row in rows]
    table = tabulate(cells, list(columns), tablefmt="github", floatfmt=".2f")
    print(table)
    if options.record:
        chart = ratio_chart(multiples, "time with all gradients, over the time of the value alone")
        description = DESCRIPTION.format(size=options.size)
        record(options.record, "Speed of gradients", description, table, chart=chart)


if __name__ == "__main__":
    main()
