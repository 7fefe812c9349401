"""The gamma function, its logarithmic derivatives, and Hurwitz's zeta."""

from dataclasses import replace
from functools import partial

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs.bounds import NEARLY_ELEMENTARY, ONE_ARGUMENT, Allowance, ulp
from specs.builders import binary
from specs.references.gamma import is_pole, lgamma, polygamma, zeta
from specs.references.scipy import from_scipy
from specs.spec import GRAD, Spec, Uniform

POSITIVE = Uniform(0.01, 30)
EDGES = (
    0.4616,
    0.5,
    0.504083,
    1.4616321,
    1.5,
    2,
    2.457,
    2.5,
    2.747,
    3,
    4,
    5,
    10.5,
    2**23,
    4.08e36,
    2.55e305,
)


def gamma(x: mpf) -> mpf:
    return mp.nan if is_pole(x) else mp.gamma(min(x, 1000))


def reflected(function: int, x: Tensor) -> Tensor:
    """The terms of the reflection formula of lgamma (-1) or of a polygamma function."""
    distance = (x - x.round()).abs()
    if function == -1:
        terms = (torch.pi / torch.sin(torch.pi * distance)).log().abs() + torch.lgamma(1 - x).abs()
    elif function == 0:
        terms = torch.pi / torch.tan(torch.pi * distance) + torch.digamma(1 - x).abs()
    else:
        terms = torch.polygamma(function, distance).abs()
    return terms.where(x < 0, 0)


def multigamma(function: int, x: mpf, p: int) -> mpf:
    term = lgamma if function == -1 else partial(polygamma, function)
    if x <= (p - 1) / 2:
        return mp.nan if x < (p - 1) / 2 else (mp.inf if function == -1 else -mp.inf)
    constant = p * (p - 1) * mp.log(mp.pi) / 4 if function == -1 else 0
    return constant + sum(term(x - mpf(j) / 2) for j in range(p))


def polygamma_reference(n: int, x: Tensor) -> Tensor:
    """For n = 1 or 2. ATen's reflection loses the digits of pi x."""
    direct = torch.polygamma(n, x.where(x > 0, 1 - x))
    angle = torch.pi * (x - x.round())
    square = (torch.pi / angle.sin()) ** 2
    reflected = square - direct if n == 1 else direct - 2 * torch.pi * square / angle.tan()
    return direct.where(x > 0, reflected.where((angle != 0) | (n == 1), torch.nan))


def polygamma_spec(n: int, variant: str = "") -> Spec:
    return Spec(
        "polygamma",
        (n, POSITIVE),
        polygamma,
        lambda n, x: polygamma(n + 1, x),
        bound=ulp(4 if n == 1 else 8),
        condition="" if n == 1 else "n >= 2",
        allowance=Allowance.REFLECTION,
        cancelling=reflected,
        slope_cancelling=lambda n, x: reflected(n + 1, x),
        pole_at_zero=True,
        edges=EDGES,
        reference=polygamma_reference,
        variant=variant,
        self_position=1,
    )


SPECS = [
    Spec(
        "gamma",
        (Uniform(0.01, 20),),
        gamma,
        lambda x: gamma(x) * polygamma(0, x),
        slope_cancelling=lambda x: reflected(0, x) * torch.lgamma(x).exp(),
        pole_at_zero=True,
        edges=(*EDGES, 14, 23, 35.04, 41.5, 50, 171.62, 177.5, 200),
        composite=from_scipy("gamma"),
    ),
    Spec(
        "lgamma",
        (POSITIVE,),
        lgamma,
        partial(polygamma, 0),
        bound=replace(NEARLY_ELEMENTARY, below_zero=ONE_ARGUMENT),
        allowance=Allowance.REFLECTION,
        cancelling=partial(reflected, -1),
        slope_cancelling=partial(reflected, 0),
        pole_at_zero=True,
        edges=EDGES,
    ),
    Spec(
        "digamma",
        (POSITIVE,),
        partial(polygamma, 0),
        partial(polygamma, 1),
        allowance=Allowance.REFLECTION,
        cancelling=partial(reflected, 0),
        pole_at_zero=True,
        edges=EDGES,
    ),
    Spec(
        "mvlgamma",
        (Uniform(1.1, 30), 3),
        partial(multigamma, -1),
        partial(multigamma, 0),
        allowance=Allowance.ZERO_CROSSING,
        slope_cancelling=lambda x, p: torch.ones_like(x),
        reference=lambda x, p: torch.mvlgamma(x, p).where(x >= (p - 1) / 2, torch.nan),
        edges=EDGES,
    ),
    polygamma_spec(1),
    polygamma_spec(2, "second"),
    Spec("polygamma_backward", (GRAD, POSITIVE, 1)),
    *binary(
        Spec(
            "zeta",
            (Uniform(1.1, 10), POSITIVE),
            zeta,
            lambda s, x: -s * zeta(s + 1, x),
            allowance=Allowance.ZERO_CROSSING,
        ),
        selector=(0, 1),
    ),
]
