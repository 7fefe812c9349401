"""The error function, its tails and its inverse. The constants match math/erf.h and erfinv.h."""

from functools import cache

import mpmath as mp
from mpmath import mpf

from ..fit import Fit


def erfcx(z: mpf) -> mpf:
    return mp.hyperu(0.5, 0.5, z * z) / mp.sqrt(mp.pi) if z > 20 else mp.exp(z * z) * mp.erfc(z)


def erfcx_correction(q: mpf) -> mpf:
    z = 3 / q - 3
    return erfcx(z) * (1.75 * z + 1) - 1


def erfcx_slope_ratio(q: mpf) -> mpf:
    z = 3 / q - 3
    return (2 * z * erfcx(z) - 2 / mp.sqrt(mp.pi)) * (z + 1) ** 2


def mills_correction(q: mpf) -> mpf:
    z = 4 / q - 4
    return erfcx(z / mp.sqrt(2)) * (1.25 * z + 1) - 1


@cache
def erfinv_ratio(w: mpf) -> mpf:
    """erfinv(z) / z, where w = -log(1 - z^2)."""
    z = mp.sqrt(-mp.expm1(-w))
    log_complement = -w - mp.log1p(z)
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_complement, 0.9 * mp.sqrt(w)) / z


def quantile_fits(name: str, what: str, scale: mpf) -> list[Fit]:
    return [
        Fit(
            f"{name}_central",
            f"{what} / z, where x = -log(1 - z^2)",
            lambda w: scale * erfinv_ratio(w),
            (0, 6),
            center=3,
        ),
        Fit(
            f"{name}_tail",
            f"{what} / (z sqrt(w)), where w = -log(1 - z^2) = x^-4",
            lambda x: scale * erfinv_ratio(x**-4) * x**2,
            (0.405, 0.639),
            center=0.5,
        ),
    ]


FITS = [
    Fit(
        "erf_series",
        "erf(z) / z - 1, where x = z^2",
        lambda x: mp.erf(mp.sqrt(x)) / mp.sqrt(x) - 1,
        (0, 1),
        weight=lambda x: 1,
    ),
    Fit(
        "log_erfc",
        "log(erfc(x))",
        lambda x: mp.log(mp.erfc(x)),
        (1, 6),
        single_interval=(1, 4),
        weight=lambda x: mp.erfc(x) / mp.erf(x),
        center=1.5,
    ),
    Fit(
        "erfcx_correction",
        "erfcx(z) (1 + 7 z / 4) - 1, where x = 3 / (3 + z)",
        erfcx_correction,
        (0, 1),
        lambda x: 1,
        center=0.5,
    ),
    Fit(
        "mills_correction",
        "erfcx(z / sqrt(2)) (1 + 5 z / 4) - 1, where x = 4 / (4 + z)",
        mills_correction,
        (0, 1),
        lambda x: 1,
        center=0.5,
    ),
    Fit(
        "erfcx_slope_ratio",
        "erfcx'(z) (1 + z)^2, where x = 3 / (3 + z)",
        erfcx_slope_ratio,
        (0, 1),
        center=0.5,
        tolerance=2,
    ),
    *quantile_fits("erfinv", "erfinv(z)", mpf(1)),
    *quantile_fits("ndtri", "ndtri((1 + z) / 2)", mp.sqrt(2)),
    Fit(
        "ndtri_far_tail",
        "The same as ndtri_tail, for probabilities that 1 - p could not hold",
        lambda x: mp.sqrt(2) * erfinv_ratio(x**-4) * x**2,
        (0.191, 0.406),
        center=0.3125,
    ),
]
