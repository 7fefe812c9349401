"""The arcsine and the arctangent near zero, as polynomials in x = t^2."""

from collections.abc import Callable

import mpmath as mp
from mpmath import mpf

from ..fit import Fit


def remainder(name: str, function: Callable[[mpf], mpf], of: str, largest: float) -> Fit:
    def ratio(x: mpf) -> mpf:
        return function(mp.sqrt(x)) / mp.sqrt(x)

    return Fit(
        name,
        f"({of}(t) / t - 1) / x, where x = t^2",
        lambda x: (ratio(x) - 1) / x,
        (0, largest**2),
        weight=lambda x: x / ratio(x),
        tolerance=0.12,
    )


FITS = [
    remainder("arcsine_remainder", mp.asin, "asin", 0.5),
    remainder("arctangent_remainder", mp.atan, "atan", 0.6),
]
