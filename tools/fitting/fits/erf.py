"""The error function, its tails and its inverse. The constants match math/erf.h and erfinv.h."""

from functools import cache, partial

import mpmath as mp
from mpmath import mpf

from ..fit import Fit, absolute


def erfcx(z: mpf) -> mpf:
    return mp.hyperu(0.5, 0.5, z * z) / mp.sqrt(mp.pi) if z > 20 else mp.exp(z * z) * mp.erfc(z)


def erfcx_correction(s: mpf) -> mpf:
    z = 3 * s / (1 - s)
    return erfcx(z) * (1.75 * z + 1) - 1


def erfcx_slope_ratio(q: mpf) -> mpf:
    z = 3 / q - 3
    return (2 * z * erfcx(z) - 2 / mp.sqrt(mp.pi)) * (z + 1) ** 2


def mills_correction(scale: float, s: mpf) -> mpf:
    z = scale * s / (1 - s)
    return erfcx(z / mp.sqrt(2)) * (1.25 * z + 1) - 1


@cache
def erfinv_ratio(w: mpf) -> mpf:
    """erfinv(z) / z, where w = -log(1 - z^2)."""
    z = mp.sqrt(-mp.expm1(-w))
    log_complement = -w - mp.log1p(z)
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_complement, 0.9 * mp.sqrt(w)) / z


def central_fit(name: str, what: str, scale: mpf) -> Fit:
    formula = f"{what} / z, where x = -log(1 - z^2)"
    return Fit(name, formula, lambda w: scale * erfinv_ratio(w), (0, 6), center=2.5)


def tail_fit(name: str, interval: tuple[float, float], center: float) -> Fit:
    formula = "erfinv(z) / (z sqrt(w)) - 1, where w = -log(1 - z^2) = x^-4"
    return Fit(
        name, formula, lambda x: erfinv_ratio(x**-4) * x**2 - 1, interval, absolute, center=center
    )


FITS = [
    Fit(
        "erf_series",
        "erf(z) / z - 1, where x = z^2",
        lambda x: mp.erf(mp.sqrt(x)) / mp.sqrt(x) - 1,
        (0, 1),
        weight=absolute,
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
        "erfcx(z) (1 + 7 z / 4) - 1, where x = z / (3 + z)",
        erfcx_correction,
        (0, 1),
        absolute,
        center=0.5,
    ),
    Fit(
        "mills_correction",
        "erfcx(z / sqrt(2)) (1 + 5 z / 4) - 1, where x = z / (4 + z)",
        partial(mills_correction, 4),
        (0, 1),
        absolute,
        center=0.5,
    ),
    Fit(
        "normal_tail_correction",
        "The same, where x = z / (3.5 + z), as far as the tail is representable",
        partial(mills_correction, 3.5),
        (0, 39 / (3.5 + 39)),
        absolute,
        single_interval=(0, 14.6 / (3.5 + 14.6)),
        tolerance=0.4,
        center=0.375,
    ),
    Fit(
        "erfcx_slope_ratio",
        "erfcx'(z) (1 + z)^2, where x = 3 / (3 + z)",
        erfcx_slope_ratio,
        (0, 1),
        center=0.5,
        tolerance=2,
    ),
    central_fit("erfinv_central", "erfinv(z)", mpf(1)),
    central_fit("ndtri_central", "ndtri((1 + z) / 2)", mp.sqrt(2)),
    tail_fit("erfinv_tail", (0.405, 0.639), 0.5),
    tail_fit("erfinv_far_tail", (0.191, 0.406), 0.3125),
]
