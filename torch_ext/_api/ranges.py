import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_factory, call_spaced_range

__all__ = ["arange", "linspace", "logspace"]

ext = torch.ops.ext


def arange(
    start: Number | Tensor | None = None,
    end: Number | Tensor | None = None,
    step: Number | Tensor = 1,
    *,
    out: Tensor | None = None,
    dtype: torch.dtype | None = None,
    layout: torch.layout | None = None,
    device: torch.types.Device = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """start + i * step, for i below ceil((end - start) / step). One argument alone is `end`.

    The arguments must be finite. Integer results are exact, truncated if an argument is
    fractional. Floating results are computed in double and rounded once.
    """
    if end is None:
        start, end = None, start
    if end is None:
        raise TypeError("arange() is missing its argument 'end'")
    given = (0 if start is None else start, end, step)
    # To the tracer a size is a tensor, which the operator then follows.
    is_traced = torch.jit.is_tracing()  # type: ignore[attr-defined]
    args = tuple([a.item() if isinstance(a, Tensor) and not is_traced else a for a in given])
    return call_factory(ext.arange, args, out, dtype, layout, device, requires_grad, pin_memory)


def linspace(
    start: complex | Tensor,
    end: complex | Tensor,
    steps: int,
    *,
    endpoint: bool = True,
    out: Tensor | None = None,
    dtype: torch.dtype | None = None,
    layout: torch.layout | None = None,
    device: torch.types.Device = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """start + i * (end - start) / (steps - 1), for i below steps.

    With `endpoint=False` the divisor is steps. Tensor ends broadcast, and the result then has the
    shape [steps, *batch]; a batch of ends also sets the default dtype and device.

    The result is monotonic and holds both ends exactly. Integer results are exact, truncated.
    float64 is within 1 ULP of the larger end; narrower dtypes are that, rounded once.
    """
    options = (out, dtype, layout, device, requires_grad, pin_memory)
    return call_spaced_range(
        ext.linspace, ext.batched_linspace, (start, end, steps), endpoint, *options
    )


def logspace(
    start: float | Tensor,
    end: float | Tensor,
    steps: int,
    base: float = 10.0,
    *,
    endpoint: bool = True,
    out: Tensor | None = None,
    dtype: torch.dtype | None = None,
    layout: torch.layout | None = None,
    device: torch.types.Device = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """base ** linspace(start, end, steps, endpoint=endpoint), computed in double and rounded once.

    float64 is within 2e-13, and whole powers are exact where they are representable.
    """
    args = (start, end, steps, base)
    options = (out, dtype, layout, device, requires_grad, pin_memory)
    return call_spaced_range(ext.logspace, ext.batched_logspace, args, endpoint, *options)
