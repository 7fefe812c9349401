"""The sine, cosine and cotangent within an eighth of a turn, as polynomials in x = r^2."""

from typing import Any

import mpmath as mp
from mpmath import mpf

from ..fit import Fit

LARGEST_SQUARE = 0.617  # (pi / 4)^2
SINGLE_LARGEST_SQUARE = 0.63  # with the slack that a rounded quotient leaves at 2^17
SPAN: dict[str, Any] = {
    "interval": (0, LARGEST_SQUARE),
    "single_interval": (0, SINGLE_LARGEST_SQUARE),
}


def sinc(x: mpf) -> mpf:
    return mp.sinc(mp.sqrt(x))


def cosine(x: mpf) -> mpf:
    return mp.cos(mp.sqrt(x))


FITS = [
    Fit(
        "sine_remainder",
        "(1 - sin(r) / r) / x, where x = r^2",
        lambda x: (1 - sinc(x)) / x,
        weight=lambda x: x / sinc(x),
        tolerance=0.1,
        **SPAN,
    ),
    Fit(
        "cosine_remainder",
        "(cos(r) - 1 + x / 2) / x^2, where x = r^2",
        lambda x: (cosine(x) - 1 + x / 2) / x**2,
        weight=lambda x: x**2 / cosine(x),
        tolerance=0.1,
        **SPAN,
    ),
    Fit(
        "cotangent_remainder",
        "11/32 - (1 - r cot(r)) / x, where x = r^2",
        lambda x: mpf(11) / 32 - (1 - cosine(x) / sinc(x)) / x,
        weight=lambda x: x * sinc(x) / cosine(x),
        tolerance=0.1,
        **SPAN,
    ),
]
