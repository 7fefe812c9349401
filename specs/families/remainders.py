"""The remainders of truncated and of floored division."""

from collections.abc import Callable
from dataclasses import replace

import mpmath as mp
from mpmath import mpf

from specs.bounds import EXACT, Bound, ulp
from specs.spec import FLOATING, GRAD, INTEGER, DropInGradient, Spec, Uniform

DIVIDEND = Uniform(-100, 100)
DIVISOR = Uniform(1, 10)


def fmod(x: mpf, y: mpf) -> mpf:
    if mp.isinf(x) or float(y) == 0:
        return mp.nan
    return x if mp.isinf(y) else mp.sign(x) * mp.fmod(abs(x), abs(y))


def remainder(x: mpf, y: mpf) -> mpf:
    r = fmod(x, y)
    return r + y if r * y < 0 else r


def fmod_slope(x: mpf, y: mpf) -> mpf:
    return -mp.sign(x / y) * mp.floor(abs(x / y))


def remainder_slope(x: mpf, y: mpf) -> mpf:
    return int(x * y < 0) if mp.isinf(y) else -mp.floor(x / y)


def specs(exact: Callable[..., mpf], slope: Callable[..., mpf], bound: Bound) -> list[Spec]:
    name = exact.__name__
    on_tensors = Spec(
        name,
        (DIVIDEND, DIVISOR),
        exact,
        slope,
        bound=bound,
        pole_at_zero=True,
        edges=(2.0**-47, 2.0**-18, 0.1, 3),
        dtypes=(*FLOATING, *INTEGER),
        drop_in_gradient=DropInGradient.CLOSE,
    )
    on_number = replace(
        on_tensors,
        arguments=(DIVIDEND, 3),
        slope=None,
        pole_at_zero=False,
        edges=(3, 6, 3 * 2.0**24, 3 * 2.0**53),
        variant="number_second",
    )
    backward = Spec(f"{name}_backward", (GRAD, DIVIDEND, DIVISOR), dtypes=FLOATING[:1])
    return [on_tensors, on_number, backward]


REMAINDER = specs(remainder, remainder_slope, ulp(0.5))

SPECS = [
    *specs(fmod, fmod_slope, EXACT),
    *REMAINDER,
    replace(REMAINDER[0], arguments=(37, DIVISOR), dtypes=FLOATING[:2], variant="number_first"),
]
