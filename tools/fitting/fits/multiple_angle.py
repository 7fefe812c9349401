"""The arcsine to 65 bits, for an angle that a degree of 100,000 will multiply."""

import mpmath as mp
from mpmath import mpf

from ..fit import Fit

# On x <= 1/4 the later terms are under 2^-12 of the sum, and so is their rounding of its own.
HEAD = 4
EXTRA_BITS = 12


def coefficient(k: int) -> mpf:
    return mp.binomial(2 * k, k) / (4**k * (2 * k + 1)) * 2 / mp.pi


def tail(x: mpf) -> mpf:
    return coefficient(HEAD) * mp.hyper([HEAD + 0.5, HEAD + 0.5, 1], [HEAD + 1.5, HEAD + 1], x)


class Head:
    def source(self) -> str:
        exact = [coefficient(k) for k in reversed(range(HEAD))]
        calls = "\n".join(f"visit({float(c):.16e}, {float(c - float(c)):.16e});" for c in exact)
        return f"""
// Calls visit(hi, lo) for the first {HEAD} Taylor coefficients of 2 asin(z) / (pi z) in x = z^2,
// the highest first.
template <typename Visit>
EXT_INLINE void for_right_angles_head(Visit visit) {{
  {calls}
}}
"""


FITS = [
    Head(),
    Fit(
        "right_angles_remainder",
        f"The rest of that series over x^{HEAD}, its error counted 2^{EXTRA_BITS} times",
        tail,
        (0, 0.25),
        weight=lambda x: 2**EXTRA_BITS * x**HEAD / coefficient(0) + 1e-3,  # never zero
    ),
]
