"""Run one-argument operators on all 2^32 float32 inputs, and print the worst of each.

The error shown is exact at its input, and within 0.001 ULP of the largest of all. There are three
sieves: an interpolation of the quick reference, that reference itself, and mpmath.
"""

import argparse
from dataclasses import dataclass

import torch
from tabulate import tabulate
from torch import Tensor
from tqdm import tqdm

from benchmarks.recording import add_record_option, record
from specs.accuracy import allowances, exact_errors, quick_reference, screened_errors, spacing
from specs.families import SPEC_BY_NAME
from specs.spec import Spec

BLOCK = 1 << 23  # a binade, whose numbers are evenly spaced
CHUNK = 1 << 15  # keeps the float64 temporaries in cache
ROW = 1 << 10  # the inputs that share a cubic
OFFSETS = torch.arange(CHUNK, dtype=torch.int32)
# Where in a row the reference is taken. The cubic passes through the first four, and the others
# tell its error. They are uneven, so that they cannot keep step with a period.
KNOTS = torch.tensor([0, 257, 769, ROW - 1, 101, 509, 929], dtype=torch.int32)
POWERS = torch.linspace(-1, 1, ROW, dtype=torch.float64) ** torch.arange(4)[:, None]
CUBICS = torch.linalg.solve(POWERS[:, KNOTS[:4]], POWERS)  # Lagrange's basis
OVERFLOW = 2.0**128
RESOLUTION = 0.001
UNREMARKABLE = 0.5  # the error of a correctly rounded result
FIRST_STRIDE = 4099
MAX_JUDGED = 3000
DESCRIPTION = """\
Each function of one argument on all 2^32 float32 inputs, with the parameters of its spec. ATen or
SciPy in float64 picks the suspects, and mpmath judges them. The bound's allowances apply."""


def floats(first: int, last: int, stride: int = 1) -> Tensor:
    """The numbers that have these bits."""
    return torch.arange(first, last, stride, dtype=torch.int32).view(torch.float32)


def as_numbers(values: Tensor) -> Tensor:
    """Puts numbers in place of the infinities and NaN, so that equal ones are at distance zero."""
    return values.clamp_(-OVERFLOW, OVERFLOW).nan_to_num_(2 * OVERFLOW)


@dataclass
class Search:
    """The largest error so far in ULP, by mpmath, and its input."""

    spec: Spec
    device: str
    error: float = 0.0
    at: float = 0.0
    judged: int = 0

    @property
    def floor(self) -> float:
        """An estimate up to this is of no interest. One beyond the bound always is."""
        floor = max(self.error, UNREMARKABLE) + RESOLUTION
        bound = self.spec.bound.in_ulp(torch.float32)
        return min(floor, bound) if self.error <= bound else floor

    def ours(self, x: Tensor) -> Tensor:
        result: Tensor = self.spec.call(self.spec.ours, x.to(self.device))
        return result.cpu()

    def examine(self, x: Tensor) -> None:
        """Screens each input. mpmath then judges the suspects, worst first."""
        result = self.ours(x)
        estimates = screened_errors(self.spec, x, result, quick_reference(self.spec, x), self.floor)
        while estimates.max() > self.floor:
            i = int(estimates.argmax())
            error = exact_errors(self.spec, [x[i : i + 1]], result[i : i + 1]).item()
            estimates[i] = 0
            if error > self.error:
                self.error, self.at = error, x[i].item()
            elif (judged := self.judged + 1) <= MAX_JUDGED:
                self.judged = judged
            else:
                name = self.spec.name
                raise SystemExit(f"{name}: the quick reference is too inexact near {x[i]:.9g}")

    def examine_strided(self, stride: int) -> None:
        for first in range(-(2**31), 2**31, CHUNK * stride):
            self.examine(floats(first, min(first + CHUNK * stride, 2**31), stride))

    def examine_block(self, first: int) -> None:
        starts = floats(first, first + BLOCK, ROW).view(torch.int32)[:, None]
        suspects = starts[~(self.row_errors(starts) <= self.floor)]
        for rows in suspects.split(CHUNK // ROW) if len(suspects) else ():
            self.examine((rows + OFFSETS[:ROW]).view(torch.float32).flatten())

    def row_errors(self, starts: Tensor) -> Tensor:
        """For each row, an error that none of its results exceeds, or NaN."""
        knots = (starts + KNOTS).view(torch.float32)
        wanted = quick_reference(self.spec, knots.flatten()).view(knots.shape)
        all_finite = bool(wanted.float().isfinite().all())
        wanted = as_numbers(wanted)
        through = wanted[:, :4].contiguous()
        doubts = 2 * (through @ CUBICS[:, KNOTS] - wanted).abs().amax(1)

        least, divisors = (t.amin(1) for t in allowances(self.spec, [knots], torch.float32))
        smallest = torch.maximum(wanted.amin(1), -wanted.amax(1))  # negative across a root
        units = spacing(smallest.maximum(least), torch.float32) * divisors

        distances = torch.zeros_like(doubts)
        if (doubts / units <= self.floor).any():
            first, rows = int(starts[0]), CHUNK // ROW
            chunks = zip(through.split(rows), distances.split(rows), strict=True)
            for i, (values, out) in enumerate(chunks):
                x = (OFFSETS + (first + i * CHUNK)).view(torch.float32)
                result = self.ours(x).double().view(rows, ROW)
                result = result if all_finite else as_numbers(result)
                torch.amax(result.addmm_(values, CUBICS, alpha=-1).abs_(), 1, out=out)
        return (distances + doubts) / units


def sweep(spec: Spec, stride: int, device: str) -> tuple[float, float]:
    """The largest error in ULP, by mpmath, and its input."""
    search = Search(spec, device)
    # A coarse pass comes near the worst, so that the full one has few suspects.
    search.examine_strided(FIRST_STRIDE if stride == 1 else stride)
    if stride == 1:
        for first in tqdm(range(-(2**31), 2**31, BLOCK), spec.name, leave=False, disable=None):
            search.examine_block(first)
    return search.error, search.at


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
