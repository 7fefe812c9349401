"""The logarithm and the exponential of a power, which are evaluated in double."""

import mpmath as mp
from mpmath import mpf

from ..fit import Fit

HALF_LN2 = 0.3467  # ln(2) / 2, plus the slack that a rounded quotient leaves
SQUARES = (0, 0.04)  # of z = (m - 1) / (m + 1), for m in [3/4, 3/2]


FITS = [
    # An error in the logarithm is multiplied by the exponent, which reaches 104 or 745.
    Fit(
        "atanh_ratio_for_float",
        "2 atanh(z) / z, where x = z^2",
        lambda x: 2 * mp.hyp2f1(0.5, 1, 1.5, x),
        SQUARES,
        weight=lambda x: mpf(104) / 2,
        tolerance=1 / 16,
        in_double_for="float",
    ),
    Fit(
        "atanh_from_fifth_power",
        "2 (atanh(z) - z - z^3 / 3) / z^5, where x = z^2",
        lambda x: 2 * mp.hyp2f1(2.5, 1, 3.5, x) / 5,
        SQUARES,
        weight=lambda x: 745 * (x**2 + 1e-5) / 2,  # never zero, for the exchange
        tolerance=0.03,
        in_double_for="double",
    ),
    Fit(
        "exp_for_float",
        "e^x",
        mp.exp,
        (-HALF_LN2, HALF_LN2),
        tolerance=1 / 16,
        in_double_for="float",
    ),
]
