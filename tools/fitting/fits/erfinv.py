"""The inverse error function. The intervals match math/erfinv.h."""

from functools import cache

import mpmath as mp
from mpmath import mpf

from ..fit import Fit, absolute
from ..piecewise import Intervals, Piecewise

CENTRAL = Intervals(1 - 2**-8, 0, binades=8)


@cache
def erfinv_ratio(w: mpf) -> mpf:
    """erfinv(z) / z, where w = -log(1 - z^2)."""
    z = mp.sqrt(-mp.expm1(-w))
    log_complement = -w - mp.log1p(z)
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) - log_complement, 0.9 * mp.sqrt(w)) / z


def erfinv_of_tail(w: mpf) -> mpf:
    """erfinv(1 - e^-w)"""
    return mp.findroot(lambda y: mp.log(mp.erfc(y)) + w, 0.9 * mp.sqrt(w))


def central_fit(name: str, what: str, scale: mpf) -> Fit:
    formula = f"{what} / z, where x = -log(1 - z^2)"
    return Fit(name, formula, lambda w: scale * erfinv_ratio(w), (0, 6), center=2.5)


def tail_fit(name: str, interval: tuple[float, float], center: float) -> Fit:
    formula = "erfinv(z) / (z sqrt(w)) - 1, where w = -log(1 - z^2) = x^-4"
    return Fit(
        name, formula, lambda x: erfinv_ratio(x**-4) * x**2 - 1, interval, absolute, center=center
    )


FITS = [
    Piecewise("erfinv_piece", "erfinv(x)", mp.erfinv, CENTRAL, CENTRAL, from_origin=True),
    Piecewise(
        "erfinv_tail_piece",
        "erfinv(1 - e^-x)",
        erfinv_of_tail,
        single=Intervals(5.5, 16.7, binades=2),
        double=Intervals(5.5, 36.8, binades=2),
    ),
    central_fit("erfinv_central", "erfinv(z)", mpf(1)),
    central_fit("ndtri_central", "ndtri((1 + z) / 2)", mp.sqrt(2)),
    tail_fit("erfinv_tail", (0.405, 0.639), 0.5),
    tail_fit("erfinv_far_tail", (0.191, 0.406), 0.3125),
]
