"""Trigonometric functions and their inverses."""

import math
from collections.abc import Callable
from dataclasses import replace

import mpmath as mp
from mpmath import mpf

from specs.bounds import ELEMENTARY
from specs.builders import binary
from specs.spec import AROUND_ZERO, FLOATING, GRAD, DropInGradient, Spec, Uniform

ANGLE = Uniform(-10, 10)
SINE = Uniform(-1, 1)
# The seams between quadrants, the zeros, and the ends of the quick reduction.
ANGLE_EDGES = (*(k * math.pi / 4 for k in range(1, 9)), 2**17, 2**40)
# Where the result passes 1/2 and 1, its ULP is small beside the errors of its terms.
SINE_EDGES = (0.4794, 0.5, 0.5403, 0.8415, 0.8776)


def of_finite(function: Callable[[mpf], mpf]) -> Callable[[mpf], mpf]:
    return lambda x: function(x) if mp.isfinite(x) else mp.nan


def of_sine(function: Callable[[mpf], mpf]) -> Callable[[mpf], mpf]:
    return lambda x: function(x) if abs(x) <= 1 else mp.nan


def asin_slope(x: mpf) -> mpf:
    return mp.inf if abs(x) == 1 else 1 / mp.sqrt(1 - x * x)


def atan2(y: mpf, x: mpf) -> mpf:
    if mp.isinf(x):
        return mp.atan2(mp.sign(y), mp.sign(x)) if mp.isinf(y) else mp.sign(y) * mp.pi * (x < 0)
    return mp.atan2(y, x)


def atan2_slope(y: mpf, x: mpf) -> mpf:
    return -y / (x * x + y * y) if y and mp.isfinite(y) else 0


ATAN2, ATAN2_BACKWARD = binary(
    Spec("atan2", (AROUND_ZERO, AROUND_ZERO), atan2, atan2_slope, edges=(2**-63, 2**63, 2**511)),
    with_numbers=False,
    selector=(1, 0),
)

SPECS = [
    Spec(
        "sin", (ANGLE,), of_finite(mp.sin), of_finite(mp.cos), bound=ELEMENTARY, edges=ANGLE_EDGES
    ),
    Spec(
        "cos",
        (ANGLE,),
        of_finite(mp.cos),
        of_finite(lambda x: -mp.sin(x)),
        bound=ELEMENTARY,
        edges=ANGLE_EDGES,
    ),
    Spec(
        "tan",
        (Uniform(-1.5, 1.5),),
        of_finite(mp.tan),
        of_finite(lambda x: mp.sec(x) ** 2),
        bound=ELEMENTARY,
        edges=ANGLE_EDGES,
        drop_in_gradient=DropInGradient.CLOSE,
    ),
    Spec(
        "asin", (SINE,), of_sine(mp.asin), of_sine(asin_slope), bound=ELEMENTARY, edges=SINE_EDGES
    ),
    Spec(
        "acos",
        (SINE,),
        of_sine(mp.acos),
        of_sine(lambda x: -asin_slope(x)),
        bound=ELEMENTARY,
        edges=SINE_EDGES,
    ),
    Spec(
        "atan",
        (AROUND_ZERO,),
        mp.atan,
        lambda x: 1 / (1 + x * x),
        bound=ELEMENTARY,
        edges=(0.5463, 0.6, 1.5574, 2, 2**64, 2**74, 2**512, 2**537),
    ),
    replace(ATAN2, bound=ELEMENTARY),
    ATAN2_BACKWARD,
    Spec("tan_result_backward", (GRAD, AROUND_ZERO), dtypes=FLOATING[:1]),
    Spec("tan_result_double_backward", (GRAD, GRAD, AROUND_ZERO, 2), dtypes=FLOATING[:1]),
]
