"""Print each operator's worst error beside ATen's, against mpmath, and plot a few."""

import argparse
from pathlib import Path
from typing import Any

import torch
from matplotlib.figure import Figure
from tabulate import tabulate
from torch import Tensor
from tqdm import tqdm

from torch_ext._testing.accuracy import exact_errors
from torch_ext._testing.inputs import hard_inputs
from torch_ext._testing.spec import Spec
from torch_ext._testing.specs import SPEC_BY_NAME, SPECS

DTYPES = (torch.float32, torch.float64)
PLOTTED = {"gelu": (-8, 4), "ndtr": (-8, 4), "digamma": (0.5, 3), "i0": (0, 92)}


def errors(spec: Spec, function: Any, tensors: list[Tensor]) -> Tensor:
    return exact_errors(spec, tensors, spec.call(function, *tensors))


def row(spec: Spec, count: int) -> list[str]:
    cells = [f"`{spec.name.removesuffix('.number_second')}`"]
    for dtype in DTYPES:
        tensors = hard_inputs(spec, dtype, count)
        ours = errors(spec, spec.ours, tensors)
        # Some of ATen's loops do not end on huge inputs.
        aten = errors(spec, spec.aten, [t[: 2 * count] for t in tensors])
        at = ", ".join(f"{t[ours.argmax()]:.9g}" for t in tensors)
        cells += [f"{ours.max():.3g}", at, f"{aten.max():.2g}"]
    return cells


def plot(path: Path) -> None:
    figure = Figure(figsize=(9, 5), dpi=90, layout="constrained")
    for axes, (name, (low, high)) in zip(figure.subplots(2, 2).flat, PLOTTED.items(), strict=True):
        x = torch.linspace(low, high, 1500)
        spec = SPEC_BY_NAME[name]
        for label, function in (("ATen", spec.aten), ("torch_ext", spec.ours)):
            error = errors(spec, function, [x])
            axes.semilogy(x, error.clamp(0.1, 1e7), ".", markersize=2, label=label)
        axes.set(title=f"{name}, float32", ylabel="error in ULP")
    figure.axes[0].legend(markerscale=5)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.accuracy_report", description=__doc__)
    parser.add_argument("--count", type=int, default=400, help="inputs of each of three kinds")
    parser.add_argument("--plot", type=Path, help="an image file")
    options = parser.parse_args()
    torch.manual_seed(0)

    specs = [s for s in SPECS if s.slope and s.variant in ("", "tanh", "second", "number_second")]
    rows = [row(spec, options.count) for spec in tqdm(specs, leave=False, disable=None)]
    headers = ["operator"]
    for name in ("float32", "float64"):
        headers += [name, "at", "ATen"]
    print(tabulate(rows, headers, tablefmt="github", disable_numparse=True))
    if options.plot:
        plot(options.plot)


if __name__ == "__main__":
    main()
