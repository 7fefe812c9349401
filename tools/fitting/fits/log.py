"""The logarithm of a significand."""

import mpmath as mp

from ..fit import Fit

FITS = [
    Fit(
        "log1p_remainder",
        "(log(1 + x) - x) / x^2",
        lambda x: (mp.log1p(x) - x) / x**2,
        (-0.25, 0.5),
        weight=lambda x: abs(x**2 / mp.log1p(x)) + 1e-3,  # never zero, for the exchange
        tolerance=0.3,
    ),
]
