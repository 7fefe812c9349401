"""The Bessel functions of orders 0 and 1, and Airy's."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import mpmath as mp
import torch
from mpmath import mpf
from torch import Tensor

from specs.bounds import Allowance, ulp
from specs.references.elementary import (
    exp,
)
from specs.spec import (
    GRAD,
    NARROW,
    Spec,
    Uniform,
)

I_EDGES = (4, 88.72, 91.9, 174, 709.78, 713.98, 1416)
K_EDGES = (1, 50, 85.3, 101.9, 174, 705.3, 742.1, 1416)
JY_EDGES = (0.8936, 2, 2.1971, 2.4048, 3.8317, 5.5, 328049.34, 2**19, 2**48, 1e22, 1e300)
USUAL = Uniform(-10, 10)
POSITIVE = Uniform(0.01, 10)


def bessel_i(order: int, x: mpf) -> mpf:
    magnitude = mp.inf if abs(x) > 1e4 else mp.besseli(order, abs(x))
    return magnitude * (-1 if x < 0 and order % 2 else 1)


def i0_derivative(n: int, x: mpf) -> mpf:
    return sum(mp.binomial(n, k) * bessel_i(abs(n - 2 * k), x) for k in range(n + 1)) / 2**n


def asymptotic(order: int, sign: int, x: mpf, derivative: int) -> mpf:
    """The series of e^-x I (sign -1) or e^x K (sign 1), for x > 60, or of its derivative."""
    total, term = 0, mp.sqrt(mp.pi / 2 if sign > 0 else 1 / (2 * mp.pi)) / mp.sqrt(x)
    for k in range(70):
        total += term * (-(k + 0.5) / x) ** derivative
        term *= sign * (4 * order**2 - (2 * k + 1) ** 2) / (8 * (k + 1) * x)
    return total


def scaled_i(order: int, x: mpf, derivative: int = 0) -> mpf:
    a = abs(x)
    if a > 60:
        value = asymptotic(order, -1, a, derivative)
    else:
        value = mp.besseli(order, a)
        value = (i0_derivative(order + 1, a) - value if derivative else value) * mp.exp(-a)
    return value * mp.sign(x) ** ((order + derivative) % 2)


def k_series(order: int, x: mpf) -> mpf:
    """DLMF 10.31.1. mpmath's besselk takes a slow limit at integer orders."""
    with mp.extraprec(int(3 * x) + 10):
        total, term, k = order / x, (x / 2) ** order, 0
        digammas = 2 * mp.log(x / 2) + 2 * mp.euler - order
        while k < 2 or abs(term) > abs(total) * mp.eps:
            total += term * digammas * (order - 0.5)
            k += 1
            term *= x * x / (4 * k * (k + order))
            digammas -= mpf(1) / k + mpf(1) / (k + order)
        return total


def scaled_k(order: int, x: mpf, derivative: int = 0) -> mpf:
    if x <= 0:
        return mp.nan if x else mp.inf * (-1) ** derivative
    if x > 60:
        return asymptotic(order, 1, x, derivative)
    return (
        k_series(order, x) + bessel_k(order, x, 1) if derivative else k_series(order, x)
    ) * mp.exp(x)


def bessel_k(order: int, x: mpf, derivative: int = 0) -> mpf:
    if derivative and x > 0:
        return -bessel_k(1 - order, x) - order * bessel_k(1, x) / x
    return scaled_k(order, x, derivative) * exp(-x)


def oscillating(
    function: Callable[[int, mpf], mpf], order: int, x: mpf, derivative: int = 0
) -> mpf:
    if function is mp.bessely and x <= 0:
        return mp.nan if x else -mp.inf * (-1) ** derivative
    if mp.isinf(x):
        return 0
    if derivative:
        return (
            -function(1, x) if order == 0 else function(0, x) - (function(1, x) / x if x else 0.5)
        )
    return function(order, x)


def envelope(x: Tensor) -> Tensor:
    """Of J and Y, from just before their first root."""
    return (2 / torch.pi / x.abs()).sqrt().where(x.abs() > 0.5, 0)


def spherical_j0(x: mpf, derivative: int = 0) -> mpf:
    if mp.isinf(x):
        return 0
    if not derivative:
        return mp.sinc(x)
    return -x / 3 if abs(x) < 1e-15 else (mp.cos(x) - mp.sinc(x)) / x


def spherical_envelope(x: Tensor) -> Tensor:
    return x.reciprocal().where(x.abs() > 2, 0)


def airy(x: mpf, derivative: int = 0) -> mpf:
    if mp.isinf(x):
        return mp.nan if derivative and x < 0 else 0
    return mp.airyai(min(x, mpf(1000)), derivative)


def airy_envelope(x: Tensor, power: float = -0.25) -> Tensor:
    return (x.abs() ** power / torch.pi**0.5).where(x < -0.5, 0)


def wave_reference(kind: str, order: int, x: Tensor) -> Tensor:
    """SciPy, whose phase is lost for a huge x, and from 100 on Hankel's expansion (DLMF 10.17)."""
    from scipy import special

    a, mu = x.abs(), 4 * order**2
    t = a.reciprocal()
    p = 1 - (mu - 1) * (mu - 9) / 128 * t * t
    q = t * ((mu - 1) / 8 - (mu - 1) * (mu - 9) * (mu - 25) / 3072 * t * t)
    far = torch.zeros_like(x)
    if (a > 100).any():
        shift = (2 * order + 1) * math.pi / 4 + (math.pi / 2 if kind == "y" else 0)
        sin, cos = a.sin(), a.cos()
        in_phase = cos * math.cos(shift) + sin * math.sin(shift)
        quadrature = sin * math.cos(shift) - cos * math.sin(shift)
        far = (2 / math.pi * t).sqrt() * (p * in_phase - q * quadrature)
        far = far.where(x > 0, far * ((-1) ** order if kind == "j" else math.nan))
    near = ~(a > 100)
    far[near] = torch.from_numpy(getattr(special, f"{kind}{order}")(x[near].numpy()))
    return far


def airy_reference(x: Tensor) -> Tensor:
    """SciPy, which is slow for a large |x|, and there two terms of DLMF 9.7.9."""
    from scipy import special

    zeta = 2 / 3 * x.clamp(-1e6, -1) ** 2 / x.clamp(-1e6, -1).neg().sqrt()
    angle = zeta - math.pi / 4
    wave = (1 - 385 / 10368 / zeta**2) * angle.cos() + 5 / 72 / zeta * angle.sin()
    result = wave * airy_envelope(x)
    near = ~(x.abs() > 64)
    result[near] = torch.from_numpy(special.airy(x[near].numpy())[0])
    return result


def of_order(
    name: str, function: Callable[..., mpf], order: int, usual: Uniform, **fields: Any
) -> Spec:
    value = partial(function, order)
    return Spec(name.format(order), (usual,), value, partial(value, derivative=1), **fields)


def wave(kind: str, order: int) -> Spec:
    function, usual = (
        (mp.besselj, Uniform(-20, 20)) if kind == "j" else (mp.bessely, Uniform(0.01, 20))
    )
    return of_order(
        f"bessel_{kind}{order}",
        partial(oscillating, function),
        order,
        usual,
        allowance=Allowance.ENVELOPE,
        cancelling=envelope,
        slope_cancelling=envelope,
        edges=JY_EDGES,
        reference=partial(wave_reference, kind, order),
    )


SPECS = [
    Spec("i0", (USUAL,), partial(bessel_i, 0), partial(bessel_i, 1), bound=ulp(3), edges=I_EDGES),
    Spec("i1", (USUAL,), partial(bessel_i, 1), partial(i0_derivative, 2), edges=I_EDGES),
    Spec("i0_backward", (GRAD, USUAL, 1)),
    of_order("i0e", scaled_i, 0, USUAL, edges=(4, 50, 1e6)),
    of_order(
        "i1e",
        scaled_i,
        1,
        USUAL,
        slope_cancelling=lambda x: torch.where((x.abs() - 2).abs() < 1.2, 0.2, 0),
        edges=(1.5451, 4, 50, 1e6),
    ),
    *(of_order("modified_bessel_k{}", bessel_k, n, POSITIVE, edges=K_EDGES) for n in (0, 1)),
    *(of_order("scaled_modified_bessel_k{}", scaled_k, n, POSITIVE, edges=K_EDGES) for n in (0, 1)),
    *(wave(kind, order) for kind in "jy" for order in (0, 1)),
    Spec(
        "spherical_bessel_j0",
        (Uniform(-20, 20),),
        spherical_j0,
        partial(spherical_j0, derivative=1),
        allowance=Allowance.ENVELOPE,
        cancelling=spherical_envelope,
        slope_cancelling=spherical_envelope,
        edges=(1.5, 2.25, 3.14159265, 4.4934, 2**19, 2**48),
    ),
    Spec(
        "airy_ai",
        (USUAL,),
        airy,
        partial(airy, derivative=1),
        bound=ulp(8),
        allowance=Allowance.ENVELOPE,
        cancelling=airy_envelope,
        slope_cancelling=partial(airy_envelope, power=0.25),
        edges=(1.0188, 2, 2.3381, 25.3, 28.6, 40, 103.9, 107.5, 160, 99_990, 999_999_000),
        lowest={torch.float64: -1e9, **dict.fromkeys((torch.float32, *NARROW), -1e5)},
        reference=airy_reference,
    ),
]
