"""The hyperbolic tangent. The intervals match math/logistic.h."""

import mpmath as mp

from ..fit import Fit
from ..piecewise import Intervals, Piecewise

FITS = [
    Piecewise(
        "tanh_piece",
        "tanh(x)",
        mp.tanh,
        single=Intervals(0, 9.5, binades=4),
        tolerance=0.3,
        from_origin=True,
    ),
    Fit(
        "coth_remainder",
        "(z coth(z) - 1) / z^2, where x = z^2",
        lambda x: (mp.sqrt(x) * mp.coth(mp.sqrt(x)) - 1) / x,
        (0, 0.184**2),
        weight=lambda x: x + 1e-4,  # never zero, for the exchange
    ),
]
