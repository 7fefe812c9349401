"""Powers, lengths, and the logarithms to the bases 2 and 10."""

from dataclasses import replace

import mpmath as mp
import torch
from mpmath import mpf

from specs.bounds import ELEMENTARY, Allowance
from specs.builders import binary
from specs.references.elementary import exp, log, log_slope, sigmoid, softplus
from specs.spec import AROUND_ZERO, FLOATING, GRAD, INTEGER, DropInGradient, Spec, Uniform

BASE = Uniform(0.1, 8)
EXPONENT = Uniform(-4, 4)
POSITIVE = Uniform(0.01, 30)
LOG_EDGES = (0.001, 0.1, 0.375, 0.5, 0.75, 1.5, 2, 3, 10, 1000)


def power(x: mpf, y: mpf) -> mpf:
    """With the special values of C's pow."""
    if y == 0 or x == 1 or (x == -1 and mp.isinf(y)):
        return mpf(1)
    if x < 0 and mp.isfinite(x) and mp.isfinite(y) and not mp.isint(y):
        return mp.nan
    sign = -1 if x < 0 and mp.isint(y) and not mp.isint(y / 2) else 1
    return sign * exp(y * mp.log(abs(x)))


def power_slope_in_base(x: mpf, y: mpf) -> mpf:
    return y and y * power(x, y - 1)


def power_slope_in_exponent(x: mpf, y: mpf) -> mpf:
    return power(x, y) * log(x)


def hypot_slope(x: mpf, y: mpf) -> mpf:
    if mp.isinf(y):
        return mp.sign(y)
    return y / mp.hypot(x, y) if x or y else mp.nan


def logaddexp2(a: mpf, b: mpf) -> mpf:
    return a + 1 if a == b else max(a, b) + softplus(-abs(a - b) * mp.ln2) / mp.ln2


def logarithm(base: int) -> Spec:
    return Spec(
        f"log{base}",
        (POSITIVE,),
        lambda x: log(x) / mp.log(base),
        lambda x: log_slope(x) / mp.log(base),
        bound=ELEMENTARY,
        edges=LOG_EDGES,
        drop_in_gradient=DropInGradient.CLOSE,
    )


POW = Spec(
    "pow",
    (BASE, EXPONENT),
    power,
    power_slope_in_exponent,
    bound=ELEMENTARY,
    edges=(0.5, 2, 3, 43, 61, 341, 512),
    drop_in_gradient=DropInGradient.CLOSE,
)
TO_NUMBER = replace(
    POW, arguments=(BASE, 1.7), slope=power_slope_in_base, edges=LOG_EDGES, variant="number_second"
)

SPECS = [
    replace(POW, dtypes=(*FLOATING, *INTEGER)),
    replace(POW, arguments=(1.7, EXPONENT), variant="number_first"),
    TO_NUMBER,
    replace(TO_NUMBER, arguments=(AROUND_ZERO, 2), dtypes=(*FLOATING, *INTEGER), variant="square"),
    Spec("pow_backward", (GRAD, BASE, EXPONENT, 1), dtypes=FLOATING[::2], orders=1),
    Spec("pow_backward", (GRAD, 1.7, EXPONENT, 1), dtypes=FLOATING[:1], variant="number_first"),
    Spec("pow_backward", (GRAD, BASE, 1.7, 1), dtypes=FLOATING[:1], variant="number_second"),
    *binary(
        Spec(
            "hypot",
            (AROUND_ZERO, AROUND_ZERO),
            mp.hypot,
            hypot_slope,
            edges=(2.0**-400, 2.0**-50, 2.0**50, 2.0**400),
            drop_in_gradient=DropInGradient.CLOSE,
        ),
        with_numbers=False,
        bound=ELEMENTARY,
    ),
    *binary(
        Spec(
            "logaddexp2",
            (AROUND_ZERO, AROUND_ZERO),
            logaddexp2,
            lambda a, b: sigmoid((b - a) * mp.ln2) if a != b else 0.5,
            allowance=Allowance.ZERO_CROSSING,
            cancelling=torch.maximum,
        ),
        with_numbers=False,
    ),
    logarithm(2),
    logarithm(10),
]
