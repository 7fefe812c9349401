"""The beta, Student and gamma distributions, and the beta function."""

from collections.abc import Callable
from functools import partial

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs import wide
from specs.families.gamma import gamma_density, igamma, is_pole, lgamma, polygamma
from specs.outside import from_scipy
from specs.spec import Spec, Uniform, multivariate

SHAPE = Uniform(0.1, 30)
UNIT = Uniform(0.001, 0.999)
SEAMS = (0.25, 1, 10, 50, 200, 2**16)
POLE_STEP_BITS = 150  # a sum may lie 2^-100 of an argument from a pole


def log_poch(a: mpf, m: mpf) -> mpf:
    if m == -mp.inf or a == -mp.inf or (is_pole(a) and m == mp.inf):
        return mp.nan
    if m == 0 or a == mp.inf:
        return m and m * a
    with mp.extraprec(abs(mp.mag(a) - mp.mag(m)) if mp.isfinite(m) and a else 0):
        if is_pole(a) and is_pole(a + m):
            return lgamma(1 - a) - lgamma(1 - a - m)
        return lgamma(a + m) - lgamma(a)


def log_poch_slope(a: mpf, m: mpf) -> mpf:
    with mp.extraprec(max(0, mp.mag(m)) if mp.isfinite(m) else 0):
        return polygamma(0, a + m)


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


def invert(
    tails: Callable[[mpf], tuple[mpf, mpf]], density: Callable[[mpf], mpf], p: mpf, q: mpf, s: mpf
) -> mpf:
    """Newton's method from s, in a variable that makes the logarithm of either tail concave."""
    if not p or not q:
        return mp.inf if p else -mp.inf
    for _ in range(2000):
        mass = tails(s)[p > q]
        step = mp.log(min(p, q) / mass) * mass / density(s) * (-1 if p > q else 1)
        s += mp.sign(step) * min(abs(step), 1 + abs(s) / 4)
        if step**2 < mp.eps / 2**20:
            return s
    raise ArithmeticError(f"no root for the mass {p}")


def guess(formula: Callable[..., float], *args: mpf) -> mpf:
    """A start for `invert`."""
    value = from_scipy(formula)(*(torch.tensor(float(a), dtype=torch.float64) for a in args))
    return mpf(value.nan_to_num(0, 700, -700).item())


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


def reciprocal(density: mpf) -> mpf:
    return 1 / density if density else mp.inf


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


def gamma_inverse(name: str, upper: bool, double_ulp: float) -> list[Spec]:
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
            wide=lambda n: [wide.parameter(n, SEAMS), wide.probability(n)],
        ),
        double_ulp,
    )


def smaller(lower: mpf, upper: mpf) -> mpf:
    """`lower`, less 1 where that keeps more digits."""
    return -upper if upper < 1e-9 * mp.e else lower


def two_shapes(count: int) -> list[Tensor]:
    return [wide.parameter(count, SEAMS), wide.parameter(count, SEAMS)]


def beta_points(count: int) -> list[Tensor]:
    a, b = two_shapes(count)
    shift = wide.deviations(count, (1, 4)) * (1 / a + 1 / b).sqrt().clamp(max=3)
    x = wide.mixed(
        ((a / b).log() + shift).sigmoid(), (a + 2) / (a + b + 4), wide.probability(count)
    )
    return [a, b, x.clamp(max=1 - 2**-50)]


def student_points(count: int) -> list[Tensor]:
    df = wide.parameter(count, (0.5, 1, 20, 200))
    far = wide.signs(count) * wide.log_uniform(count, 1e-6, 1e30)
    return [df, wide.mixed(wide.deviations(count, (5**0.5,)), far, -(0.6 * df).sqrt())]


def beta_function_points(count: int) -> list[Tensor]:
    pair = wide.pairs_among_poles(count)
    return wide.mixed_points(two_shapes(count), pair, pair[::-1])


def pochhammer_points(count: int) -> list[Tensor]:
    a, m = two_shapes(count)
    m = wide.mixed(m, m * 1e-9, -a * wide.log_uniform(count, 1e-6, 0.999))
    return wide.mixed_points([a, m], wide.pairs_among_poles(count))


def lgamma_terms(a: Tensor, other: Tensor) -> Tensor:
    """Where a difference of lgamma crosses zero, or an argument is reflected.

    Of large arguments only the logarithm of a sine need cancel, and that is under 40.
    """
    terms = torch.lgamma(a).abs().minimum(torch.lgamma(other).abs()).clamp(max=40)
    return (terms + 1).where(torch.minimum(a, other) < 10, 0)


SPECS = [
    *multivariate(
        Spec(
            "betaln",
            (SHAPE, SHAPE),
            betaln,
            betaln_slope,
            cancelling=lgamma_terms,
            composite=from_scipy("betaln"),
            wide=beta_function_points,
            step_bits=POLE_STEP_BITS,
            pole_at_zero=True,
        ),
        double_ulp=10,
    ),
    *multivariate(
        Spec(
            "beta",
            (SHAPE, SHAPE),
            beta,
            lambda a, b: beta(a, b) * betaln_slope(a, b),
            composite=from_scipy("beta"),
            wide=beta_function_points,
            step_bits=POLE_STEP_BITS,
            pole_at_zero=True,
        ),
        double_ulp=127,
    ),
    *multivariate(
        Spec(
            "betainc",
            (SHAPE, SHAPE, UNIT),
            betainc,
            beta_density,
            composite=from_scipy("betainc"),
            wide=beta_points,
            centered=lambda a, b, x: smaller(*beta_tails(a, b, x, 1 - x)),
        ),
        double_ulp=456,
    ),
    *multivariate(
        Spec(
            "betaincinv",
            (SHAPE, SHAPE, UNIT),
            betaincinv,
            betaincinv_slope,
            composite=from_scipy("betaincinv"),
            wide=lambda n: [*two_shapes(n), wide.probability(n)],
            centered=lambda a, b, p: smaller(*beta_quantile(a, b, p, 1 - p)),
        ),
        double_ulp=901,
    ),
    *multivariate(
        Spec(
            "stdtr",
            (Uniform(0.5, 30), Uniform(-5, 5)),
            stdtr,
            student_density,
            composite=from_scipy("stdtr"),
            wide=student_points,
            centered=lambda df, t: -mp.sign(t) * stdtr(df, -abs(t)),
        ),
        double_ulp=238,
    ),
    *multivariate(
        Spec(
            "stdtrit",
            (Uniform(0.5, 30), UNIT),
            stdtrit,
            lambda df, p: reciprocal(student_density(df, stdtrit(df, p))),
            composite=from_scipy("stdtrit"),
            wide=lambda n: [wide.parameter(n, (0.5, 1, 20, 200)), wide.probability(n)],
        ),
        double_ulp=659,
    ),
    *gamma_inverse("gammaincinv", upper=False, double_ulp=435),
    *gamma_inverse("gammainccinv", upper=True, double_ulp=278),
    *multivariate(
        Spec(
            "log_poch",
            (SHAPE, Uniform(0, 10)),
            log_poch,
            log_poch_slope,
            cancelling=lambda a, m: lgamma_terms(a, a + m) * m.abs().clamp(max=1),
            slope_cancelling=lambda a, m: torch.ones_like(a),
            composite=from_scipy(lambda sp, a, m: sp.xlogy(1, sp.poch(a, m))),
            wide=pochhammer_points,
            step_bits=POLE_STEP_BITS,
        ),
        double_ulp=19,
    ),
]
