"""The terms of Temme's uniform expansion (DLMF 8.12). The reach matches math/incomplete_gamma.h."""

from functools import cache, partial

import mpmath as mp
from mpmath import mpf

from ..fit import Fit

LEAST_ORDER = 50
TERMS = 8
TAYLOR_LENGTH = 70


@cache
def taylor(k: int) -> list[mpf]:
    """The Taylor coefficients of c_k(eta), where eta^2 / 2 = d - log(1 + d)."""
    if k > 0:
        # c_k = c_(k-1)' / eta + g / d, where Stirling's coefficient g is what cancels the pole.
        before = taylor(k - 1)
        return [(n + 2) * before[n + 2] - before[1] * taylor(0)[n] for n in range(len(before) - 2)]
    # d as a series in eta, from d d' = eta (1 + d).
    d = [mpf(0), mpf(1)]
    for n in range(2, TAYLOR_LENGTH + 2):
        d.append((d[n - 1] - sum(j * d[j] * d[n + 1 - j] for j in range(2, n))) / (n + 1))
    # c_0 = 1 / d - 1 / eta
    inverse = [mpf(1)]
    for n in range(1, TAYLOR_LENGTH):
        inverse.append(-sum(d[j + 1] * inverse[n - j] for j in range(1, n + 1)))
    return inverse[1:]


def temme(k: int, eta: mpf) -> mpf:
    return mp.polyval(taylor(k)[::-1], eta)


def weight(k: int, _: mpf) -> mpf:
    return mpf(LEAST_ORDER) ** -k


FITS = [
    Fit(
        f"temme_{k}", f"c_{k}(x)", partial(temme, k), (-0.48, 0.44), partial(weight, k), tolerance=4
    )
    for k in range(TERMS)
]
