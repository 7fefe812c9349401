"""Hyperbolic functions and their inverses."""

import mpmath as mp
from mpmath import mpf

from specs.bounds import ELEMENTARY
from specs.references.elementary import clipped, log_slope
from specs.spec import AROUND_ZERO, DropInGradient, Spec, Uniform

# The first steps of k; where 2^-k no longer fits beside 2^k; the cap on k; overflow.
SINH_EDGES = (0.3466, 1.0397, 7.971, 8.664, 18.37, 19.06, 28.07, 88.72, 89.416, 709.78, 710.476)
# Where the result rounds to x, and where the square of x is no longer formed.
INVERSE_EDGES = (2**-28, 2**-13, 2**12, 2**26, 2**60, 2**64, 2.0**512)


def sinh(x: mpf) -> mpf:
    return mp.sinh(clipped(x))


def cosh(x: mpf) -> mpf:
    return mp.cosh(clipped(x))


SPECS = [
    Spec(
        "sinh",
        (AROUND_ZERO,),
        sinh,
        cosh,
        bound=ELEMENTARY,
        edges=SINH_EDGES,
        drop_in_gradient=DropInGradient.CLOSE,
    ),
    Spec(
        "cosh",
        (AROUND_ZERO,),
        cosh,
        sinh,
        bound=ELEMENTARY,
        edges=SINH_EDGES,
        drop_in_gradient=DropInGradient.CLOSE,
    ),
    Spec(
        "asinh",
        (AROUND_ZERO,),
        mp.asinh,
        lambda x: 1 / mp.sqrt(x * x + 1),
        bound=ELEMENTARY,
        edges=(0.35355, 0.5211, *INVERSE_EDGES),
    ),
    Spec(
        "acosh",
        (Uniform(1.01, 10),),
        lambda x: mp.nan if x < 1 else mp.acosh(x),
        lambda x: mp.nan if x < 1 else mp.sqrt(log_slope(x * x - 1)),
        bound=ELEMENTARY,
        edges=(1.0001, 1.06066, *INVERSE_EDGES),
        drop_in_gradient=DropInGradient.CLOSE,
    ),
    Spec(
        "atanh",
        (Uniform(-0.99, 0.99),),
        lambda x: mp.nan if abs(x) > 1 else mp.atanh(x),
        lambda x: log_slope(1 - x * x),
        bound=ELEMENTARY,
        edges=(2**-28, 2**-13, 0.17157, 0.5, 0.9999),
        drop_in_gradient=DropInGradient.CLOSE,
    ),
]
