"""I0 and I1 scaled by e^-z, and their derivatives. The constants match math/bessel_i.h."""

from functools import partial

import mpmath as mp
from mpmath import mpf

from ..fit import Fit, absolute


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
    Fit(
        "i0e_near",
        "i0e(x) (1 + x) - 1",
        lambda x: scaled(0, x) * (1 + x) - 1,
        (0, 4),
        absolute,
        center=2,
    ),
    Fit(
        "i1e_near",
        "i1e(x) (2 + 3 x / 2 + 7 x^2 / 8) / x - 1",
        lambda x: scaled(1, x) * (2 + 1.5 * x + 0.875 * x * x) / x - 1,
        (0, 4),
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
                (0, 4),
                lambda _: 2,
                tolerance=1,
                center=2,
            ),
            Fit(
                f"i{n}e_slope_far",
                f"i{n}e'(z) z^1.5, where x = 1 / z",
                partial(far_slope, n),
                (0, 0.25),
                tolerance=3,
                center=0.125,
            ),
        )
    ),
]
