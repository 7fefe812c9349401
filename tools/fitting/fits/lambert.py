"""Lambert's W beside its branch point. The reach matches math/lambert.h."""

import mpmath as mp
from mpmath import mpf

from ..fit import Fit


def branch_ratio(p: mpf) -> mpf:
    return (1 + mp.lambertw((p * p / 2 - 1) / mp.e, 0 if p > 0 else -1).real) / p


FITS = [
    Fit(
        "lambert_branch_remainder",
        "((1 + W(z)) / x - 1) / x, where x^2 = 2 (e z + 1), and x < 0 on the lower branch",
        lambda p: (branch_ratio(p) - 1) / p,
        (-0.626, 0.626),
        weight=lambda p: 0.8,
    )
]
