"""The Airy function Ai (order 0) and its derivative (order 1). The constants match math/airy.h."""

from functools import cache, partial

import mpmath as mp
from mpmath import mpf

from ..fit import Fit, absolute


def argument(zeta: mpf) -> mpf:
    return mp.cbrt(1.5 * zeta) ** 2


def decaying(order: int, q: mpf) -> mpf:
    zeta = 2 / q - 2
    z = argument(zeta)
    return abs(mp.airyai(z, order)) * mp.exp(zeta) * z ** (0.25 - order / 2) * 4 - 1


@cache
def wave(order: int, q: mpf) -> mp.mpc:
    """Bi + iAi at -z, over its leading behaviour."""
    zeta = 4 / q - 4
    z = argument(zeta)
    leading = 2 / mp.pi * z ** (order / 2 - 0.25) * mp.expj(zeta + mp.pi * (0.25 - order / 2))
    return mp.mpc(mp.airybi(-z, order), mp.airyai(-z, order)) / leading


def modulus(order: int, q: mpf) -> mpf:
    return abs(wave(order, q)) - 1


def phase(order: int, q: mpf) -> mpf:
    return mp.arg(wave(order, q)) / mp.pi


WAVE = "where x = 4 / (4 + zeta)"

FITS = [
    fit
    for n, name in enumerate(["Ai", "Ai'"])
    for fit in (
        Fit(
            f"airy{n}_central",
            f"{name}(x)",
            partial(mp.airyai, derivative=n),
            (-2, 1),
            lambda _: 4,
            center=-0.25,
        ),
        Fit(
            f"airy{n}_decay",
            f"4 |{name}(z)| e^zeta z^{0.25 - n / 2} - 1, where x = 2 / (2 + zeta)",
            partial(decaying, n),
            (0, 0.75),
            absolute,
            tolerance=0.5,
            center=0.375,
        ),
        Fit(
            f"airy{n}_modulus",
            f"The modulus of {name}(-z) times z^{0.25 - n / 2} pi / 2, less 1, {WAVE}",
            partial(modulus, n),
            (0, 0.68),
            absolute,
            tolerance=0.5,
            center=0.25,
        ),
        Fit(
            f"airy{n}_phase",
            f"The phase of {name}(-z) in half turns, less zeta / pi + {0.25 - n / 2}, {WAVE}",
            partial(phase, n),
            (0, 0.68),
            lambda _: mp.pi,
            tolerance=0.5,
            center=0.25,
        ),
    )
]
