"""Weighted minimax polynomials, by Remez's exchange algorithm on a fixed grid."""

from collections.abc import Callable, Sequence
from itertools import groupby

import mpmath as mp
from mpmath import mpf

GRID_POINTS = 600
MAX_EXCHANGES = 30


class Target:
    """A function and the weight of its error, sampled inside an interval."""

    def __init__(
        self,
        function: Callable[[mpf], mpf],
        weight: Callable[[mpf, mpf], mpf],
        low: mpf,
        high: mpf,
        count: int = GRID_POINTS,
    ) -> None:
        self.low, self.high = low, high
        # Chebyshev nodes crowd where the error's extrema do, and avoid a 0/0 at either end.
        cosines = [mp.cospi(mpf(2 * i + 1) / (2 * count)) for i in range(count)]
        self.points = [(low + high) / 2 - (high - low) / 2 * c for c in cosines]
        self.values = [function(x) for x in self.points]
        self.weights = [abs(w) for w in map(weight, self.points, self.values)]

    def errors(self, coefficients: Sequence[mpf]) -> list[mpf]:
        """The weighted error at each grid point; the constant term comes first."""
        descending = list(reversed(coefficients))
        samples = zip(self.points, self.values, self.weights, strict=True)
        return [(mp.polyval(descending, x) - value) * weight for x, value, weight in samples]

    def worst_error(self, coefficients: Sequence[mpf]) -> mpf:
        return max(map(abs, self.errors(coefficients)))

    def minimax(self, degree: int) -> tuple[list[mpf], mpf]:
        """The best polynomial of this degree, and its largest weighted error."""
        count = degree + 2
        reference = [(2 * i + 1) * len(self.points) // (2 * count) for i in range(count)]
        for _ in range(MAX_EXCHANGES):
            *coefficients, level = self._equioscillate(reference)
            errors = self.errors(coefficients)
            worst = max(map(abs, errors))
            if worst < 1.01 * abs(level):
                return coefficients, worst
            reference = _alternating_extrema(errors, count)
        raise ArithmeticError(f"the exchange did not converge at degree {degree}")

    def _equioscillate(self, reference: Sequence[int]) -> list[mpf]:
        """Coefficients whose error alternates at one level on the reference, then that level."""
        rows = [
            [self.points[i] ** k for k in range(len(reference) - 1)] + [(-1) ** n / self.weights[i]]
            for n, i in enumerate(reference)
        ]
        return list(mp.lu_solve(rows, [self.values[i] for i in reference]))


def _alternating_extrema(errors: Sequence[mpf], count: int) -> list[int]:
    def size(i: int) -> mpf:
        return abs(errors[i])

    runs = groupby(range(len(errors)), key=lambda i: errors[i] > 0)
    extrema = [max(run, key=size) for _, run in runs]
    while len(extrema) > count:
        extrema.pop(0 if size(extrema[0]) < size(extrema[-1]) else -1)
    return extrema
