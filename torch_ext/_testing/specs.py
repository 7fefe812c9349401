"""The table of operator specs. Each generic test and benchmark runs over all of it."""

from typing import Any

import mpmath as mp  # torch depends on it, through SymPy
from mpmath import mpf

from torch_ext._testing.spec import COMPLEX, FLOATING, INTEGER, Length, Spec, Uniform

REAL = FLOATING + INTEGER
AROUND_ZERO = Uniform(-5, 5)
EXP_EDGES = (0.3466, 1.0397, 17.33, 20, 37.43, 40, 87.34, 103.97, 174, 708.4, 745.13, 1416)
I_EDGES = (4, 88.72, 91.9, 174, 709.78, 713.98, 1416)
SCALED = (1.6732632423543772, 1.0507009873554805, 0.7)


def elu(x: mpf, alpha: mpf = 1, scale: mpf = 1, input_scale: mpf = 1) -> mpf:
    return scale * (x if x > 0 else alpha * mp.expm1(input_scale * x))


def elu_backward(
    grad: mpf, alpha: mpf, scale: mpf, input_scale: mpf, is_result: bool, x: mpf
) -> mpf:
    return grad * scale * (1 if x > 0 else alpha * input_scale * mp.exp(input_scale * x))


def bessel_i(order: int, x: mpf) -> mpf:
    magnitude = mp.inf if abs(x) > 1e4 else mp.besseli(order, abs(x))
    return magnitude * (-1 if x < 0 and order % 2 else 1)


def clamp(x: mpf, low: mpf, high: mpf) -> mpf:
    return min(max(x, low), high)


def exponent_allowance(x: float, alpha: float, scale: float, input_scale: float) -> float:
    return max(1, abs(min(x, 0) * input_scale))


def clamps(name: str, bounds: tuple[float, ...], exact: Any) -> list[Spec]:
    return [
        Spec(name, (AROUND_ZERO, *bounds), exact, dtypes=REAL, edges=bounds),
        Spec(name, (AROUND_ZERO,) * (1 + len(bounds)), exact, dtypes=REAL, variant="Tensor"),
    ]


SPECS = [
    *clamps("clamp", (1, 3), clamp),
    *clamps("clamp_min", (1,), max),
    *clamps("clamp_max", (3,), min),
    Spec("arange", (Length,), dtypes=FLOATING + INTEGER[:2]),
    Spec("linspace", (3, 100, Length), dtypes=REAL + COMPLEX),
    Spec("elu", (AROUND_ZERO,), elu, ulp=2, edges=EXP_EDGES),
    Spec(
        "elu",
        (AROUND_ZERO, *SCALED),
        elu,
        ulp=2,
        allowance=exponent_allowance,
        edges=(2**-60, 2**-30, *(edge / SCALED[2] for edge in EXP_EDGES)),
        variant="scaled",
    ),
    Spec(
        "elu_backward",
        (Uniform(-1, 1), 1, 1, 1, False, AROUND_ZERO),
        elu_backward,
        ulp=16,
        narrow_ulp=1,
        edges=EXP_EDGES,
    ),
    Spec("i0", (Uniform(-10, 10),), lambda x: bessel_i(0, x), ulp=3, edges=I_EDGES),
]

SPEC_BY_NAME = {spec.name: spec for spec in SPECS}
