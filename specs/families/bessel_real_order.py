"""The modified Bessel functions of real order."""

from collections.abc import Callable
from functools import partial
from typing import Any

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs import random_inputs
from specs.bounds import Allowance
from specs.builders import multivariate
from specs.references.scipy import from_scipy
from specs.spec import Spec, Uniform

ORDER = Uniform(0, 40)
POSITIVE = Uniform(0.05, 50)
EDGES = (2, 30)
PARITIES: dict[str, Callable[[int], Any]] = {
    "iv": lambda n: (-1) ** n,
    "ive": lambda n: (-1) ** n,
    "log_iv": lambda n: mp.nan if n % 2 else 1,
    "iv_ratio": lambda n: -1,
}


def scaled_k(v: mpf, x: mpf) -> mpf:
    """e^x K_v(x). mpmath's series give up where v and x are both large, and are slow at whole v."""
    v = abs(v)
    if x < 1e-6 or x > 1e3 * (1 + v * v):
        return mp.besselk(v, x) * mp.exp(x)
    # The trapezoidal rule on the integral of e^(v t - x cosh(t)) / 2, outward from its peak.
    digits = mp.mp.prec * mp.ln2
    step = 1 / (digits / 8 + mp.sqrt(mp.hypot(v, x) * digits / 18))
    peak, total = mp.asinh(v / x), mpf(0)
    for t, direction in ((peak, step), (peak - step, -step)):
        while (term := mp.exp(v * t - 2 * x * mp.sinh(t / 2) ** 2)) > total * mp.eps:
            total, t = total + term, t + direction
    return total * step / 2


def scaled_i(v: mpf, x: mpf) -> mpf:
    """e^-x I_v(x). Where mpmath gives up, from the Wronskian and Gauss's fraction for the ratio."""
    if v < 0:
        return scaled_i(-v, x) - 2 / mp.pi * mp.sinpi(v) * scaled_k(v, x) * mp.exp(-2 * x)
    if x < 300 or x > 10 * (1 + v * v):
        return mp.besseli(v, x) * mp.exp(-x)
    ratio = mpf(0)
    for n in range(int(mp.sqrt(v * v + 2 * x * mp.mp.prec) - v) + mp.mp.prec, 0, -1):
        ratio = x / (2 * (v + n) + x * ratio)
    return 1 / (x * (scaled_k(v + 1, x) + ratio * scaled_k(v, x)))


def log(value: mpf) -> mpf:
    return mp.nan if value < 0 else mp.log(value)


def i_log_slope(v: mpf, x: mpf) -> mpf:
    return scaled_i(v + 1, x) / scaled_i(v, x) + v / x


def k_log_slope(v: mpf, x: mpf) -> mpf:
    return -scaled_k(v - 1, x) / scaled_k(v, x) - v / x


def ratio(v: mpf, x: mpf) -> mpf:
    return scaled_i(v, x) / scaled_i(v - 1, x)


def centered_ratio(v: mpf, x: mpf) -> mpf:
    """Less 1 where it is tanh(x), whose derivatives are exponentially small."""
    if abs(v - 0.5) > 1e-9 * mp.e or x < mp.e:
        return on_the_half_line(ratio, PARITIES["iv_ratio"], v, x)
    return -2 / (mp.exp(2 * x) + 1) if v == 0.5 else ratio(v, x) - 1


def on_the_half_line(
    function: Callable[..., mpf], parity: Callable[..., Any], v: mpf, x: mpf
) -> mpf:
    """With the limits, and room for what cancels at a huge x. `parity(v)` is f(-x) / f(x)."""
    v = mp.chop(v, mpf(2) ** -2000)  # only x has a pole at zero
    sign = 1 if x >= 0 else parity(int(v)) if mp.isint(v) else mp.nan
    if abs(x) < mpf(2) ** -2000:  # -0 is a limit from the left, where the function has a left
        limit = function(v, mpf(2) ** -(10**9)) * (1 if mp.isnan(sign) else sign)
        return limit * mp.inf if abs(limit) > 1e4 else limit
    if mp.isnan(sign):
        return sign
    x = min(abs(x), mpf(2) ** 2200)
    with mp.extraprec(2 * max(0, mp.mag(x))):
        return sign * function(v, x)


def points(count: int) -> list[Tensor]:
    size = random_inputs.parameter(count, (0.5, 1, 30), high=1e5)
    v = random_inputs.mixed(size, size, -size, size * (torch.rand(count) < 0.8))
    offset = random_inputs.signs(count) * random_inputs.log_uniform(count, 1e-15, 1e-2)
    v = v.where(torch.rand(count) < 0.85, random_inputs.mixed(offset, 0.5 + offset))
    on_the_circle = (900 - v * v).abs().sqrt() * random_inputs.beside(count, (1,)) + 1e-3
    near_one = (v.abs() + 1e-3) * (0.6627 + 20 * torch.randn(count) / (v.abs() + 100))
    x = random_inputs.mixed(
        random_inputs.parameter(count, EDGES),
        random_inputs.parameter(count, EDGES),
        on_the_circle,
        near_one.abs(),
    )
    return [v, x]


def whole_below_zero(v: Tensor, x: Tensor) -> Tensor:
    """At such an order, log(I_v) changes beyond measure within a step."""
    return (v < 0) & (v == v.round())


def bessel(
    name: str, value: Callable[..., mpf], slope: Callable[..., mpf], scipy: Callable[..., Tensor]
) -> list[Spec]:
    parity = PARITIES.get(name, lambda n: mp.nan)
    exact = partial(on_the_half_line, value, parity)
    exact_slope = partial(on_the_half_line, slope, lambda n: -parity(n))
    return multivariate(
        Spec(
            name,
            (ORDER, POSITIVE),
            exact,
            exact_slope,
            allowance=Allowance.ZERO_CROSSING if "log" in name else None,
            # A logarithm crosses zero where its terms, of this size, cancel.
            cancelling=(lambda v, x: v.abs().clamp(max=1e3) + x.clamp(max=1) ** 2)
            if "log" in name
            else None,
            edges=EDGES,
            pole_at_zero=True,
            centered=centered_ratio if name == "iv_ratio" else None,
            singular=whole_below_zero if name in ("log_iv", "iv_ratio") else None,
            composite=scipy,
            sample_domain=points,
        )
    )


def iv(v: mpf, x: mpf) -> mpf:
    return scaled_i(v, x) * mp.exp(x)


def kv(v: mpf, x: mpf) -> mpf:
    return scaled_k(v, x) * mp.exp(-x)


SPECS = [
    *bessel("iv", iv, lambda v, x: iv(v, x) * i_log_slope(v, x), from_scipy("iv")),
    *bessel(
        "ive", scaled_i, lambda v, x: scaled_i(v, x) * (i_log_slope(v, x) - 1), from_scipy("ive")
    ),
    *bessel(
        "log_iv",
        lambda v, x: log(scaled_i(v, x)) + x,
        i_log_slope,
        from_scipy(lambda sp, v, x: sp.xlogy(1, sp.ive(v, x)) + x),
    ),
    *bessel("kv", kv, lambda v, x: kv(v, x) * k_log_slope(v, x), from_scipy("kv")),
    *bessel(
        "kve", scaled_k, lambda v, x: scaled_k(v, x) * (k_log_slope(v, x) + 1), from_scipy("kve")
    ),
    *bessel(
        "log_kv",
        lambda v, x: log(scaled_k(v, x)) - x,
        k_log_slope,
        from_scipy(lambda sp, v, x: sp.xlogy(1, sp.kve(v, x)) - x),
    ),
    *bessel(
        "iv_ratio",
        ratio,
        lambda v, x: 1 - ratio(v, x) * (ratio(v, x) + (2 * v - 1) / x),
        from_scipy(lambda sp, v, x: sp.ive(v, x) / sp.ive(v - 1, x)),
    ),
]
