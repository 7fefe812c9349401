"""One polynomial approximation: what it stands for, and the C++ that evaluates it."""

from collections.abc import Callable
from dataclasses import dataclass

import mpmath as mp
from mpmath import mpf

from .remez import Target

DIGITS = {"float": 24, "double": 53}
MAX_DEGREE = 40


@dataclass(frozen=True)
class Fit:
    name: str
    formula: str
    """The function in words, with `x` as its argument. It becomes the comment."""
    function: Callable[[mpf], mpf]
    interval: tuple[float, float]
    weight: Callable[[mpf], mpf]
    """Turns an error of the polynomial into the relative error of the final result."""
    tolerance: float = 0.25
    """The largest weighted error, in units of the rounding error u = 2^-digits."""
    center: float = 0.0
    """The polynomial is in x - center, which keeps a long one well conditioned."""

    def source(self) -> str:
        """A function template that picks its coefficients by precision."""
        low, high = self.interval
        target = Target(
            lambda x: self.function(x + self.center),
            lambda x: self.weight(x + self.center),
            mpf(low) - self.center,
            mpf(high) - self.center,
        )
        return f"""
// {self.formula}, on [{low:.6g}, {high:.6g}].
template <typename V>
EXT_INLINE V {self.name}(V x) {{
  if constexpr (is_single<V>) {{
    {self._body(target, "float")}
  }} else {{
    {self._body(target, "double")}
  }}
}}
"""

    def _body(self, target: Target, precision: str) -> str:
        digits = DIGITS[precision]
        unit = mpf(2) ** -digits
        coefficients = self._shortest(target, self.tolerance * unit)
        with mp.workprec(digits):
            rounded = [+c for c in coefficients]
        error = max(map(abs, target.errors(rounded))) / unit
        literal = "{:.8e}f" if precision == "float" else "{:.16e}"
        literals = ", ".join(literal.format(float(c)) for c in rounded)
        argument = f"x - V({self.center!r})" if self.center else "x"
        return (
            f"// Degree {len(rounded) - 1}, error {float(error):.2f} u.\n"
            f"return polynomial({argument}, {literals});"
        )

    def _shortest(self, target: Target, tolerance: mpf) -> list[mpf]:
        for degree in range(1, MAX_DEGREE + 1):
            coefficients, error = target.minimax(degree)
            if error <= tolerance:
                return coefficients
        raise ArithmeticError(f"{self.name} needs a degree above {MAX_DEGREE}")
