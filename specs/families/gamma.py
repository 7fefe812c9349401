from functools import partial

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs.outside import from_scipy
from specs.spec import GRAD, Spec, Uniform, binary, with_backward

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
    10.5,
    2**23,
    4.08e36,
    2.55e305,
)


def is_pole(x: mpf) -> bool:
    return x <= 0 and (mp.isinf(x) or mp.isint(x))


def lgamma(x: mpf) -> mpf:
    return (
        mp.inf if is_pole(x) or mp.isinf(x) or abs(x) < mpf(2) ** -2000 else mp.re(mp.loggamma(x))
    )


def gamma(x: mpf) -> mpf:
    return mp.nan if is_pole(x) else mp.gamma(min(x, 1000))


def polygamma(n: int, x: mpf) -> mpf:
    if is_pole(x):
        return mp.inf if n % 2 and mp.isfinite(x) else mp.nan
    if x == mp.inf:
        return 0 if n else mp.inf
    if x > 0:
        return mp.digamma(x) if n == 0 else (-1) ** (n + 1) * mp.factorial(n) * zeta(n + 1, x)
    if n == 0:
        return mp.digamma(1 - x) - mp.pi * mp.cospi(x) / mp.sinpi(x)
    return (-1) ** (n + 1) * mp.factorial(n) * zeta(n + 1, x)


def zeta(s: mpf, x: mpf) -> mpf:
    """By Euler and Maclaurin with many terms: mpmath's own zeta bounds only its absolute error."""
    if s < 1 or (x < 0 and not is_pole(x) and not mp.isint(s)):
        return mp.nan
    if s == 1 or is_pole(x):
        return mp.inf
    if x < 0:
        whole = mp.floor(x)
        return zeta(s, x - whole) + (-1) ** s * (zeta(s, whole + 1 - x) - zeta(s, 1 - x))
    if mp.isinf(x):
        return 0
    count = 0 if x > 40 + 4 * s else 60 + max(0, int(min(s, 100) - x))
    far = x + count
    tail = far / (s - 1) + 0.5
    rising = s / far
    for j in range(1, 16):
        tail += mp.bernoulli(2 * j) / mp.factorial(2 * j) * rising
        rising *= (s + 2 * j - 1) * (s + 2 * j) / far**2
    return mp.fsum((x + k) ** -s for k in range(count)) + far**-s * tail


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


def gamma_density(a: mpf, x: mpf) -> mpf:
    if x < 0 or x > 1e5 * (a + 1):
        return mp.nan if x < 0 else 0
    if x == 0:
        return mp.inf if a < 1 else int(a == 1)
    return mp.exp((a - 1) * mp.log(x) - x - mp.loggamma(a))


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


def multivariate(function: int, x: mpf, p: int) -> mpf:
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
        ulp=4 if n == 1 else 8,
        cancelling=reflected,
        slope_cancelling=lambda n, x: reflected(n + 1, x),
        pole_at_zero=True,
        edges=EDGES,
        reference=polygamma_reference,
        variant=variant,
        self_position=1,
    )


def incomplete(name: str, upper: bool) -> list[Spec]:
    spec = Spec(
        name,
        (Uniform(0.1, 30), POSITIVE),
        partial(igamma, upper=upper),
        lambda a, x: gamma_density(a, x) * (-1 if upper else 1),
    )
    return binary(spec, with_numbers=False, selector=(0, 1), double_ulp=450)


SPECS = [
    *with_backward(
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
            cancelling=partial(reflected, 0),
            pole_at_zero=True,
            edges=EDGES,
        ),
        Spec(
            "mvlgamma",
            (Uniform(1.1, 30), 3),
            partial(multivariate, -1),
            partial(multivariate, 0),
            slope_cancelling=lambda x, p: torch.ones_like(x),
            reference=lambda x, p: torch.mvlgamma(x, p).where(x >= (p - 1) / 2, torch.nan),
            edges=EDGES,
        ),
    ),
    polygamma_spec(1),
    polygamma_spec(2, "second"),
    Spec("polygamma_backward", (GRAD, POSITIVE, 1)),
    *binary(
        Spec("zeta", (Uniform(1.1, 10), POSITIVE), zeta, lambda s, x: -s * zeta(s + 1, x)),
        selector=(0, 1),
        double_ulp=68,
    ),
    *incomplete("igamma", upper=False),
    *incomplete("igammac", upper=True),
]
