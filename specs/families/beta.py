"""The beta function, and the beta and Student distributions."""

import mpmath as mp
from mpmath import mpf
from torch import Tensor

from specs import random_inputs
from specs.bounds import Allowance
from specs.builders import multivariate
from specs.references.gamma import (
    POLE_STEP_BITS,
    is_pole,
    lgamma,
    lgamma_terms,
    log_poch,
    on_pole,
    polygamma,
    sum_on_pole,
)
from specs.references.quantile import SHAPE, UNIT, guess, invert, reciprocal, two_shapes
from specs.references.scipy import from_scipy
from specs.spec import Spec, Uniform


def betaln(a: mpf, b: mpf) -> mpf:
    less, more = sorted((a, b), key=lambda x: (abs(x), -x))
    return -mp.inf if more == mp.inf and less > 0 else lgamma(less) - log_poch(more, less)


def beta(a: mpf, b: mpf) -> mpf:
    logarithm = betaln(a, b)
    if mp.isnan(logarithm) or (logarithm == mp.inf and (is_pole(a) or is_pole(b))):
        return mp.nan
    flips = sum(int(mp.floor(x)) for x in (a, b, mp.fadd(a, b, exact=True)) if x < 0)
    return (-1) ** (flips % 2) * mp.exp(logarithm)


def betaln_slope(a: mpf, b: mpf) -> mpf:
    if mp.isinf(b):
        return 0 if b > 0 else mp.nan
    with mp.extraprec(max(0, mp.mag(b) - mp.mag(a))):
        if is_pole(b) and is_pole(a + b):
            return polygamma(0, 1 - b) - polygamma(0, 1 - a - b)
        return polygamma(0, b) - polygamma(0, a + b)


def beta_tails(a: mpf, b: mpf, x: mpf, y: mpf) -> tuple[mpf, mpf]:
    """The masses below and above x = 1 - y, by the continued fraction of DLMF 8.17.22."""
    if x * (b + 1) > y * (a + 1):
        return beta_tails(b, a, y, x)[::-1]
    with mp.extraprec(40):
        fraction, c, d = mpf(1), mpf(1), mpf(0)
        for n in range(1, 10**6):  # by Lentz's method
            m = n // 2
            term = (-(a + m) * (a + b + m) if n % 2 else m * (b - m)) * x / ((a + n - 1) * (a + n))
            c, d = 1 + term / c, 1 / (1 + term * d)
            fraction *= c * d
            if abs(c * d - 1) < mp.eps * 2**30:
                break
        lower = x**a * y**b / (a * beta(a, b) * fraction)
        return lower, 1 - lower


def betainc(a: mpf, b: mpf, x: mpf) -> mpf:
    return beta_tails(a, b, x, 1 - x)[0] if 0 <= x <= 1 else mp.nan


def beta_density(a: mpf, b: mpf, x: mpf, y: mpf | None = None) -> mpf:
    if not 0 <= x <= 1:
        return mp.nan
    factors = ((x, a - 1), (1 - x if y is None else y, b - 1))
    return mp.fprod(mp.inf if u == 0 and n < 0 else u**n for u, n in factors) / beta(a, b)


def beta_quantile(a: mpf, b: mpf, p: mpf, q: mpf) -> tuple[mpf, mpf]:
    """x and 1 - x."""

    def point(s: mpf) -> tuple[mpf, mpf]:
        return 1 / (1 + mp.exp(-s)), 1 / (1 + mp.exp(s))

    if p > q:
        return beta_quantile(b, a, q, p)[::-1]
    return point(
        invert(
            lambda s: beta_tails(a, b, *point(s)),
            lambda s: beta_density(a + 1, b + 1, *point(s)) * a * b / (a + b) / (a + b + 1),
            p,
            q,
            guess(lambda sp, *args: sp.logit(sp.betaincinv(*args)), a, b, p),
        )
    )


def betaincinv(a: mpf, b: mpf, p: mpf) -> mpf:
    return beta_quantile(a, b, p, 1 - p)[0] if 0 <= p <= 1 else mp.nan


def betaincinv_slope(a: mpf, b: mpf, p: mpf) -> mpf:
    if not 0 <= p <= 1:
        return mp.nan
    return reciprocal(beta_density(a, b, *beta_quantile(a, b, p, 1 - p)))


def stdtr(df: mpf, t: mpf) -> mpf:
    tail = beta_tails(df / 2, mpf(0.5), df / (df + t * t), 1 / (1 + df / t**2))[0] / 2 if t else 0.5
    return tail if t < 0 else 1 - tail


def student_density(df: mpf, t: mpf) -> mpf:
    return (1 + t * t / df) ** (-(df + 1) / 2) / (mp.sqrt(df) * beta(df / 2, mpf(0.5)))


def stdtrit(df: mpf, p: mpf) -> mpf:
    if not 0 <= p <= 1:
        return mp.nan
    x, y = beta_quantile(df / 2, mpf(0.5), 2 * min(p, 1 - p), abs(1 - 2 * p))
    return mp.sign(p - 0.5) * mp.sqrt(df * y * reciprocal(x))


def smaller(lower: mpf, upper: mpf) -> mpf:
    """`lower`, less 1 where that keeps more digits."""
    return -upper if upper < 1e-9 * mp.e else lower


def beta_points(count: int) -> list[Tensor]:
    a, b = two_shapes(count)
    shift = random_inputs.deviations(count, (1, 4)) * (1 / a + 1 / b).sqrt().clamp(max=3)
    x = random_inputs.mixed(
        ((a / b).log() + shift).sigmoid(), (a + 2) / (a + b + 4), random_inputs.probability(count)
    )
    return [a, b, x.clamp(max=1 - 2**-50)]


def student_points(count: int) -> list[Tensor]:
    df = random_inputs.parameter(count, (0.5, 1, 20, 200))
    far = random_inputs.signs(count) * random_inputs.log_uniform(count, 1e-6, 1e30)
    return [
        df,
        random_inputs.mixed(random_inputs.deviations(count, (5**0.5,)), far, -(0.6 * df).sqrt()),
    ]


def beta_function_points(count: int) -> list[Tensor]:
    pair = random_inputs.pairs_among_poles(count)
    return random_inputs.mixed_points(two_shapes(count), pair, pair[::-1])


SPECS = [
    *multivariate(
        Spec(
            "betaln",
            (SHAPE, SHAPE),
            betaln,
            betaln_slope,
            allowance=Allowance.ZERO_CROSSING,
            cancelling=lgamma_terms,
            composite=from_scipy("betaln"),
            sample_domain=beta_function_points,
            step_bits=POLE_STEP_BITS,
            pole_at_zero=True,
            singular=lambda a, b: on_pole(a) | on_pole(b) | sum_on_pole(a, b),
        )
    ),
    *multivariate(
        Spec(
            "beta",
            (SHAPE, SHAPE),
            beta,
            lambda a, b: beta(a, b) * betaln_slope(a, b),
            composite=from_scipy("beta"),
            sample_domain=beta_function_points,
            step_bits=POLE_STEP_BITS,
            pole_at_zero=True,
            singular=lambda a, b: on_pole(a) | on_pole(b),
        )
    ),
    *multivariate(
        Spec(
            "betainc",
            (SHAPE, SHAPE, UNIT),
            betainc,
            beta_density,
            composite=from_scipy("betainc"),
            sample_domain=beta_points,
            centered=lambda a, b, x: smaller(*beta_tails(a, b, x, 1 - x)),
        )
    ),
    *multivariate(
        Spec(
            "betaincinv",
            (SHAPE, SHAPE, UNIT),
            betaincinv,
            betaincinv_slope,
            composite=from_scipy("betaincinv"),
            sample_domain=lambda n: [*two_shapes(n), random_inputs.probability(n)],
            centered=lambda a, b, p: smaller(*beta_quantile(a, b, p, 1 - p)),
        )
    ),
    *multivariate(
        Spec(
            "stdtr",
            (Uniform(0.5, 30), Uniform(-5, 5)),
            stdtr,
            student_density,
            composite=from_scipy("stdtr"),
            sample_domain=student_points,
            centered=lambda df, t: -mp.sign(t) * stdtr(df, -abs(t)),
        )
    ),
    *multivariate(
        Spec(
            "stdtrit",
            (Uniform(0.5, 30), UNIT),
            stdtrit,
            lambda df, p: reciprocal(student_density(df, stdtrit(df, p))),
            composite=from_scipy("stdtrit"),
            sample_domain=lambda n: [
                random_inputs.parameter(n, (0.5, 1, 20, 200)),
                random_inputs.probability(n),
            ],
        )
    ),
]
