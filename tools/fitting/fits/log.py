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
    Fit(
        "atanh_remainder",
        "(atanh(z) - z) / z^3, where x = z^2",
        lambda x: (mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        (0, 1 / 9),
        weight=lambda x: 0.3,
    ),
    Fit(
        "log_ratio_remainder",
        "(2 atanh(z) - 2 z) / z^3, where x = z^2",
        lambda x: 2 * (mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        (0, 1 / 25),
        weight=lambda x: x / 2 + 1e-4,  # never zero, for the exchange
    ),
]
