"""Exact values at a finite z = x + iy, as a real part and an imaginary one.

mpmath's complex functions are accurate relative to the modulus. These formulas are accurate in each
part, however small it is beside the other.
"""

from collections.abc import Callable

import mpmath as mp
from mpmath import mpf

Parts = tuple[mpf, mpf]
CANCELLING_BITS = 400
"""Enough for a difference that is u^3 of its terms."""


def exp(x: mpf, y: mpf) -> Parts:
    size = mp.exp(max(-5000, min(x, 5000)))
    return size * mp.cos(y), size * mp.sin(y)


def expm1(x: mpf, y: mpf) -> Parts:
    with mp.workprec(CANCELLING_BITS):
        growth = mp.expm1(max(-5000, min(x, 5000)))
        return growth * mp.cos(y) - 2 * mp.sin(y / 2) ** 2, exp(x, y)[1]


def log(x: mpf, y: mpf) -> Parts:
    norm = mp.fadd(mp.fmul(x, x, exact=True), mp.fmul(y, y, exact=True), exact=True)
    return (mp.log(norm) if norm < 0.5 else mp.log1p(norm - 1)) / 2, mp.atan2(y, x)


def log1p(x: mpf, y: mpf) -> Parts:
    return log(mp.fadd(1, x, exact=True), y)


def sqrt(x: mpf, y: mpf) -> Parts:
    larger = mp.sqrt((abs(x) + mp.hypot(x, y)) / 2)
    smaller = abs(y) / (2 * larger)
    re, im = (larger, smaller) if x >= 0 else (smaller, larger)
    return re, -im if y < 0 else im


def _sinh_and_cosh(x: mpf) -> Parts:
    x = max(-5000, min(x, 5000))
    return mp.sinh(x), mp.cosh(x)


def sinh(x: mpf, y: mpf) -> Parts:
    odd, even = _sinh_and_cosh(x)
    return odd * mp.cos(y), even * mp.sin(y)


def cosh(x: mpf, y: mpf) -> Parts:
    odd, even = _sinh_and_cosh(x)
    return even * mp.cos(y), odd * mp.sin(y)


def tanh(x: mpf, y: mpf) -> Parts:
    odd, even = _sinh_and_cosh(x)
    divisor = odd**2 + mp.cos(y) ** 2
    return odd * even / divisor, mp.sin(y) * mp.cos(y) / divisor


FUNCTIONS: dict[str, Callable[[mpf, mpf], tuple[mpf, ...]]] = {
    "exp": exp,
    "expm1": expm1,
    "log": log,
    "log1p": log1p,
    "sqrt": sqrt,
    "sinh": sinh,
    "cosh": cosh,
    "tanh": tanh,
    "sin": lambda x, y: sinh(y, x)[::-1],
    "cos": lambda x, y: cosh(-y, x),
    "tan": lambda x, y: tanh(y, x)[::-1],
    "abs": lambda x, y: (mp.hypot(x, y),),
    "angle": lambda x, y: (mp.atan2(y, x),),
    "sgn": lambda x, y: (x / mp.hypot(x, y), y / mp.hypot(x, y)),
    "polar": lambda size, angle: (size * mp.cos(angle), size * mp.sin(angle)),
}
