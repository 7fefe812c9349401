"""The documented error bounds. The manual prints them, and no test allows more."""

from dataclasses import dataclass
from enum import Enum

import torch


@dataclass(frozen=True)
class Ulp:
    """A distance from the exact value, in units of the spacing of the dtype there."""

    count: float

    def __str__(self) -> str:
        return f"{self.count:g} ULP" if self.count else "exact"

    def in_ulp(self, dtype: torch.dtype) -> float:
        return self.count


@dataclass(frozen=True)
class Relative:
    error: float

    def __str__(self) -> str:
        return f"{self.error:g} relative".replace("e-0", "e-")

    def in_ulp(self, dtype: torch.dtype) -> float:
        """The number of ULP that is within this error wherever the result lies in its binade."""
        return self.error / torch.finfo(dtype).eps


@dataclass(frozen=True)
class Bound:
    """The largest error in each precision. `narrow` is for float16 and bfloat16."""

    float32: Ulp | Relative
    float64: Ulp | Relative
    narrow: Ulp
    below_zero: "Bound | None" = None
    """A wider one, where the last argument is negative."""

    def in_ulp(self, dtype: torch.dtype) -> float:
        limits = {torch.float32: self.float32, torch.float64: self.float64}
        return limits.get(dtype, self.narrow).in_ulp(dtype)


def ulp(count: float) -> Bound:
    """The same in float32 and float64. 16-bit results are rounded once from a float32."""
    return Bound(Ulp(count), Ulp(count), Ulp(min(count, 0.501)))


EXACT = ulp(0)
ELEMENTARY = ulp(1)
"""What C's library has too: exponentials, logarithms, powers, trigonometry and their kin."""
NEARLY_ELEMENTARY = Bound(Ulp(1), Ulp(1.5), Ulp(0.501))
ONE_ARGUMENT = ulp(4)
SEVERAL_ARGUMENTS = Bound(Ulp(16), Relative(2e-13), Ulp(0.51))
FIRST_DERIVATIVE = Bound(Ulp(16), Ulp(16), Ulp(1))
"""Of a function of one argument."""
OTHER_DERIVATIVES = Bound(Relative(1e-5), Relative(1e-10), Ulp(1))
"""Second derivatives, and the gradients of a function of several arguments."""


class Allowance(Enum):
    """Where a bound is not relative to the result. Each value is a sentence for the manual."""

    ENVELOPE = "Where the function oscillates, the error is measured against its envelope."
    REFLECTION = (
        "Below zero, the error is measured against the terms of the reflection formula, which may"
        " cancel."
    )
    ZERO_CROSSING = "Beside a zero crossing, the error is measured against the terms that cancel."
    EXPONENT = (
        "The argument is scaled to t and then exponentiated, so the bound is multiplied by"
        " max(1, |t|)."
    )
