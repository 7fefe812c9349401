"""The gamma function and its kin in mpmath, with their limits and poles."""

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

POLE_STEP_BITS = 150  # a sum may lie 2^-100 of an argument from a pole


def is_pole(x: mpf) -> bool:
    return x <= 0 and (mp.isinf(x) or mp.isint(x))


def lgamma(x: mpf) -> mpf:
    return (
        mp.inf if is_pole(x) or mp.isinf(x) or abs(x) < mpf(2) ** -2000 else mp.re(mp.loggamma(x))
    )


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


def gamma_density(a: mpf, x: mpf) -> mpf:
    if x < 0 or x > 1e5 * (a + 1):
        return mp.nan if x < 0 else 0
    if x == 0:
        return mp.inf if a < 1 else int(a == 1)
    return mp.exp((a - 1) * mp.log(x) - x - mp.loggamma(a))


def log_poch(a: mpf, m: mpf) -> mpf:
    if m == -mp.inf or a == -mp.inf or (is_pole(a) and m == mp.inf):
        return mp.nan
    if m == 0 or a == mp.inf:
        return m and m * a
    with mp.extraprec(abs(mp.mag(a) - mp.mag(m)) if mp.isfinite(m) and a else 0):
        if is_pole(a) and is_pole(a + m):
            return lgamma(1 - a) - lgamma(1 - a - m)
        return lgamma(a + m) - lgamma(a)


def lgamma_terms(a: Tensor, other: Tensor) -> Tensor:
    """Where a difference of lgamma crosses zero, or an argument is reflected.

    Of large arguments only the logarithm of a sine need cancel, and that is under 40.
    """
    terms = torch.lgamma(a).abs().minimum(torch.lgamma(other).abs()).clamp(max=40)
    return (terms + 1).where(torch.minimum(a, other) < 10, 0)


def on_pole(x: Tensor) -> Tensor:
    """There a step of a central difference lands on either side."""
    return (x <= 0) & (x == x.round())


def sum_on_pole(a: Tensor, b: Tensor) -> Tensor:
    """Of the exact sum, not the rounded one."""
    return on_pole(a + b) & (a + b - a == b) & (a + b - b == a)
