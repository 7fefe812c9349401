"""The logarithm and the exponential of a power, which are evaluated in double."""

import mpmath as mp

from ..fit import Fit

SQUARES = (0, 0.04)  # of z = (m - 1) / (m + 1), for m in [3/4, 3/2]


FITS = [
    # An error in the logarithm is multiplied by the exponent, which reaches 104 or 745.
    Fit(
        "atanh_ratio_for_float",
        "2 atanh(z) / (z ln(2)), where x = z^2",
        lambda x: 2 * mp.hyp2f1(0.5, 1, 1.5, x) / mp.ln2,
        SQUARES,
        weight=lambda x: 104 * mp.ln2 / 2,
        tolerance=1 / 16,
        only_in="double",
        result="float",
    ),
    Fit(
        "atanh_from_fifth_power",
        "2 (atanh(z) - z - z^3 / 3) / z^5, where x = z^2",
        lambda x: 2 * mp.hyp2f1(2.5, 1, 3.5, x) / 5,
        SQUARES,
        weight=lambda x: 745 * (x**2 + 1e-5) / 2,  # never zero, for the exchange
        tolerance=0.03,
        only_in="double",
    ),
    Fit(
        "exp2_for_float",
        "2^x",
        lambda x: 2**x,
        (-0.5, 0.5),
        tolerance=1 / 16,
        only_in="double",
        result="float",
    ),
]
