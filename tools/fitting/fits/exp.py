"""The exponential on its reduced range."""

import mpmath as mp
from mpmath import mpf

from ..fit import Fit
from ..table import ROWS, FloatTable, rounded

HALF_LN2 = 0.3467  # ln(2) / 2, plus the slack that a rounded quotient leaves


def root_of_two(row: int) -> tuple[mpf, mpf]:
    power = mpf(2) ** (mpf(row) / ROWS["float"])
    return rounded(power, "float"), mp.log(power / rounded(power, "float"))


FITS = [
    Fit(
        "exp_remainder",
        "(e^x - 1 - x) / x^2",
        lambda x: (mp.expm1(x) - x) / x**2,
        (-HALF_LN2, HALF_LN2),
        weight=lambda x: x**2 / mp.expm1(x) + mp.sign(x) * 1e-3,  # never zero, for the exchange
        tolerance=0.3,
    ),
    Fit(
        "exp_cubic_remainder",
        "(e^x - 1 - x - x^2 / 2) / x^3",
        lambda x: (mp.expm1(x) - x - x**2 / 2) / x**3,
        (-HALF_LN2, HALF_LN2),
        weight=lambda x: x**3 / mp.expm1(x) + 1e-4,
        tolerance=0.1,
    ),
    Fit(
        "exp2_secant",
        "(2^x - 1) / x",
        lambda x: mp.expm1(x * mp.ln2) / x,
        (-0.5, 0.5),
        weight=lambda x: abs(x) / 2**x + 1e-2,
        tolerance=0.1,
    ),
    FloatTable("root_of_two", "2^(row / 8) rounded, and the log of what that lost", root_of_two),
]
