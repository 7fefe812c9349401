"""The error function and its tails. The constants match math/erf.h."""

from functools import partial

import mpmath as mp
from mpmath import mpf

from ..fit import Fit, absolute
from ..piecewise import Intervals, Piecewise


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


FITS = [
    Piecewise(
        "erf_piece",
        "erf(x)",
        mp.erf,
        single=Intervals(0, 4, binades=2),
        double=Intervals(0, 6, binades=2),
        from_origin=True,
    ),
    Piecewise(
        "log_erfcx_piece",
        "log(erfcx(x))",
        lambda x: mp.log(erfcx(x)),
        single=Intervals(0, 10.1, binades=4),
        double=Intervals(0, 27.3, binades=4),
        is_exponent=True,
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
]
