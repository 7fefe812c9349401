"""Windows for spectral analysis."""

import torch
from torch import Tensor

from torch_ext._api.arguments import call_factory

__all__ = ["kaiser_window"]

ext = torch.ops.ext


def kaiser_window(
    window_length: int,
    periodic: bool = True,
    beta: float = 12.0,
    *,
    out: Tensor | None = None,
    dtype: torch.dtype | None = None,
    layout: torch.layout | None = None,
    device: torch.types.Device = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """The Kaiser window.

    Formula:
        I0(beta sqrt(1 - r^2)) / I0(beta), for r evenly spaced from -1 to 1
    Domain:
        window_length >= 0, and any beta. A periodic window leaves out r = 1. A window of length 1
        holds 1.
    Method:
        The series of I0, as a polynomial in 1 - r^2. For a large beta, a quotient of `i0e`, which
        cannot overflow. It is computed in float64 and rounded once.
    Accuracy:
        2e-13 relative in float64. Narrower dtypes are that, rounded once.
    Source:
        Kaiser and Schafer (1980), On the Use of the I0-Sinh Window for Spectrum Analysis.
    """
    args = (window_length, periodic, beta)
    return call_factory(
        ext.kaiser_window, args, out, dtype, layout, device, requires_grad, pin_memory
    )
