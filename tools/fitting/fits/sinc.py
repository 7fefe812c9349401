"""sin(pi z) / (pi z) and its relatives, as polynomials in z^2."""

import mpmath as mp
from mpmath import mpf

from ..fit import Fit


def sinc(square: mpf) -> mpf:
    return mp.sincpi(mp.sqrt(square))


def sinc_slope(square: mpf) -> mpf:
    return (mp.cospi(mp.sqrt(square)) - sinc(square)) / square


def cotangent(square: mpf) -> mpf:
    return mp.cospi(mp.sqrt(square)) / sinc(square) / (0.25 - square)


FITS = [
    Fit(
        "sinc_remainder",
        "(sinc(z) - 1) / x, where x = z^2",
        lambda x: (sinc(x) - 1) / x,
        (0, 0.25),
        weight=lambda x: x / sinc(x),
    ),
    Fit("sinc_slope_series", "sinc'(z) / z, where x = z^2", sinc_slope, (0, 0.75**2)),
    Fit("cotangent_series", "pi z cot(pi z) / (1/4 - x), where x = z^2", cotangent, (0, 0.25)),
    Fit(
        "cosecant_remainder",
        "(1 / sinc(z)^2 - 1) / x, where x = z^2",
        lambda x: (sinc(x) ** -2 - 1) / x,
        (0, 0.25),
        weight=lambda x: x * sinc(x) ** 2,
    ),
]
