"""Print each operator's worst error beside ATen's, against mpmath, and plot a few."""

import argparse
from pathlib import Path
from typing import Any

import scipy
import torch
from matplotlib.figure import Figure
from tabulate import tabulate
from torch import Tensor
from tqdm import tqdm

from benchmarks.recording import add_record_option, record
from specs.accuracy import exact_errors
from specs.families import SPEC_BY_NAME, SPECS
from specs.inputs import hard_inputs
from specs.partials import differenceable, partial_errors
from specs.spec import Spec

DTYPES = (torch.float32, torch.float64)
PLOTTED = {"gelu": (-8, 4), "ndtr": (-8, 4), "digamma": (0.5, 3), "i0": (0, 92)}
BESIDE_ATEN = """\
The worst error in ULP against mpmath, with the bound's allowances. Ours is over {count} inputs of
each of three kinds (usual ones, sizes from 2^-12 to 2^10, and random bit patterns), and the edges
between methods. ATen's is over the first two kinds alone; `inf` means a finite value outside the
domain. Polynomials are of degree 7."""
BESIDE_SCIPY = """\
The worst error in ULP against mpmath, in float64, beside SciPy {version}. Parameters run from 1e-3
to 1e6, and include whole and half-whole ones, both tails, and the edges between methods. SciPy's
error is over its finite, nonzero results; "lost" is the share of inputs where it gives 0, infinity
or NaN in place of a number. Where SciPy lacks a function, its column is the usual formula in SciPy
and NumPy. The last two columns are our worst relative errors."""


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


def row_beyond(spec: Spec, count: int) -> list[str]:
    """In float64. SciPy's error is taken where it returns a finite, nonzero number."""
    tensors = (
        spec.sample_domain(5 * count)
        if spec.sample_domain
        else hard_inputs(spec, torch.float64, count)
    )
    theirs = spec.call(spec.builtin, *tensors)
    ours, their_errors = errors(spec, spec.ours, tensors), exact_errors(spec, tensors, theirs)
    answered = theirs.isfinite() & (theirs != 0)
    at = ", ".join(f"{t[ours.argmax()]:.6g}" for t in tensors)
    lost = f"{(~answered & (their_errors > 1e3)).double().mean():.0%}"
    cells = [f"`{spec.name}`", f"{ours.max():.3g}", at, f"{their_errors[answered].max():.2g}", lost]
    if not spec.sample_domain:
        return cells
    by_orders = partial_errors(spec, differenceable(spec, [t[:count] for t in tensors]))
    worst = (max(e.max() for o, e in by_orders.items() if sum(o) == n) for n in (1, 2))
    return cells + [f"{error:.0e}" for error in worst]


def beside_scipy(count: int) -> str:
    specs = [s for s in SPECS if s.slope and s.composite and s.is_public]
    rows = [row_beyond(spec, count) for spec in tqdm(specs, leave=False, disable=None)]
    headers = ["operator", "ULP", "at", "SciPy", "SciPy lost", "gradient", "Hessian"]
    return str(tabulate(rows, headers, tablefmt="github", disable_numparse=True))


def beside_aten(count: int) -> str:
    specs = [s for s in SPECS if s.slope and s.variant in ("", "tanh", "second", "number_second")]
    specs = [s for s in specs if s.aten]
    rows = [row(spec, count) for spec in tqdm(specs, leave=False, disable=None)]
    headers = ["operator", "float32", "at", "ATen", "float64", "at", "ATen"]
    return str(tabulate(rows, headers, tablefmt="github", disable_numparse=True))


def chart() -> Figure:
    figure = Figure(figsize=(9, 5), dpi=90, layout="constrained")
    for axes, (name, (low, high)) in zip(figure.subplots(2, 2).flat, PLOTTED.items(), strict=True):
        x = torch.linspace(low, high, 1500)
        spec = SPEC_BY_NAME[name]
        for label, function in (("ATen", spec.aten), ("torch_ext", spec.ours)):
            error = errors(spec, function, [x])
            axes.semilogy(x, error.clamp(0.1, 1e7), ".", markersize=2, label=label)
        axes.set(title=f"{name}, float32", ylabel="error in ULP")
    figure.axes[0].legend(markerscale=5)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.accuracy_report", description=__doc__)
    parser.add_argument("--count", type=int, default=400, help="inputs of each of three kinds")
    parser.add_argument("--plot", type=Path, help="an image file")
    parser.add_argument("--beyond", action="store_true", help="what ATen lacks, beside SciPy")
    add_record_option(parser)
    options = parser.parse_args()
    torch.manual_seed(0)

    table = beside_scipy(options.count) if options.beyond else beside_aten(options.count)
    print(table)
    if options.plot:
        chart().savefig(options.plot)
    if options.record and options.beyond:
        description = BESIDE_SCIPY.format(version=scipy.__version__)
        record(options.record, "Errors beside SciPy", description, table)
    elif options.record:
        description = BESIDE_ATEN.format(count=options.count)
        record(options.record, "Errors beside ATen", description, table, chart=chart())


if __name__ == "__main__":
    main()
