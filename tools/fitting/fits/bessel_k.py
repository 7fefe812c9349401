"""The modified Bessel functions of the second kind. The constants match math/bessel_k.h."""

from functools import cache, partial

import mpmath as mp
from mpmath import mpf

from ..fit import Fit, absolute


@cache
def normalized(order: int, q: mpf) -> mpf:
    z = 3 / q - 3
    return mp.besselk(order, z) * mp.exp(z) * mp.sqrt(z) / 1.25


def k0_regular(x: mpf) -> mpf:
    z = mp.sqrt(x)
    return mp.besselk(0, z) + mp.log(z) * mp.besseli(0, z)


def k1_regular(x: mpf) -> mpf:
    z = mp.sqrt(x)
    return (mp.besselk(1, z) - 1 / z - mp.log(z) * mp.besseli(1, z)) / z


def correction(order: int, q: mpf) -> mpf:
    return normalized(order, q) - 1


FITS = [
    Fit("k0_regular", "K0(z) + log(z) I0(z), where x = z^2", k0_regular, (0, 1)),
    Fit("k1_regular", "(K1(z) - 1 / z - log(z) I1(z)) / z, where x = z^2", k1_regular, (0, 1)),
    *(
        Fit(
            f"k{n}_correction",
            f"K{n}(z) e^z sqrt(z) / 1.25 - 1, where x = 3 / (3 + z)",
            partial(correction, n),
            (0, 0.75),
            absolute,
            center=0.375,
        )
        for n in (0, 1)
    ),
    Fit(
        "k0e_slope_ratio",
        "(K0(z) - K1(z)) e^z z^1.5 / 1.25, where x = 3 / (3 + z)",
        lambda q: (normalized(0, q) - normalized(1, q)) * (3 / q - 3),
        (0, 0.75),
        tolerance=0.5,
        center=0.375,
    ),
]
