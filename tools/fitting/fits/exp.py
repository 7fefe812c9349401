"""The exponential on its reduced range."""

import mpmath as mp

from ..fit import Fit

HALF_LN2 = 0.3467  # ln(2) / 2, plus the slack that a rounded quotient leaves

FITS = [
    Fit(
        "exp_remainder",
        "(e^x - 1 - x) / x^2",
        lambda x: (mp.expm1(x) - x) / x**2,
        (-HALF_LN2, HALF_LN2),
        weight=lambda x: x**2 / mp.expm1(x) + mp.sign(x) * 1e-3,  # never zero, for the exchange
        tolerance=0.3,
    ),
]
