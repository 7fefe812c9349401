"""Run one-argument operators on all 2^32 float32 inputs, and print the worst of each.

The error shown is exact at its input, and within 0.04 ULP of the largest of all.
"""

import argparse

import torch
from tabulate import tabulate
from torch import Tensor
from tqdm import tqdm

from benchmarks.recording import add_record_option, record
from specs.accuracy import exact_errors, quick_reference, screened_errors
from specs.families import SPEC_BY_NAME
from specs.spec import Spec

CHUNK = 1 << 16  # keeps the float64 temporaries in cache
# An error this small, by the fast estimate, cannot be the worst.
UNREMARKABLE = 0.5
KNOT_SPACING = 37  # odd, so that it cannot keep step with the poles or roots at the integers
INTERPOLATION_ERROR = 0.02
WEIGHTS = torch.arange(KNOT_SPACING, dtype=torch.float64) / KNOT_SPACING
MAX_JUDGED = 3000
DESCRIPTION = """\
Each function of one argument on all 2^32 float32 inputs, with the parameters of its spec. ATen or
SciPy in float64 picks the suspects, and mpmath judges them. The bound's allowances apply."""


def reference(spec: Spec, x: Tensor, stride: int) -> Tensor:
    """The quick reference, interpolated where a coarse sample of it is straight to 0.02 ULP."""
    if stride == 1:  # a chunk then lies within one binade, and is evenly spaced
        knots = x[::KNOT_SPACING].double()
        coarse = quick_reference(spec, torch.cat([knots, 2 * knots[-1:] - knots[-2:-1]]))
        if coarse.isnan().all() or (coarse == coarse[0]).all():
            return coarse[:1].expand(len(x))
        if (coarse.diff(n=2).abs() <= 8e-9 * coarse[1:-1].abs()).all() and coarse.isfinite().all():
            return torch.addcmul(coarse[:-1, None], coarse.diff()[:, None], WEIGHTS).flatten()[
                : len(x)
            ]
    return quick_reference(spec, x)


def sweep(spec: Spec, stride: int, device: str) -> tuple[float, float]:
    """The largest error in ULP, by mpmath, and its input."""
    worst = (0.0, 0.0)
    judged = 0
    for first in tqdm(range(-(2**31), 2**31, CHUNK * stride), spec.name, leave=False, disable=None):
        last = min(first + CHUNK * stride, 2**31)
        x = torch.ops.ext.arange(first, last, stride, dtype=torch.int32).view(torch.float32)
        result = spec.call(spec.ours, x.to(device)).cpu()
        estimates = screened_errors(spec, x, result, reference(spec, x, stride), worst[0])
        # mpmath judges the suspects, worst first, until none is left that could be a new worst.
        while estimates.max() > max(worst[0] + INTERPOLATION_ERROR, UNREMARKABLE):
            i = int(estimates.argmax())
            if (judged := judged + 1) > MAX_JUDGED:
                raise SystemExit(f"{spec.name}: the quick reference is too inexact near {x[i]:.9g}")
            error = exact_errors(spec, [x[i : i + 1]], result[i : i + 1]).item()
            worst = max(worst, (error, x[i].item()))
            estimates[i] = 0
    return worst


def main() -> None:
    unary = [name for name, spec in SPEC_BY_NAME.items() if spec.tensor_count == 1 and spec.slope]
    parser = argparse.ArgumentParser(prog="python -m tools.sweep", description=__doc__)
    parser.add_argument("operators", nargs="*", help=f"by default all of: {', '.join(unary)}")
    parser.add_argument("--stride", type=int, default=1, help="take only every n-th input")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    add_record_option(parser)
    options = parser.parse_args()
    if unknown := set(options.operators) - set(unary):
        parser.error(f"not operators of one argument: {', '.join(sorted(unknown))}")
    if options.record and options.stride != 1:
        parser.error("the recorded page speaks of every input, so --record takes no --stride")

    rows = []
    for name in options.operators or unary:
        spec = SPEC_BY_NAME[name]
        error, x = sweep(spec, options.stride, options.device)
        rows.append((f"`{name}`", error, spec.bound.in_ulp(torch.float32), x))
    headers = ("operator", "worst ULP", "bound", "at")
    table = tabulate(rows, headers, tablefmt="github", floatfmt=("", ".3f", "g", ".9g"))
    print(table)
    if options.record:
        record(options.record, "Errors of every float32", DESCRIPTION, table, device=options.device)
    if any(error > bound for _, error, bound, _ in rows):
        raise SystemExit("an error bound does not hold")


if __name__ == "__main__":
    main()
