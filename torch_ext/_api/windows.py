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
    """I0(beta sqrt(1 - r^2)) / I0(beta) for r from -1 to 1, which a periodic window leaves out.

    Any beta. It is computed in double and rounded once; float64 is within 2e-13.
    """
    args = (window_length, periodic, beta)
    return call_factory(
        ext.kaiser_window, args, out, dtype, layout, device, requires_grad, pin_memory
    )
