"""The clamps."""

from typing import Any

from mpmath import mpf
from torch import Tensor

from specs.bounds import EXACT
from specs.spec import AROUND_ZERO, FLOATING, GRAD, INTEGER, Spec

REAL = FLOATING + INTEGER


def clamp(x: mpf, low: mpf, high: mpf) -> mpf:
    return min(max(x, low), high)


def clamps(name: str, bounds: tuple[float, ...], exact: Any) -> list[Spec]:
    return [
        Spec(name, (AROUND_ZERO, *bounds), exact, bound=EXACT, dtypes=REAL, edges=bounds),
        Spec(
            name,
            (AROUND_ZERO,) * (1 + len(bounds)),
            exact,
            bound=EXACT,
            dtypes=REAL,
            variant="Tensor",
        ),
    ]


def masked(grad: Tensor, x: Tensor, low: Any, high: Any, *_: int) -> Tensor:
    return grad.where((x >= low) & (x <= high), 0)


SPECS = [
    *clamps("clamp", (1, 3), clamp),
    *clamps("clamp_min", (1,), max),
    *clamps("clamp_max", (3,), min),
    Spec("clamp_backward", (GRAD, AROUND_ZERO, 1, 3), composite=masked),
    Spec("clamp_backward", (GRAD, *[AROUND_ZERO] * 3, 0), composite=masked, variant="Tensor"),
    Spec("hardtanh", (AROUND_ZERO, 1, 3), clamp, bound=EXACT, dtypes=REAL),
    Spec("hardtanh_backward", (GRAD, AROUND_ZERO, -1, 2)),
]
