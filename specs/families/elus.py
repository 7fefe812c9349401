"""The exponential linear units."""

import mpmath as mp
from mpmath import mpf

from specs.bounds import ELEMENTARY, Allowance
from specs.references.elementary import clipped, exp
from specs.spec import AROUND_ZERO, EXP_EDGES, FLOATING, GRAD, Spec

SELU = (1.6732632423543772, 1.0507009873554805)
X = (AROUND_ZERO,)


def elu(x: mpf, alpha: mpf = 1, scale: mpf = 1, input_scale: mpf = 1) -> mpf:
    return scale * (x if x > 0 else alpha * mp.expm1(clipped(input_scale * x)))


def elu_slope(x: mpf, alpha: mpf = 1, scale: mpf = 1, input_scale: mpf = 1) -> mpf:
    return scale * (1 if x > 0 else alpha * input_scale * exp(input_scale * x))


SPECS = [
    Spec("elu", X, elu, elu_slope, bound=ELEMENTARY, edges=EXP_EDGES),
    Spec(
        "elu",
        (AROUND_ZERO, *SELU, 0.7),
        elu,
        elu_slope,
        bound=ELEMENTARY,
        allowance=Allowance.EXPONENT,
        exponent=lambda x, alpha, scale, input_scale: x.clamp(max=0) * input_scale,
        edges=(2**-60, 2**-30, *(edge / 0.7 for edge in EXP_EDGES)),
        variant="scaled",
        condition="ATen's `input_scale`",
    ),
    Spec("elu_backward", (GRAD, 1, 1, 1, False, AROUND_ZERO)),
    Spec(
        "celu",
        (AROUND_ZERO, 1.3),
        lambda x, alpha: elu(x, alpha, 1, 1 / alpha),
        lambda x, alpha: elu_slope(x, alpha, 1, 1 / alpha),
        allowance=Allowance.EXPONENT,
        exponent=lambda x, alpha: x.clamp(max=0) / alpha,
    ),
    Spec(
        "selu",
        X,
        lambda x: elu(x, *map(mpf, SELU)),
        lambda x: elu_slope(x, *map(mpf, SELU)),
        edges=EXP_EDGES,
        fuses=True,
    ),
    Spec("elu_double_backward", (GRAD, GRAD, AROUND_ZERO, 2, 2, 1, 1, False), dtypes=FLOATING[:1]),
]
