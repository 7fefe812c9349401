"""The complete elliptic integrals and the nome, for parameters up to 1/2."""

import mpmath as mp

from ..fit import Fit

FITS = [
    Fit(
        "elliptic_k_remainder",
        "(K(x) / pi - 1/2) / x",
        lambda m: (mp.ellipk(m) / mp.pi - 0.5) / m,
        (0, 0.5),
        weight=lambda m: 0.85,
        center=0.25,
    ),
    Fit(
        "elliptic_d",
        "(K(x) - E(x)) / x",
        lambda m: (mp.ellipk(m) - mp.ellipe(m)) / m,
        (0, 0.5),
        center=0.25,
    ),
    Fit(
        "log_nome_regular",
        "log(q / x), for the nome q of the parameter x",
        lambda m: mp.log(mp.qfrom(m=m) / m),
        (0, 0.5),
        center=0.25,
    ),
]
