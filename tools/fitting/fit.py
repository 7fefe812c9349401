"""One polynomial approximation: what it stands for, and the C++ that evaluates it."""

from collections.abc import Callable
from dataclasses import dataclass

import mpmath as mp
from mpmath import mpf

from .remez import Target

DIGITS = {"float": 24, "double": 53}
MAX_DEGREE = 48


def absolute(_: mpf) -> mpf:
    """The weight of a correction that is added to 1."""
    return mpf(1)


@dataclass(frozen=True)
class Fit:
    name: str
    formula: str
    """The function in words, with `x` as its argument. It becomes the comment."""
    function: Callable[[mpf], mpf]
    interval: tuple[float, float]
    weight: Callable[[mpf], mpf] | None = None
    """Turns the polynomial's error into the final result's relative error. By default, its own."""
    tolerance: float = 0.25
    """The largest weighted error, in units of the rounding error u = 2^-digits."""
    center: float = 0.0
    """The polynomial is in x - center, which keeps a long one well conditioned."""
    single_interval: tuple[float, float] | None = None
    """A shorter interval, where float needs less."""
    only_in: str | None = None
    """The type it is evaluated in, if there is just one: "float" or "double"."""
    result: str | None = None
    """The type whose u counts, if narrower than that."""

    def source(self) -> str:
        """A function template that picks its coefficients by precision."""
        double = self._target(*self.interval)
        single = self._target(*self.single_interval) if self.single_interval else double
        span = "[{:.6g}, {:.6g}]".format(*self.interval)
        if self.single_interval:
            span += " (float: [{:.6g}, {:.6g}])".format(*self.single_interval)
        body = self._body(double, self.only_in or "double")
        if not self.only_in:
            for_float = self._body(single, "float")
            body = f"if constexpr (is_single<V>) {{\n{for_float}\n}} else {{\n{body}\n}}"
        return f"""
// {self.formula}, on {span}.
template <typename V>
EXT_INLINE V {self.name}(V x) {{
  {body}
}}
"""

    def _target(self, low: float, high: float) -> Target:
        function, weight = self.function, self.weight
        return Target(
            lambda x: function(x + self.center),
            lambda x, value: 1 / value if weight is None else weight(x + self.center),
            mpf(low) - self.center,
            mpf(high) - self.center,
        )

    def _body(self, target: Target, precision: str) -> str:
        digits = DIGITS[precision]
        unit = mpf(2) ** -DIGITS[self.result or precision]
        coefficients = self._shortest(target, self.tolerance * unit)
        with mp.workprec(digits):
            rounded = [+c for c in coefficients]
        literal = "{:.8e}f" if precision == "float" else "{:.16e}"
        error = target.worst_error(rounded) / unit
        # Where the constant term's own rounding is much of the error, it is added in two parts.
        head = ""
        if (better := target.worst_error([coefficients[0], *rounded[1:]]) / unit) < error - 0.3:
            head = f"V({literal.format(float(rounded[0]))}) + "
            error, rounded[0] = better, coefficients[0] - rounded[0]
        literals = ", ".join(literal.format(float(c)) for c in rounded)
        argument = f"x - V({self.center!r})" if self.center else "x"
        return (
            f"// Degree {len(rounded) - 1}, error {float(error):.2f} u.\n"
            f"return {head}polynomial({argument}, {literals});"
        )

    def _shortest(self, target: Target, tolerance: mpf) -> list[mpf]:
        degree = 2
        while degree <= MAX_DEGREE:
            coefficients, error = target.minimax(degree)
            if error <= tolerance:
                return coefficients
            degree += max(1, int(mp.log10(error / tolerance) / 4))  # no term gains four digits
        raise ArithmeticError(f"{self.name} needs a degree above {MAX_DEGREE}")
