"""Exponentials, logarithms, and Lambert's W."""

import math
from dataclasses import replace
from typing import Any

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs.bounds import ELEMENTARY, Allowance
from specs.builders import binary
from specs.references.elementary import (
    clipped,
    exp,
    log,
    log1p,
    log_slope,
    sigmoid,
    softplus,
)
from specs.references.scipy import from_scipy
from specs.spec import (
    AROUND_ZERO,
    EXP_EDGES,
    DropInGradient,
    Spec,
    Uniform,
)

X = (AROUND_ZERO,)
POSITIVE = Uniform(0.01, 30)
LOG_EDGES = (0.25, 0.375, 0.5, 0.75, 1.5, 2, 3)


def sinc(x: mpf) -> mpf:
    return mp.sincpi(x) if mp.isfinite(x) else 0


def sinc_slope(x: mpf) -> mpf:
    if abs(x) < 1e-15:
        return -(mp.pi**2) * x / 3
    return (mp.cospi(x) - sinc(x)) / x if mp.isfinite(x) else 0


def logit(p: mpf, eps: mpf | None = None) -> mpf:
    p = p if eps is None else min(max(p, eps), 1 - eps)
    return log(p) - log1p(-p)


def logit_slope(p: mpf, eps: mpf | None = None) -> mpf:
    return log_slope(p * (1 - p)) if eps is None or eps <= p <= 1 - eps else 0


def logaddexp(a: mpf, b: mpf) -> mpf:
    return a + mp.log(2) if a == b else max(a, b) + softplus(-abs(a - b))


def sinc_reference(x: Tensor) -> Tensor:
    n = x.round()
    return torch.where(
        x == 0, 1, torch.sin(torch.pi * (x - n)) * (1 - 2 * (n % 2)) / (torch.pi * x)
    )


LOGIT = Spec("logit", (Uniform(0.01, 0.99),), logit, logit_slope, edges=(2**-60, 0.25, 0.4999, 0.5))


def log1mexp(x: mpf) -> mpf:
    return log(-mp.expm1(clipped(x))) if x > -1 else mp.log1p(-exp(x))


def log1mexp_in_aten(x: Tensor) -> Tensor:
    return torch.where(x > -0.693, (-x.expm1()).log(), (-x.exp()).log1p())


# The float32 and the float64 nearest to -1/e, which lie below it.
BRANCH_POINTS = (-0.3678794503211975, -1 / math.e)


def lambertw(x: mpf, k: int = 0) -> mpf:
    if x in BRANCH_POINTS:
        return mpf(-1)
    if x < -1 / mp.e or (k and x > 0):
        return mp.nan
    return -mp.inf if k and not x else mp.re(mp.lambertw(x, k))


def lambertw_slope(x: mpf, k: int = 0) -> mpf:
    w = lambertw(x, k)
    if w in (-1, -mp.inf):
        return -mp.inf if k else mp.inf
    return mp.exp(-w) / (1 + w)


def real_lambertw(special: Any, x: Any, k: int = 0) -> Any:
    import numpy

    w = special.lambertw(x, k)
    return numpy.where(w.imag == 0, w.real, numpy.nan)


LAMBERTW = Spec(
    "lambertw",
    (Uniform(-0.36, 10),),
    lambertw,
    lambertw_slope,
    edges=(0.296, 0.3678, 0.367879, 1 / math.e, 2**-60, 2**-100),
    composite=from_scipy(real_lambertw),
)


SPECS = [
    Spec(
        "log1mexp",
        (Uniform(-10, -0.01),),
        log1mexp,
        lambda x: -log_slope(mp.expm1(clipped(-x))),
        edges=(0.6931471805599453, *EXP_EDGES),
        composite=log1mexp_in_aten,
    ),
    Spec(
        "softplus_inverse",
        (Uniform(0.01, 10),),
        lambda y: y + log1mexp(-y),
        lambda y: log_slope(-mp.expm1(clipped(-y))),
        edges=(0.4, 0.6931471805599453, *EXP_EDGES),
        composite=lambda y: y + (-(-y).expm1()).log(),
    ),
    Spec(
        "exp",
        X,
        exp,
        exp,
        bound=ELEMENTARY,
        edges=(88.72, 709.78, *EXP_EDGES),
        fuses=True,
        drop_in_gradient=DropInGradient.CLOSE,
    ),
    Spec(
        "exp2",
        X,
        lambda x: 2 ** clipped(x),
        lambda x: 2 ** clipped(x) * mp.ln2,
        bound=ELEMENTARY,
        edges=(0.5, 126, 128, 128.4, 149, 150, 1022, 1024, 1075),
        drop_in_gradient=DropInGradient.CLOSE,
    ),
    Spec(
        "expm1",
        X,
        lambda x: mp.expm1(clipped(x)),
        exp,
        bound=ELEMENTARY,
        edges=(16.98, 37.08, 69.3, 88.72, 693, 709.78, *EXP_EDGES),
        drop_in_gradient=DropInGradient.LOSES_TAILS,
    ),
    Spec(
        "log",
        (POSITIVE,),
        log,
        log_slope,
        bound=ELEMENTARY,
        edges=LOG_EDGES,
        fuses=True,
        drop_in_gradient=DropInGradient.CLOSE,
    ),
    Spec(
        "log1p",
        (Uniform(-0.9, 10),),
        log1p,
        lambda x: log_slope(1 + x),
        bound=ELEMENTARY,
        edges=LOG_EDGES,
        fuses=True,
        drop_in_gradient=DropInGradient.CLOSE,
    ),
    Spec(
        "sinc",
        X,
        sinc,
        sinc_slope,
        slope_cancelling=lambda x: torch.where(x.abs() > 1, 1 / (torch.pi * x * x), 0),
        edges=(2**-60, 0.5, 0.75, 1.4303, 2, 2**23, 2**52),
        reference=sinc_reference,
    ),
    Spec(
        "entr",
        (Uniform(0.01, 2),),
        lambda x: -mp.inf if x < 0 else -x * mp.log(x) if x else 0,
        lambda x: -1 - log(x),
        slope_cancelling=torch.ones_like,
        edges=(0.36788, *LOG_EDGES),
    ),
    LOGIT,
    LAMBERTW,
    replace(LAMBERTW, arguments=(Uniform(-0.36, -0.001), -1), variant="lower"),
    replace(
        LOGIT, arguments=(Uniform(-0.2, 1.2), 2.0**-10), edges=(2**-10, 1 - 2**-10), variant="eps"
    ),
    *binary(
        Spec(
            "logaddexp",
            (AROUND_ZERO, AROUND_ZERO),
            logaddexp,
            lambda a, b: sigmoid(b - a) if a != b else 0.5,
            allowance=Allowance.ZERO_CROSSING,
            cancelling=torch.maximum,
        ),
        with_numbers=False,
    ),
    *binary(
        Spec(
            "xlogy",
            (AROUND_ZERO, POSITIVE),
            lambda x, y: x and x * log(y),
            lambda x, y: x and x * log_slope(y),
            drop_in_gradient=DropInGradient.CLOSE,
        )
    ),
    *binary(
        Spec(
            "xlog1py",
            (AROUND_ZERO, POSITIVE),
            lambda x, y: x and x * log1p(y),
            lambda x, y: x and x * log_slope(1 + y),
            drop_in_gradient=DropInGradient.CLOSE,
        )
    ),
]
