"""A polynomial for each row of a table: see numeric/piecewise.h."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import mpmath as mp
from mpmath import mpf

from .fit import DIGITS, MAX_DEGREE
from .remez import Target
from .table import ROWS, coarse, declaration, function_template, literal, rounded

GRID_POINTS = 120
CANDIDATE_CENTERS = 400
SLACK = 2**-16  # keeps the rounded key of either end inside the table


@dataclass(frozen=True)
class Intervals:
    """Equal parts of the binades of a key, which is linear in x and rises from 2 at `start`.

    So the intervals double in length from each binade to the next, on the way to `end`.
    """

    start: float
    end: float
    binades: int

    def key(self) -> tuple[mpf, mpf]:
        """Its slope and its intercept."""
        top = mpf(2) ** (1 + self.binades)
        bottom = 2 + (top * SLACK if self.start else 0)
        slope = (top * (1 - SLACK) - bottom) / (self.end - self.start)
        return slope, bottom - slope * self.start

    def ends(self, rows: int) -> list[tuple[mpf, mpf]]:
        slope, intercept = self.key()
        parts = rows // self.binades
        keys = [2 ** (1 + i // parts) * (1 + mpf(i % parts) / parts) for i in range(1, rows)]
        inner = [(key - intercept) / slope for key in keys]
        return [(min(pair), max(pair)) for pair in pairwise([mpf(self.start), *inner, self.end])]

    def index(self, precision: str) -> str:
        slope, intercept = (f"V({literal(c, precision)})" for c in self.key())
        bits = (ROWS[precision] // self.binades).bit_length() - 1
        return f"leading_bits<{bits}>(fma(x, {slope}, {intercept}))"


@dataclass(frozen=True)
class Piecewise:
    name: str
    formula: str
    """The function in words, with `x` as its argument. It becomes the comment."""
    function: Callable[[mpf], mpf]
    single: Intervals
    double: Intervals | None = None
    tolerance: float = 0.15
    """The largest error of the polynomials, in units of the rounding error u = 2^-digits."""
    from_origin: bool = False
    """Whether it is for Piece::value_from_origin."""
    is_exponent: bool = False
    """If so, its error is absolute, and at_center adds exactly to other such terms."""

    def source(self) -> str:
        single = self._body(self.single, "float")
        double = self._body(self.double, "double") if self.double else None
        return function_template(self.formula, f"Piece<V> {self.name}(V x)", single, double)

    def _body(self, intervals: Intervals, precision: str) -> str:
        unit = mpf(2) ** -DIGITS[precision]
        targets = [self._target(*ends) for ends in intervals.ends(ROWS[precision])]
        degree = 3
        for target in targets:
            while self._minimax(target, degree)[1] > self.tolerance * unit:
                if (degree := degree + 1) > MAX_DEGREE:
                    raise ArithmeticError(f"{self.name} needs a degree above {MAX_DEGREE}")
        rows, errors = zip(*(self._row(t, degree, precision) for t in targets), strict=True)
        low, high = sorted((intervals.start, intervals.end))
        return (
            f"// On [{low:.6g}, {high:.6g}]. "
            f"Degree {degree}, error {float(max(errors) / unit):.2f} u.\n"
            f"{declaration(rows, precision)}\n"
            f"return piece(kTable, {intervals.index(precision)}, x);"
        )

    def _target(self, low: mpf, high: mpf) -> Target:
        f = self.function
        if self.from_origin and low == 0:
            return Target(lambda x: f(x) / x - 1, lambda _, y: 1 / (1 + y), low, high, GRID_POINTS)
        return Target(f, lambda _, y: 1 if self.is_exponent else 1 / y, low, high, GRID_POINTS)

    def _is_first(self, target: Target) -> bool:
        return self.from_origin and target.low == 0

    def _minimax(self, target: Target, degree: int) -> tuple[list[mpf], mpf]:
        return target.minimax(degree - self._is_first(target))

    def _row(self, target: Target, degree: int, precision: str) -> tuple[list[mpf], mpf]:
        """The center and the rounded coefficients, and their error."""
        exact, _ = self._minimax(target, degree)
        center = mpf(0) if self._is_first(target) else self._center(target, exact, precision)
        coefficients = [rounded(c, precision) for c in shifted(exact, center)]
        coefficients[0] = self._stored(coefficients[0], precision)
        error = target.worst_error(shifted(coefficients, -center))
        return [center, *[mpf(0)] * self._is_first(target), *coefficients], error

    def _stored(self, at_center: mpf, precision: str) -> mpf:
        return (coarse if self.is_exponent else rounded)(at_center, precision)

    def _center(self, target: Target, coefficients: list[mpf], precision: str) -> mpf:
        """The candidate about which the roundings, of constants and of the secant, add least."""
        descending = coefficients[::-1]
        unit = mpf(2) ** -DIGITS[precision]
        ends = [(target.points[i], target.values[i], target.weights[i]) for i in (0, -1)]

        def candidate(i: int) -> tuple[mpf, mpf]:
            x = target.low + (target.high - target.low) * (0.25 + mpf(i) / (2 * CANDIDATE_CENTERS))
            value, slope = mp.polyval(descending, x, derivative=True)
            stored = self._stored(value, precision)
            x = rounded(x + (stored - value) / slope, precision)  # a step of Newton's
            value, slope = mp.polyval(descending, x, derivative=True)
            in_value, in_slope = abs(stored - value), abs(rounded(slope, precision) - slope)
            return max(
                (in_value + in_slope * abs(end - x) + unit * abs(at_end - value)) * weight
                for end, at_end, weight in ends
            ), x

        return min(map(candidate, range(CANDIDATE_CENTERS)))[1]


def shifted(coefficients: list[mpf], center: mpf) -> list[mpf]:
    """The same polynomial in x - center, by repeated synthetic division."""
    result = list(coefficients)
    for done in range(len(result)):
        for k in reversed(range(done, len(result) - 1)):
            result[k] += center * result[k + 1]
    return result
