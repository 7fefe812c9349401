"""Evenly spaced numbers."""

import torch
from torch import Tensor

from specs.spec import (
    COMPLEX,
    FLOATING,
    INTEGER,
    Ends,
    Length,
    Spec,
    Uniform,
)

WIDE = FLOATING[:2]


def lerped(start: Tensor, end: Tensor, steps: int, dtype: torch.dtype, device: str) -> Tensor:
    weights = torch.linspace(0, 1, steps, dtype=torch.float64, device=device)
    return torch.lerp(start.double(), end.double(), weights[:, None]).to(dtype)


SPECS = [
    Spec("arange", (Length,), dtypes=FLOATING + INTEGER[:2]),
    Spec("arange", (0, Length), dtypes=FLOATING[:1], variant="start"),
    Spec("arange", (0.0, Length, 1.0), dtypes=WIDE, variant="start_step"),
    Spec("linspace", (3.0, 100.0, Length), dtypes=FLOATING + INTEGER + COMPLEX),
    Spec("linspace", (Ends(3), Ends(100), Length), dtypes=WIDE, variant="Tensor_Tensor"),
    Spec("linspace", (Ends(3), 100.0, Length), dtypes=WIDE, variant="Tensor_Scalar"),
    Spec("linspace", (3.0, Ends(100), Length), dtypes=WIDE, variant="Scalar_Tensor"),
    Spec(
        "batched_linspace",
        (Ends([3]), Ends(100), Length),
        dtypes=WIDE + INTEGER[:1],
        composite=lerped,
        internal=True,
    ),
    Spec(
        "batched_logspace",
        (Ends([-1]), Ends(2), Length),
        dtypes=WIDE,
        composite=lambda *args, **options: 10 ** lerped(*args, **options),
        internal=True,
    ),
    Spec("logspace", (-1.0, 2.0, Length)),
    Spec("logspace", (Ends(-1), Ends(2), Length), dtypes=WIDE, variant="Tensor_Tensor"),
    Spec("logspace", (Ends(-1), 2.0, Length, 3.0), dtypes=WIDE, variant="Tensor_Scalar"),
    Spec("logspace", (-1.0, Ends(2), Length), dtypes=WIDE, variant="Scalar_Tensor"),
    Spec(
        "power_of_base",
        (Uniform(-5, 5), 10.0),
        composite=lambda t, base: torch.pow(base, t),
        internal=True,
    ),
]
