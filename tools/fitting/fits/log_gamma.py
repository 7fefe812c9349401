"""The log-gamma function and its derivatives. The constants match math/log_gamma.h."""

import mpmath as mp
from mpmath import mpf

from ..fit import Fit
from ..piecewise import Intervals, Piecewise

ROOT = mp.findroot(mp.digamma, 1.46)
BELOW_STIRLING = Intervals(-0.5, 4, binades=4)


def digamma_ratio(s: mpf) -> mpf:
    z = (2 + 4 * s) / (1 - s)
    return (z * mp.digamma(z + 1) - 1) / (z - ROOT)


def stirling(x: mpf) -> mpf:
    z = 1 / mp.sqrt(x)
    return z * (mp.loggamma(z) - (z - 0.5) * mp.log(z) + z - mp.log(2 * mp.pi) / 2)


def digamma_stirling(x: mpf) -> mpf:
    z = 1 / mp.sqrt(x)
    return (mp.digamma(z) - mp.log(z) + 0.5 / z) / x


def trigamma_ratio(s: mpf) -> mpf:
    z = 2 * s / (1 - s)
    return z * z * mp.psi(1, z) - z


FITS = [
    Piecewise(
        "lgamma_ratio_piece",
        "lgamma(1 + x) / (x (x - 1))",
        lambda x: mp.loggamma(1 + x) / (x * (x - 1)),
        single=BELOW_STIRLING,
        double=BELOW_STIRLING,
    ),
    Fit(
        "stirling_remainder",
        "z (lgamma(z) - (z - 1/2) log(z) + z - log(2 pi) / 2), where x = 1 / z^2",
        stirling,
        (0, 1 / 16),
        weight=lambda x: 1 / 4,
        tolerance=0.5,
    ),
    Fit(
        "digamma_ratio",
        "z digamma(z) / (z - root), where x = (z - 2) / (z + 4)",
        digamma_ratio,
        (-0.264, 0.25),
    ),
    Fit(
        "digamma_remainder",
        "z^2 (digamma(z) - log(z) + 1 / (2 z)), where x = 1 / z^2",
        digamma_stirling,
        (0, 1 / 16),
        weight=lambda x: x,
    ),
    Fit(
        "trigamma_remainder",
        "z^2 trigamma(z) - z, where x = z / (2 + z)",
        trigamma_ratio,
        (0, 1),
        weight=lambda s: 1 / (2 * s / (1 - s) + 0.5),
        center=0.5,
    ),
]
