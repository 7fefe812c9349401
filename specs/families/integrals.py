"""The exponential and elliptic integrals."""

import mpmath as mp
from mpmath import mpf

from specs.references.elementary import clipped
from specs.references.scipy import from_scipy
from specs.spec import EXP_EDGES, Spec, Uniform


def expi_slope(x: mpf) -> mpf:
    return mp.exp(clipped(x)) / clipped(x)


def elliptic(a: float, order: int, m: mpf) -> mpf:
    """K for a = 1/2 and E for a = -1/2, or its derivative."""
    if m > 1:
        return mp.nan
    m = max(m, -(mpf(2) ** 5000))
    if m == 1:
        return 1 if (a, order) == (-0.5, 0) else a * mp.inf
    if order == 0:
        return mp.ellipk(m) if a > 0 else mp.ellipe(m)
    if abs(m) < 0.1:
        return mp.pi / 4 * a * mp.hyp2f1(a + 1, 1.5, 2, m)
    k, e = mp.ellipk(m), mp.ellipe(m)
    return (e / (1 - m) - k if a > 0 else e - k) / (2 * m)


def elliptic_spec(name: str, a: float) -> Spec:
    return Spec(
        name,
        (Uniform(-1, 0.999),),
        lambda m: elliptic(a, 0, m),
        lambda m: elliptic(a, 1, m),
        edges=(0.01, 0.5),
        composite=from_scipy(name),
    )


SPECS = [
    Spec(
        "expi",
        (Uniform(-20, 20),),
        lambda x: mp.ei(clipped(x)) if abs(x) > mpf(2) ** -2000 else -mp.inf,
        expi_slope,
        edges=(0.2, 0.37250741078136663, 0.75, 4, 12, 40, 93.25, 716.35, *EXP_EDGES),
        pole_at_zero=True,
        composite=from_scipy("expi"),
    ),
    Spec(
        "exp1",
        (Uniform(0.01, 20),),
        lambda x: mp.nan if x < 0 else mp.e1(clipped(x)),
        lambda x: mp.nan if x < 0 else expi_slope(-x) if x else -mp.inf,
        edges=EXP_EDGES,
        composite=from_scipy("exp1"),
    ),
    elliptic_spec("ellipk", 0.5),
    elliptic_spec("ellipe", -0.5),
]
