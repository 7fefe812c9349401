import torch
from torch import Tensor

from torch_ext._api.arguments import Number, as_tensor

__all__ = ["clamp", "clamp_", "clamp_max", "clamp_max_", "clamp_min", "clamp_min_", "clip"]

ext = torch.ops.ext
Bound = Tensor | Number


def _alike(
    input: Tensor, min: Bound | None, max: Bound | None
) -> tuple[Bound | None, Bound | None]:
    """The operator takes two numbers or two tensors."""
    if min is None or max is None or isinstance(min, Tensor) == isinstance(max, Tensor):
        return min, max
    return as_tensor(min, input), as_tensor(max, input)


def clamp(
    input: Tensor, min: Bound | None = None, max: Bound | None = None, *, out: Tensor | None = None
) -> Tensor:
    """min(max(input, min), max), for any real dtype. Exact.

    A floating bound is rounded to the result's dtype, to infinity if need be. An integer bound
    beyond the dtype is ignored if it cannot bind, and is an error if it would be stored.
    """
    min, max = _alike(input, min, max)
    return ext.clamp(input, min, max) if out is None else ext.clamp(input, min, max, out=out)


def clamp_(input: Tensor, min: Bound | None = None, max: Bound | None = None) -> Tensor:
    """`clamp`, in place."""
    return ext.clamp_(input, *_alike(input, min, max))


def clamp_min(input: Tensor, min: Bound, *, out: Tensor | None = None) -> Tensor:
    """max(input, min), for any real dtype. Exact. The bound is treated as in `clamp`."""
    return ext.clamp_min(input, min) if out is None else ext.clamp_min(input, min, out=out)


def clamp_min_(input: Tensor, min: Bound) -> Tensor:
    """`clamp_min`, in place."""
    return ext.clamp_min_(input, min)


def clamp_max(input: Tensor, max: Bound, *, out: Tensor | None = None) -> Tensor:
    """min(input, max), for any real dtype. Exact. The bound is treated as in `clamp`."""
    return ext.clamp_max(input, max) if out is None else ext.clamp_max(input, max, out=out)


def clamp_max_(input: Tensor, max: Bound) -> Tensor:
    """`clamp_max`, in place."""
    return ext.clamp_max_(input, max)


clip = clamp
