"""The operators of the complex plane. Their values at complex points have tests of their own."""

import mpmath as mp
import torch
from mpmath import mpf

from specs.bounds import ELEMENTARY, EXACT, ulp
from specs.spec import AROUND_ZERO, FLOATING, GRAD, INTEGER, DropInGradient, Spec, Uniform


def sqrt_slope(x: mpf) -> mpf:
    return mp.nan if x < 0 else 1 / (2 * mp.sqrt(x)) if x else mp.inf


SPECS = [
    Spec(
        "sqrt",
        (Uniform(0.01, 20),),
        lambda x: mp.nan if x < 0 else mp.sqrt(x),
        sqrt_slope,
        bound=ELEMENTARY,
        drop_in_gradient=DropInGradient.CLOSE,
    ),
    Spec("abs", (AROUND_ZERO,), abs, bound=EXACT, dtypes=FLOATING + INTEGER),
    Spec("abs_backward", (GRAD, AROUND_ZERO), dtypes=FLOATING[:1]),
    Spec("angle", (AROUND_ZERO,), lambda x: +mp.pi if x < 0 else 0, bound=ELEMENTARY),
    Spec("angle_backward", (GRAD, AROUND_ZERO), dtypes=FLOATING[:1]),
    Spec("sgn", (AROUND_ZERO,), bound=EXACT, dtypes=(*FLOATING, *INTEGER, torch.bool)),
    Spec(
        "polar", (Uniform(0.1, 5), AROUND_ZERO), bound=ulp(3), dtypes=FLOATING[:2], is_regular=False
    ),
]
