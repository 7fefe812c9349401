"""The activation functions, but for the exponential linear units."""

from typing import Any

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs.bounds import ELEMENTARY, Allowance
from specs.references.elementary import CLIP, clipped, ndtr, normal_density, sigmoid, softplus
from specs.spec import AROUND_ZERO, EXP_EDGES, DropInGradient, Spec

X = (AROUND_ZERO,)


def gated(weight: Any) -> Any:
    """x times a weight that vanishes on the left."""
    return lambda x: max(x, -CLIP) * weight(x)


def mish_slope(x: mpf) -> mpf:
    x = clipped(x)
    return mp.tanh(softplus(x)) + x * sigmoid(x) * mp.sech(softplus(x)) ** 2


def cubic(x: Any) -> Any:
    return x * (1 + x * x * 44715 / 1_000_000)


def tanh_gelu(x: mpf, approximate: str) -> mpf:
    return max(x, -CLIP) * sigmoid(mp.sqrt(8 / mp.pi) * cubic(x))


def tanh_gelu_slope(x: mpf, approximate: str) -> mpf:
    x = clipped(x)
    t, rate = (
        mp.sqrt(8 / mp.pi) * cubic(x),
        mp.sqrt(8 / mp.pi) * (1 + 3 * x * x * 44715 / 1_000_000),
    )
    return sigmoid(t) * (1 + x * rate * sigmoid(-t))


def softplus_spec(beta: float, threshold: float, variant: str = "") -> Spec:
    return Spec(
        "softplus",
        (AROUND_ZERO, beta, threshold),
        lambda x, beta, threshold: x if beta * x > threshold else softplus(beta * x) / beta,
        lambda x, beta, threshold: 1 if beta * x > threshold else sigmoid(beta * x),
        condition="" if beta == 1 else "a `beta` other than 1",
        allowance=None if beta == 1 else Allowance.EXPONENT,
        exponent=None if beta == 1 else lambda x, beta, _: beta * x,
        edges=(0.693, *EXP_EDGES) if beta == 1 else (),
        reference=lambda x, beta, threshold: x.where(
            beta * x > threshold, -torch.nn.functional.logsigmoid(-beta * x) / beta
        ),
        variant=variant,
    )


def near_the_dip(x: Tensor, *_: str, **__: str) -> Tensor:
    """Each of these gates has a minimum near -1, where the two terms of its slope cancel."""
    return torch.where((x > -2) & (x < -0.4), 0.25, 0)


SPECS = [
    Spec(
        "sigmoid",
        X,
        sigmoid,
        lambda x: sigmoid(x) * sigmoid(-x),
        edges=EXP_EDGES,
        fuses=True,
        drop_in_gradient=DropInGradient.LOSES_TAILS,
    ),
    Spec(
        "tanh",
        X,
        lambda x: mp.tanh(clipped(x)),
        lambda x: mp.sech(clipped(x)) ** 2,
        bound=ELEMENTARY,
        edges=(0.182, 0.3167, 0.5285, 1.2667, 9, 9.5, 18, 19, 44, 52, 355, 373),
        fuses=True,
        drop_in_gradient=DropInGradient.LOSES_TAILS,
    ),
    Spec(
        "log_sigmoid",
        X,
        lambda x: -softplus(-x),
        lambda x: sigmoid(-x),
        edges=(0.693, *EXP_EDGES),
    ),
    Spec(
        "silu",
        X,
        gated(sigmoid),
        lambda x: sigmoid(x) * (1 + clipped(x) * sigmoid(-x)),
        slope_cancelling=near_the_dip,
        edges=(1.2785, *EXP_EDGES),
    ),
    Spec(
        "mish",
        X,
        gated(lambda x: mp.tanh(clipped(softplus(x)))),
        mish_slope,
        slope_cancelling=near_the_dip,
        edges=(1.1924, *EXP_EDGES),
    ),
    Spec(
        "gelu",
        X,
        gated(ndtr),
        lambda x: ndtr(x) + clipped(x) * normal_density(x),
        slope_cancelling=near_the_dip,
        edges=(0.7518, 5.5, 13.2, 14.4, 18, 37.6, 38.6, 53),
        reference=lambda x: x * torch.erfc(-x / 2**0.5) / 2,
    ),
    softplus_spec(1.0, 20.0),
    softplus_spec(-0.3, 1e6, "scaled"),
    Spec(
        "gelu",
        X,
        tanh_gelu,
        tanh_gelu_slope,
        keywords={"approximate": "tanh"},
        condition='`approximate="tanh"`',
        allowance=Allowance.EXPONENT,
        exponent=lambda x, approximate: 1.5957 * cubic(x),
        slope_cancelling=near_the_dip,
        edges=(10, 10.8, 21.2, 21.6, 1e20),
        reference=lambda x, approximate: x * torch.sigmoid((8 / torch.pi) ** 0.5 * cubic(x)),
        variant="tanh",
    ),
]
