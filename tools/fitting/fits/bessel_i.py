"""The modified Bessel functions of the first kind. The constants match math/bessel_i.h."""

from functools import partial

import mpmath as mp
from mpmath import mpf

from ..fit import Fit, absolute

SERIES_BELOW = 4
SCALE = 5 / 32


def series_remainder(order: int, square: mpf) -> mpf:
    x = mp.sqrt(square)
    return (mp.besseli(order, x) / (x / 2) ** order - 1) / square


def series_weight(order: int, square: mpf) -> mpf:
    return square / (1 + square * series_remainder(order, square))


def correction(order: int, t: mpf) -> mpf:
    x = SCALE / t
    return mp.besseli(order, x) * mp.exp(-x) / mp.sqrt(t) - 1


def scaled(order: int, z: mpf) -> mpf:
    return mp.besseli(order, z) * mp.exp(-z)


def near_slope(order: int, z: mpf) -> mpf:
    return ((scaled(abs(order - 1), z) + scaled(order + 1, z)) / 2 - scaled(order, z)) * (
        1 + z
    ) ** 2


def far_slope(order: int, t: mpf) -> mpf:
    z = 1 / t
    return near_slope(order, z) / (1 + z) ** 2 * z**1.5


FITS = [
    fit
    for order, leading in enumerate(["I0(z)", "2 I1(z) / z"])
    for fit in (
        Fit(
            f"i{order}_remainder",
            f"({leading} - 1) / x, where x = z^2",
            partial(series_remainder, order),
            (0, SERIES_BELOW**2),
            weight=partial(series_weight, order),
            tolerance=0.25 if order else 0.015,  # I0 has the tighter bound
        ),
        Fit(
            f"i{order}_correction",
            f"I{order}(z) / (e^z sqrt(x)) - 1, where x = 5 / (32 z)",
            partial(correction, order),
            (0, SCALE / SERIES_BELOW),
            weight=lambda t: 1,
            center=SCALE / SERIES_BELOW / 2,
        ),
    )
]

# I0 and I1 scaled by e^-z, and their derivatives.
FITS += [
    Fit(
        "i0e_near",
        "i0e(x) (1 + x) - 1",
        lambda x: scaled(0, x) * (1 + x) - 1,
        (0, SERIES_BELOW),
        absolute,
        center=2,
    ),
    Fit(
        "i1e_near",
        "i1e(x) (2 + 3 x / 2 + 7 x^2 / 8) / x - 1",
        lambda x: scaled(1, x) * (2 + 1.5 * x + 0.875 * x * x) / x - 1,
        (0, SERIES_BELOW),
        absolute,
        center=2,
    ),
    *(
        fit
        for n in (0, 1)
        for fit in (
            Fit(
                f"i{n}e_slope_near",
                f"i{n}e'(x) (1 + x)^2",
                partial(near_slope, n),
                (0, SERIES_BELOW),
                lambda _: 2,
                tolerance=1,
                center=2,
            ),
            Fit(
                f"i{n}e_slope_far",
                f"i{n}e'(z) z^1.5, where x = 1 / z",
                partial(far_slope, n),
                (0, 1 / SERIES_BELOW),
                tolerance=3,
                center=0.125,
            ),
        )
    ),
]
