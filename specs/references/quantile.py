"""What the beta and gamma distributions share: their arguments, and the search for a quantile."""

from collections.abc import Callable

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs import random_inputs
from specs.references.scipy import from_scipy
from specs.spec import Uniform

SHAPE = Uniform(0.1, 30)
UNIT = Uniform(0.001, 0.999)
SEAMS = (0.25, 1, 10, 50, 200, 2**16)


def two_shapes(count: int) -> list[Tensor]:
    return [random_inputs.parameter(count, SEAMS), random_inputs.parameter(count, SEAMS)]


def invert(
    tails: Callable[[mpf], tuple[mpf, mpf]], density: Callable[[mpf], mpf], p: mpf, q: mpf, s: mpf
) -> mpf:
    """Newton's method from s, in a variable that makes the logarithm of either tail concave."""
    if not p or not q:
        return mp.inf if p else -mp.inf
    for _ in range(2000):
        mass = tails(s)[p > q]
        step = mp.log(min(p, q) / mass) * mass / density(s) * (-1 if p > q else 1)
        s += mp.sign(step) * min(abs(step), 1 + abs(s) / 4)
        if step**2 < mp.eps / 2**20:
            return s
    raise ArithmeticError(f"no root for the mass {p}")


def guess(formula: Callable[..., float], *args: mpf) -> mpf:
    """A start for `invert`."""
    value = from_scipy(formula)(*(torch.tensor(float(a), dtype=torch.float64) for a in args))
    return mpf(value.nan_to_num(0, 700, -700).item())


def reciprocal(density: mpf) -> mpf:
    return 1 / density if density else mp.inf
