"""The exponential and elliptic integrals, and Lambert's W."""

import math
from dataclasses import replace
from typing import Any

import mpmath as mp
from mpmath import mpf

from specs.exact import tamed
from specs.outside import from_scipy
from specs.spec import EXP_EDGES, Spec, Uniform, with_backward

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


def expi_slope(x: mpf) -> mpf:
    return mp.exp(tamed(x)) / tamed(x)


def elliptic(a: float, order: int, m: mpf) -> mpf:
    """K for a = 1/2 and E for a = -1/2, or its derivative."""
    if m > 1:
        return mp.nan
    m = max(m, -(mpf(2) ** 5000))
    if m == 1:
        return 1 if (a, order) == (-0.5, 0) else a * mp.inf
    if order == 0:
        return mp.ellipk(m) if a > 0 else mp.ellipe(m)
    if abs(m) < 0.1:
        return mp.pi / 4 * a * mp.hyp2f1(a + 1, 1.5, 2, m)
    k, e = mp.ellipk(m), mp.ellipe(m)
    return (e / (1 - m) - k if a > 0 else e - k) / (2 * m)


def elliptic_spec(name: str, a: float) -> Spec:
    return Spec(
        name,
        (Uniform(-1, 0.999),),
        lambda m: elliptic(a, 0, m),
        lambda m: elliptic(a, 1, m),
        edges=(0.01, 0.5),
        composite=from_scipy(name),
    )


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
    *with_backward(
        Spec(
            "expi",
            (Uniform(-20, 20),),
            lambda x: mp.ei(tamed(x)) if abs(x) > mpf(2) ** -2000 else -mp.inf,
            expi_slope,
            edges=(0.2, 0.37250741078136663, 0.75, 4, 12, 40, 93.25, 716.35, *EXP_EDGES),
            pole_at_zero=True,
            composite=from_scipy("expi"),
        ),
        Spec(
            "exp1",
            (Uniform(0.01, 20),),
            lambda x: mp.nan if x < 0 else mp.e1(tamed(x)),
            lambda x: mp.nan if x < 0 else expi_slope(-x) if x else -mp.inf,
            edges=EXP_EDGES,
            composite=from_scipy("exp1"),
        ),
        elliptic_spec("ellipk", 0.5),
        elliptic_spec("ellipe", -0.5),
        LAMBERTW,
    ),
    replace(LAMBERTW, arguments=(Uniform(-0.36, -0.001), -1), variant="lower"),
]
