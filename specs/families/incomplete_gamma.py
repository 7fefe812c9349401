"""The gamma distribution function, its inverses, and the logarithm of the rising factorial."""

from functools import partial

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs import random_inputs
from specs.bounds import Allowance
from specs.builders import binary, multivariate
from specs.references.gamma import (
    POLE_STEP_BITS,
    gamma_density,
    lgamma_terms,
    log_poch,
    on_pole,
    polygamma,
    sum_on_pole,
)
from specs.references.quantile import SEAMS, SHAPE, UNIT, guess, invert, reciprocal, two_shapes
from specs.references.scipy import from_scipy
from specs.spec import Spec, Uniform


def igamma(a: mpf, x: mpf, upper: bool = False) -> mpf:
    if a < 0 or x < 0 or (a == x and (a == 0 or mp.isinf(a))):
        return mp.nan
    if x == 0 or mp.isinf(a) or a == 0 or x > 1e5 * (a + 1):
        return int((x < a) == upper)
    if x < a or x < 50:
        with mp.extraprec(200 + max(0, -mp.mag(a))):
            lower = gamma_density(a, x) * x / a * mp.hyp1f1(1, a + 1, x, maxterms=10**6)
            return 1 - lower if upper else lower
    # Legendre's continued fraction, from the bottom up.
    fraction = 0
    for n in range(200 + int(15 * mp.cbrt(a) * 4), 0, -1):
        fraction = n * (n - a) / (x + 2 * n + 1 - a - fraction)
    tail = gamma_density(a, x) * x / (x + 1 - a - fraction)
    return tail if upper else 1 - tail


def incomplete(name: str, upper: bool) -> list[Spec]:
    spec = Spec(
        name,
        (Uniform(0.1, 30), Uniform(0.01, 30)),
        partial(igamma, upper=upper),
        lambda a, x: gamma_density(a, x) * (-1 if upper else 1),
    )
    return binary(spec, with_numbers=False, selector=(0, 1))


def gammaincinv(a: mpf, mass: mpf, upper: bool = False) -> mpf:
    if not 0 <= mass <= 1:
        return mp.nan
    p, q = (1 - mass, mass) if upper else (mass, 1 - mass)
    name = "gammainccinv" if upper else "gammaincinv"
    return mp.exp(
        invert(
            lambda s: (igamma(a, mp.exp(s), upper=p > q),) * 2,
            lambda s: gamma_density(a + 1, mp.exp(s)) * a,
            p,
            q,
            guess(lambda sp, *args: sp.xlogy(1, getattr(sp, name)(*args)), a, mass),
        )
    )


def gamma_inverse(name: str, upper: bool) -> list[Spec]:
    def slope(a: mpf, mass: mpf) -> mpf:
        x = gammaincinv(a, mass, upper)
        return x if mp.isnan(x) else reciprocal(gamma_density(a, x)) * (-1 if upper else 1)

    return multivariate(
        Spec(
            name,
            (SHAPE, UNIT),
            partial(gammaincinv, upper=upper),
            slope,
            composite=from_scipy(name),
            sample_domain=lambda n: [
                random_inputs.parameter(n, SEAMS),
                random_inputs.probability(n),
            ],
        )
    )


def log_poch_slope(a: mpf, m: mpf) -> mpf:
    with mp.extraprec(max(0, mp.mag(m)) if mp.isfinite(m) else 0):
        return polygamma(0, a + m)


def pochhammer_points(count: int) -> list[Tensor]:
    a, m = two_shapes(count)
    m = random_inputs.mixed(m, m * 1e-9, -a * random_inputs.log_uniform(count, 1e-6, 0.999))
    return random_inputs.mixed_points([a, m], random_inputs.pairs_among_poles(count))


SPECS = [
    *incomplete("igamma", upper=False),
    *incomplete("igammac", upper=True),
    *gamma_inverse("gammaincinv", upper=False),
    *gamma_inverse("gammainccinv", upper=True),
    *multivariate(
        Spec(
            "log_poch",
            (SHAPE, Uniform(0, 10)),
            log_poch,
            log_poch_slope,
            allowance=Allowance.ZERO_CROSSING,
            cancelling=lambda a, m: lgamma_terms(a, a + m) * m.abs().clamp(max=1),
            slope_cancelling=lambda a, m: torch.ones_like(a),
            composite=from_scipy(lambda sp, a, m: sp.xlogy(1, sp.poch(a, m))),
            sample_domain=pochhammer_points,
            step_bits=POLE_STEP_BITS,
            singular=lambda a, m: on_pole(a) | sum_on_pole(a, m),
        )
    ),
]
