"""Ranges.

These take the integer dtypes too, where no result wraps around. Each element is computed from its
index, so no error is carried from one to the next.

`linspace` and `logspace` also have NumPy's forms: `endpoint=False`, and tensor ends of any shape.
The ends broadcast, the result has the shape [steps, *batch], and derivatives of every order reach
the ends. A batch of ends sets the default dtype and device. Under `torch.ops.ext` these forms are
`batched_linspace` and `batched_logspace`, since the others keep ATen's schemas.
"""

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
    """Numbers from `start` up to `end`, a `step` apart. One argument alone is `end`.

    Formula:
        start + i step, for 0 <= i < ceil((end - start) / step)
    Domain:
        Finite arguments, and a step that leads from start to end. The length is exact for integer
        arguments, and otherwise computed in float64, whatever the dtype.
    Method:
        Floating results are computed in float64 and rounded once. Integer results are exact, and
        truncated if an argument is fractional.
    Accuracy:
        1 ULP of the larger end in float64. Narrower dtypes are that, rounded once.
    Source:
        PyTorch's `torch.arange`.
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
    """`steps` evenly spaced numbers from `start` to `end`.

    Formula:
        start + i (end - start) / (steps - 1), for 0 <= i < steps
        start + i (end - start) / steps, with endpoint=False
    Domain:
        Real or complex ends, and steps >= 0. One step gives `start`.
    Method:
        Terms are measured from the one nearest zero, in float64, and rounded once. The result is
        monotonic and holds both ends exactly. Integer results are the exact values, truncated, over
        all of int64.
    Accuracy:
        1 ULP of the larger end in float64. Narrower dtypes are that, rounded once.
    Source:
        PyTorch's `torch.linspace` and NumPy's `numpy.linspace`.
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
    """`steps` numbers that are evenly spaced on the log scale.

    Formula:
        base^t, for t in linspace(start, end, steps, endpoint=endpoint)
    Domain:
        Real ends, and steps >= 0. A negative base gives NaN where t is not whole.
    Method:
        The power is computed in float64 and rounded once. Whole powers are exact where the dtype
        can hold them.
    Accuracy:
        2e-13 relative in float64. Narrower dtypes are that, rounded once.
    Source:
        PyTorch's `torch.logspace` and NumPy's `numpy.logspace`.
    """
    args = (start, end, steps, base)
    options = (out, dtype, layout, device, requires_grad, pin_memory)
    return call_spaced_range(ext.logspace, ext.batched_logspace, args, endpoint, *options)
