"""The modified Bessel functions of the first kind. The constants match math/bessel_i.h."""

from functools import partial

import mpmath as mp
from mpmath import mpf

from ..fit import Fit

SPLIT = 4
SCALE = 5 / 32


def series_remainder(order: int, square: mpf) -> mpf:
    x = mp.sqrt(square)
    return (mp.besseli(order, x) / (x / 2) ** order - 1) / square


def series_weight(order: int, square: mpf) -> mpf:
    return square / (1 + square * series_remainder(order, square))


def correction(order: int, t: mpf) -> mpf:
    x = SCALE / t
    return mp.besseli(order, x) * mp.exp(-x) / mp.sqrt(t) - 1


FITS = [
    fit
    for order, leading in enumerate(["I0(z)", "2 I1(z) / z"])
    for fit in (
        Fit(
            f"i{order}_remainder",
            f"({leading} - 1) / x, where x = z^2",
            partial(series_remainder, order),
            (0, SPLIT**2),
            weight=partial(series_weight, order),
            tolerance=0.25 if order else 0.015,  # I0 has the tighter bound
        ),
        Fit(
            f"i{order}_correction",
            f"I{order}(z) / (e^z sqrt(x)) - 1, where x = 5 / (32 z)",
            partial(correction, order),
            (0, SCALE / SPLIT),
            weight=lambda t: 1,
            center=SCALE / SPLIT / 2,
        ),
    )
]
