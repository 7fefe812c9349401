"""The orthogonal polynomials."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import comb, factorial

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs.bounds import Allowance
from specs.builders import binary
from specs.spec import (
    Degrees,
    Spec,
    Uniform,
)

Family = Callable[[int, mpf], mpf]
HUGE = mpf(10) ** 400


def explicit(coefficient: Callable[[int, int], mpf]) -> Family:
    """The sum of (-1)^k coefficient(n, k) x^(n - 2k), with digits enough for its cancellation."""

    def family(n: int, x: mpf) -> mpf:
        with mp.extraprec(3 * abs(n)):
            return mp.fsum(
                (-1) ** k * coefficient(n, k) * x ** (n - 2 * k) for k in range(n // 2 + 1)
            )

    return family


chebyshev_u = explicit(lambda n, k: comb(n - k, k) * 2 ** (n - 2 * k))
hermite_he = explicit(lambda n, k: factorial(n) // (factorial(k) * factorial(n - 2 * k) * 2**k))
legendre = explicit(lambda n, k: mpf(comb(n, k) * comb(2 * n - 2 * k, n)) / 2**n)


def chebyshev_v(n: int, x: mpf) -> mpf:
    return chebyshev_u(n, x) - chebyshev_u(n - 1, x)


def laguerre(n: int, x: mpf) -> mpf:
    with mp.extraprec(3 * abs(n)):
        return mp.fsum(comb(n, k) * (-x) ** k / factorial(k) for k in range(n + 1))


def shifted(family: Family) -> Family:
    return lambda n, x: family(n, 2 * x - 1)


CHEBYSHEV: dict[str, Family] = {
    "chebyshev_polynomial_t": lambda n, x: chebyshev_u(n, x) - x * chebyshev_u(n - 1, x),
    "chebyshev_polynomial_u": chebyshev_u,
    "chebyshev_polynomial_v": chebyshev_v,
    "chebyshev_polynomial_w": lambda n, x: (-1) ** n * chebyshev_v(n, -x),
}
FAMILIES: dict[str, tuple[Family, Uniform]] = {
    **{name: (family, Uniform(-1, 1)) for name, family in CHEBYSHEV.items()},
    **{f"shifted_{name}": (shifted(family), Uniform(0, 1)) for name, family in CHEBYSHEV.items()},
    "hermite_polynomial_h": (
        lambda n, x: hermite_he(n, x * mp.sqrt(2)) * mp.sqrt(2) ** n,
        Uniform(-3, 3),
    ),
    "hermite_polynomial_he": (hermite_he, Uniform(-3, 3)),
    "laguerre_polynomial_l": (laguerre, Uniform(0, 10)),
    "legendre_polynomial_p": (legendre, Uniform(-1, 1)),
}


def group(name: str) -> str:
    return name.removeprefix("shifted_").partition("_")[0]


def bounded(x: mpf) -> mpf:
    """An infinite x counts as a huge one."""
    return max(-HUGE, min(x, HUGE))


def slope(family: Family, x: mpf, degree: int) -> mpf:
    with mp.extraprec(1400):  # the slope at a subnormal x may be as small as x
        x = bounded(x)
        step = mp.ldexp(max(abs(x), 1), -200)
        return (family(degree, x + step) - family(degree, x - step)) / (2 * step)


def previous_term(name: str, x: Tensor, degree: float) -> Tensor:
    """The recurrence's terms are of this size, and cancel at a root."""
    return getattr(torch.special, name)(x, max(degree - 1, 0))


def specs(name: str, family: Family, usual: Uniform) -> list[Spec]:
    """The accuracy tests vary the last tensor, so the exact values go with a fixed degree."""
    of_tensors, backward, number_first, fixed_degree = binary(
        Spec(name, (usual, Degrees(0, 12)), allowance=Allowance.ENVELOPE)
    )
    fixed_degree = replace(
        of_tensors,
        arguments=(usual, 7),
        exact=lambda x, degree: family(degree, bounded(x)),
        slope=partial(slope, family),
        cancelling=partial(previous_term, name),
        slope_cancelling=partial(previous_term, name),
        variant=fixed_degree.variant,
    )
    return [of_tensors, backward, number_first, fixed_degree]


SPECS = [spec for name, (family, usual) in FAMILIES.items() for spec in specs(name, family, usual)]
