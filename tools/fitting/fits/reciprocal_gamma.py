"""1 / gamma(1 + z) for |z| <= 1/2, whole for math/gamma_function.h and in parts for bessel_kv.h."""

import mpmath as mp
from mpmath import mpf

from ..fit import Fit


def part(sign: int, square: mpf) -> mpf:
    z = mp.sqrt(square)
    return (mp.rgamma(1 - z) + sign * mp.rgamma(1 + z)) / 2


# The parts are fitted wider and tighter than their values need, because they are differentiated.

FITS = [
    Fit(
        "reciprocal_gamma_remainder",
        "(1 / gamma(1 + x) - 1) / x",
        lambda x: (mp.rgamma(1 + x) - 1) / x,
        (-0.5, 0.5),
        weight=lambda x: mp.gamma(1 + x) / 2,
    ),
    Fit(
        "reciprocal_gamma_even",
        "(1 / gamma(1 - z) + 1 / gamma(1 + z)) / 2, where x = z^2",
        lambda x: part(1, x),
        (0, 0.3),
        tolerance=0.02,
    ),
    Fit(
        "reciprocal_gamma_odd",
        "(1 / gamma(1 - z) - 1 / gamma(1 + z)) / (2 z), where x = z^2",
        lambda x: part(-1, x) / mp.sqrt(x),
        (0, 0.3),
        tolerance=0.02,
    ),
]
