"""The hyperbolic functions on their reduced ranges."""

import mpmath as mp

from ..fit import Fit
from .exp import HALF_LN2

# tanh(ln(2) / 4), plus the slack of a rounded argument.
TANH_OF_QUARTER_LN2 = 0.1717

# Each weight is kept from zero, for the exchange. The even part of e^r enters sinh(ln(2) + r) with
# 3/4 where that is 0.35, and the odd part with 5/4.
FITS = [
    Fit(
        "cosh_series",
        "(cosh(r) - 1) / r^2, where x = r^2",
        lambda x: (mp.cosh(mp.sqrt(x)) - 1) / x,
        (0, HALF_LN2**2),
        weight=lambda x: 2.2 * x + 1e-3,
        tolerance=0.1,
    ),
    Fit(
        "sinh_series",
        "(sinh(r) - r) / r^3, where x = r^2",
        lambda x: (mp.sinh(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        (0, HALF_LN2**2),
        weight=lambda x: 1.3 * x + 1e-3,
        tolerance=0.1,
    ),
    Fit(
        "atanh_series",
        "(atanh(t) - t) / t^3, where x = t^2",
        lambda x: (mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 1) / x,
        (0, TANH_OF_QUARTER_LN2**2),
        weight=lambda x: x + 1e-4,
        tolerance=0.1,
    ),
]
