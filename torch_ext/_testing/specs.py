"""The table of operator specs. Each generic test and benchmark runs over all of it."""

from functools import partial
from typing import Any

import mpmath as mp  # torch depends on it, through SymPy
import torch
from mpmath import mpf

from torch_ext._testing.spec import COMPLEX, FLOATING, INTEGER, Ends, Length, Spec, Uniform

REAL = FLOATING + INTEGER
AROUND_ZERO = Uniform(-5, 5)
GRAD = Uniform(-1, 1)
EXP_EDGES = (0.3466, 1.0397, 17.33, 20, 37.43, 40, 87.34, 103.97, 174, 708.4, 745.13, 1416)
I_EDGES = (4, 88.72, 91.9, 174, 709.78, 713.98, 1416)
SCALED = (1.6732632423543772, 1.0507009873554805, 0.7)


def elu(x: mpf, alpha: mpf = 1, scale: mpf = 1, input_scale: mpf = 1) -> mpf:
    return scale * (x if x > 0 else alpha * mp.expm1(input_scale * x))


def elu_backward(
    grad: mpf, alpha: mpf, scale: mpf, input_scale: mpf, is_result: bool, x: mpf
) -> mpf:
    return grad * scale * (1 if x > 0 else alpha * input_scale * mp.exp(input_scale * x))


def elu_slope(x: mpf, alpha: mpf = 1, scale: mpf = 1, input_scale: mpf = 1) -> mpf:
    return elu_backward(1, alpha, scale, input_scale, False, x)


def bessel_i(order: int, x: mpf) -> mpf:
    magnitude = mp.inf if abs(x) > 1e4 else mp.besseli(order, abs(x))
    return magnitude * (-1 if x < 0 and order % 2 else 1)


def i0_derivative(n: int, x: mpf) -> mpf:
    return sum(mp.binomial(n, k) * bessel_i(abs(n - 2 * k), x) for k in range(n + 1)) / 2**n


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
    Spec(
        "clamp_backward",
        (GRAD, AROUND_ZERO, 1, 3),
        composite=lambda grad, x, low, high: grad.where((x >= low) & (x <= high), 0),
    ),
    Spec(
        "clamp_backward",
        (GRAD, AROUND_ZERO, AROUND_ZERO, AROUND_ZERO, 0),
        composite=lambda grad, x, low, high, _: grad.where((x >= low) & (x <= high), 0),
        variant="Tensor",
    ),
    Spec("arange", (Length,), dtypes=FLOATING + INTEGER[:2]),
    Spec("arange", (0, Length), dtypes=FLOATING[:1], variant="start"),
    Spec("arange", (0.25, Length, 1.0), dtypes=FLOATING[:2], variant="start_step"),
    Spec("linspace", (3.0, 100.0, Length), dtypes=REAL + COMPLEX),
    Spec("linspace", (Ends(3), Ends(100), Length), dtypes=FLOATING[:2], variant="Tensor_Tensor"),
    Spec("linspace", (Ends(3), 100.0, Length), dtypes=FLOATING[:2], variant="Tensor_Scalar"),
    Spec("linspace", (3.0, Ends(100), Length), dtypes=FLOATING[:2], variant="Scalar_Tensor"),
    Spec(
        "batched_linspace",
        (Ends([3]), Ends(100), Length),
        dtypes=FLOATING[:2] + INTEGER[:1],
        composite=lambda start, end, steps, dtype, device: torch.lerp(
            start.double(),
            end.double(),
            torch.linspace(0, 1, steps, device=device).double()[:, None],
        ).to(dtype),
    ),
    Spec("elu", (AROUND_ZERO,), elu, elu_slope, ulp=2, edges=EXP_EDGES),
    Spec(
        "elu",
        (AROUND_ZERO, *SCALED),
        elu,
        elu_slope,
        ulp=2,
        allowance=exponent_allowance,
        edges=(2**-60, 2**-30, *(edge / SCALED[2] for edge in EXP_EDGES)),
        variant="scaled",
    ),
    Spec(
        "elu_backward",
        (GRAD, 1, 1, 1, False, AROUND_ZERO),
        elu_backward,
        ulp=16,
        narrow_ulp=1,
        edges=EXP_EDGES,
    ),
    Spec(
        "i0", (Uniform(-10, 10),), partial(bessel_i, 0), partial(bessel_i, 1), ulp=3, edges=I_EDGES
    ),
    Spec(
        "i1",
        (Uniform(-10, 10),),
        partial(bessel_i, 1),
        partial(i0_derivative, 2),
        ulp=4,
        edges=I_EDGES,
        aten_operator="special_i1",
    ),
    Spec(
        "i0_backward",
        (GRAD, Uniform(-10, 10), 1),
        composite=lambda grad, x, _: grad * torch.special.i1(x),
    ),
]

SPEC_BY_NAME = {spec.name: spec for spec in SPECS}
