"""The error function, the normal distribution, and their inverses."""

import mpmath as mp
import torch
from mpmath import mpf

from specs.bounds import ELEMENTARY, NEARLY_ELEMENTARY
from specs.references.elementary import CLIP, clipped, exp, ndtr, normal_density
from specs.references.scipy import from_scipy
from specs.spec import FLOATING, GRAD, DropInGradient, Spec, Uniform

ERF_EDGES = (0.25, 1 / 3, 3.92, 4, 5.93, 6, 9.2, 9.38, 10.06, 10.1, 13, 26.55, 26.63, 27.23, 37)
NORMAL_EDGES = (5.4, 8.3, 9, 12.95, 14.2, 18, 37.52, 38.48, 53, 1e4, 1.8e19, 1.3e154)


def erf_slope(x: mpf) -> mpf:
    return 2 * exp(-x * x) / mp.sqrt(mp.pi)


def erfcx(x: mpf) -> mpf:
    if x > CLIP:
        return mp.hyp2f0(0.5, 1, -1 / x**2) / (x * mp.sqrt(mp.pi))
    return mp.exp(clipped(x) ** 2) * mp.erfc(clipped(x))


def erfcx_slope(x: mpf) -> mpf:
    if x > CLIP:
        return -mp.hyp2f0(1.5, 1, -1 / x**2) / (x * x * mp.sqrt(mp.pi))
    return 2 * clipped(x) * erfcx(x) - 2 / mp.sqrt(mp.pi)


def erfinv(x: mpf) -> mpf:
    return mp.nan if abs(x) > 1 else x * mp.sqrt(mp.pi) / 2 if abs(x) < 1e-30 else mp.erfinv(x)


def ndtri(p: mpf) -> mpf:
    if not 0 < p < 1e-10:
        return mp.nan if p < 0 else mp.sqrt(2) * erfinv(2 * p - 1)
    return mp.findroot(lambda y: mp.log(mp.ncdf(y) / p), -mp.sqrt(-2 * mp.log(p)), tol=mp.eps)


def log_ndtr(x: mpf) -> mpf:
    return mp.log1p(-ndtr(-x)) if x > 0 else mp.log(erfcx(-x / mp.sqrt(2)) / 2) - x * x / 2


def log_ndtr_slope(x: mpf) -> mpf:
    if x > 0:
        return normal_density(x) / ndtr(x)
    return mp.sqrt(2 / mp.pi) / erfcx(-x / mp.sqrt(2)) if mp.isfinite(x) else mp.inf


def erfcinv(q: mpf) -> mpf:
    return -ndtri(q / 2) / mp.sqrt(2)


def ndtri_exp(y: mpf) -> mpf:
    if y > -20:
        return mp.nan if y > 0 else -ndtri(-mp.expm1(y))
    x = -mp.sqrt(-2 * y)
    for _ in range(9 if mp.isfinite(y) else 0):
        x -= (log_ndtr(x) - y) / log_ndtr_slope(x)
    return x


def ndtri_exp_slope(y: mpf) -> mpf:
    return mp.nan if y > 0 else 1 / log_ndtr_slope(ndtri_exp(y)) if y else mp.inf


SPECS = [
    Spec(
        "erf",
        (Uniform(-3, 3),),
        lambda x: mp.erf(clipped(x)),
        erf_slope,
        bound=ELEMENTARY,
        edges=ERF_EDGES,
    ),
    Spec(
        "erfc",
        (Uniform(-3, 6),),
        lambda x: mp.erfc(clipped(x)),
        lambda x: -erf_slope(x),
        bound=NEARLY_ELEMENTARY,
        edges=ERF_EDGES,
    ),
    Spec("erfcx", (Uniform(-3, 10),), erfcx, erfcx_slope, edges=(50, *ERF_EDGES)),
    Spec(
        "erfinv",
        (Uniform(-0.99, 0.99),),
        erfinv,
        lambda x: mp.sqrt(mp.pi) / 2 * mp.exp(erfinv(x) ** 2),
        bound=NEARLY_ELEMENTARY,
        edges=(0.25, 0.5, 0.75, 1 - 2**-8, 1 - 1e-5, 1 - 1e-10),
    ),
    Spec(
        "ndtr",
        (Uniform(-5, 5),),
        ndtr,
        normal_density,
        edges=NORMAL_EDGES,
        reference=lambda x: torch.erfc(-x / 2**0.5) / 2,
        drop_in_gradient=DropInGradient.LOSES_TAILS,
    ),
    Spec(
        "ndtri",
        (Uniform(0.01, 0.99),),
        ndtri,
        lambda p: mp.sqrt(2 * mp.pi) * mp.exp(ndtri(p) ** 2 / 2),
        edges=(0.00062, 0.25, 0.5, 0.99938, 1 - 1e-10),
        drop_in_gradient=DropInGradient.LOSES_TAILS,
    ),
    Spec("log_ndtr", (Uniform(-8, 8),), log_ndtr, log_ndtr_slope, edges=NORMAL_EDGES),
    Spec(
        "erfcinv",
        (Uniform(0.01, 1.99),),
        erfcinv,
        lambda q: -mp.sqrt(mp.pi) / 2 * mp.exp(erfcinv(q) ** 2),
        edges=(0.00124, 0.5, 1.99876, 2),
        composite=from_scipy("erfcinv"),
    ),
    Spec(
        "ndtri_exp",
        (Uniform(-10, -0.01),),
        ndtri_exp,
        ndtri_exp_slope,
        edges=(0.00062, 0.3466, 0.6931471805599453, 1.04, 7.386, 38.4, 40, 750),
        composite=from_scipy("ndtri_exp"),
    ),
    # The derivatives of ndtri, given its result.
    Spec("ndtri_result_backward", (GRAD, Uniform(-2, 2)), dtypes=FLOATING[:1]),
    Spec("ndtri_result_double_backward", (GRAD, GRAD, Uniform(-2, 2), 2), dtypes=FLOATING[:1]),
]
