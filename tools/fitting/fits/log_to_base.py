"""The logarithms to the bases 2 and 10, of a significand in float."""

import mpmath as mp
from mpmath import mpf

from ..fit import DIGITS, Fit


def remainder(base: int) -> Fit:
    def function(x: mpf) -> mpf:
        slope = 1 / mp.log(base)
        return slope * (mp.log1p(x) / x if x else 1) - mpf(slope, prec=DIGITS["float"])

    return Fit(
        f"log{base}_remainder",
        f"log{base}(1 + x) / x - c, where c is the float nearest to log{base}(e)",
        function,
        (-0.3271, 0.3461),
        weight=lambda x: mp.log(base),
        tolerance=0.1,
        only_in="float",
    )


FITS = [remainder(2), remainder(10)]
