"""Print each operator's worst error beside ATen's, against mpmath, and plot a few."""

import argparse
from pathlib import Path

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


def errors(spec: Spec, tensors: list[Tensor]) -> tuple[Tensor, Tensor]:
    """Ours and ATen's."""
    ours, aten = (
        exact_errors(spec, tensors, spec.call(f, *tensors)) for f in (spec.ours, spec.aten)
    )
    return ours, aten


def row(spec: Spec, count: int) -> list[str]:
    cells = [f"`{spec.name.removesuffix('.number_second')}`"]
    for dtype in DTYPES:
        tensors = hard_inputs(spec, dtype, count)
        ours, aten = errors(spec, tensors)
        at = ", ".join(f"{t[ours.argmax()]:.9g}" for t in tensors)
        usual, anywhere = aten[:count].max(), aten.max()
        cells += [f"{ours.max():.3g}", at, f"{usual:.2g}", f"{anywhere:.2g}"]
    return cells


def plot(path: Path) -> None:
    figure = Figure(figsize=(9, 5), dpi=90, layout="constrained")
    for axes, (name, (low, high)) in zip(figure.subplots(2, 2).flat, PLOTTED.items(), strict=True):
        x = torch.linspace(low, high, 1500)
        ours, aten = errors(SPEC_BY_NAME[name], [x])
        for label, error in (("ATen", aten), ("torch_ext", ours)):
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
        headers += [name, "at", "ATen, usual", "ATen, anywhere"]
    print(tabulate(rows, headers, tablefmt="github", disable_numparse=True))
    if options.plot:
        plot(options.plot)


if __name__ == "__main__":
    main()
