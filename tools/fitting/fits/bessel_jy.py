"""The Bessel functions J and Y. The constants match math/bessel_jy.h."""

from functools import cache, partial

import mpmath as mp
from mpmath import mpf

from ..fit import Fit, absolute


@cache
def hankel(order: int, q: mpf) -> mp.mpc:
    """J + iY, over its leading behaviour, at z = 4 / q - 4."""
    z = 4 / q - 4
    leading = mp.sqrt(6.25 / z) / mp.pi * mp.expj(z - mp.pi * (2 * order + 1) / 4)
    return mp.mpc(mp.besselj(order, z), mp.bessely(order, z)) / leading


def modulus(order: int, q: mpf) -> mpf:
    return abs(hankel(order, q)) - 1


def phase(order: int, q: mpf) -> mpf:
    return mp.arg(hankel(order, q)) / mp.pi


def j_remainder(order: int, x: mpf) -> mpf:
    z = mp.sqrt(x)
    return (mp.besselj(order, z) / (z / 2) ** order - 1) / x


def y_regular(order: int, x: mpf) -> mpf:
    z = mp.sqrt(x)
    singular = 2 / mp.pi * (mp.log(z) * mp.besselj(order, z) - order / z)
    return (mp.bessely(order, z) - singular) / z**order


FAR = "where x = 4 / (4 + z)"

FITS = [
    fit
    for n, leading, regular in [
        (0, "J0(z)", "Y0(z) - 2 / pi log(z) J0(z)"),
        (1, "2 J1(z) / z", "(Y1(z) - 2 / pi (log(z) J1(z) - 1 / z)) / z"),
    ]
    for fit in (
        Fit(
            f"j{n}_remainder",
            f"({leading} - 1) / x, where x = z^2",
            partial(j_remainder, n),
            (0, 4),
            lambda x: 2 * x,
        ),
        Fit(
            f"y{n}_regular", f"{regular}, where x = z^2", partial(y_regular, n), (0, 4), lambda _: 2
        ),
        Fit(
            f"modulus{n}_correction",
            f"|J{n} + iY{n}| pi sqrt(z) / 2.5 - 1, {FAR}",
            partial(modulus, n),
            (0, 2 / 3),
            absolute,
            center=0.25,
        ),
        Fit(
            f"phase{n}_correction",
            f"(arg(J{n} + iY{n}) - z) / pi + {2 * n + 1}/4, {FAR}",
            partial(phase, n),
            (0, 2 / 3),
            lambda _: mp.pi,
            center=0.25,
        ),
    )
]
