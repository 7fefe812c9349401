"""E1 and Ei. The constants match math/exponential_integral.h."""

import mpmath as mp
from mpmath import mpf

from ..fit import Fit, absolute

ROOT = mp.findroot(mp.ei, 0.37)


def e1_correction(q: mpf) -> mpf:
    z = 3 / q - 3
    return mp.e1(z) * mp.exp(z) * (z + 0.75) - 1


def ei_fit(name: str, low: float, high: float, center: float) -> Fit:
    return Fit(
        name,
        "Ei(z) z / e^z - 1, where x = 1 / z",
        lambda t: mp.ei(1 / t) * mp.exp(-1 / t) / t - 1,
        (1 / high, 1 / low),
        absolute,
        center=center,
    )


FITS = [
    Fit(
        "e1_regular",
        "E1(x) + log(x)",
        lambda x: mp.e1(x) + mp.log(x),
        (0, 1),
        weight=lambda x: 1 / mp.e1(x),
        center=0.75,
    ),
    Fit(
        "e1_correction",
        "E1(z) e^z (z + 3/4) - 1, where x = 3 / (3 + z)",
        e1_correction,
        (0, 0.75),
        absolute,
        center=0.375,
    ),
    Fit(
        "ei_regular",
        "(Ei(x) - log(x / root)) / (x - root)",
        lambda x: (mp.ei(x) - mp.log(x / ROOT)) / (x - ROOT),
        (0, 4),
    ),
    ei_fit("ei_near", 4, 12, 0.15625),
    ei_fit("ei_middle", 12, 40, 0.046875),
    ei_fit("ei_far", 40, float("inf"), 0),
]
