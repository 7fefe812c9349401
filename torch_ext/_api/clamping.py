"""Clamps.

These take the integer dtypes too, and have derivatives of every order. A floating bound is rounded
to the result's dtype, to infinity if need be. An integer bound beyond the dtype's range is ignored
if it cannot bind, and is an error if it would have to be stored. Nothing wraps around.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number, promoted_with

__all__ = [
    "clamp",
    "clamp_",
    "clamp_max",
    "clamp_max_",
    "clamp_min",
    "clamp_min_",
    "clip",
    "hardtanh",
    "hardtanh_",
]

ext = torch.ops.ext
Bound = Tensor | Number


def _bounds_of_one_kind(
    input: Tensor, min: Bound | None, max: Bound | None
) -> tuple[Bound | None, Bound | None]:
    """The operator takes two numbers or two tensors."""
    if min is None or max is None or isinstance(min, Tensor) == isinstance(max, Tensor):
        return min, max
    return promoted_with(min, input), promoted_with(max, input)


def clamp(
    input: Tensor, min: Bound | None = None, max: Bound | None = None, *, out: Tensor | None = None
) -> Tensor:
    """Limit each value to the interval from `min` to `max`.

    Formula:
        clamp(x, low, high) = min(max(x, low), high)
    Domain:
        Any x. A bound is a number or a tensor, and one of the two may be None. Where `min` exceeds
        `max`, the result is `max`. NaN in any argument gives NaN.
    Derivatives:
        Gradients reach tensor bounds too. At a tie or a NaN the subgradient is that of the
        installed PyTorch, which changed in torch 2.14.
    Method:
        Comparisons alone, so nothing is rounded.
    Source:
        PyTorch's `torch.clamp`, whose conventions it follows.
    """
    min, max = _bounds_of_one_kind(input, min, max)
    return ext.clamp(input, min, max) if out is None else ext.clamp(input, min, max, out=out)


def clamp_(input: Tensor, min: Bound | None = None, max: Bound | None = None) -> Tensor:
    """`clamp`, in place."""
    return ext.clamp_(input, *_bounds_of_one_kind(input, min, max))


def clamp_min(input: Tensor, min: Bound, *, out: Tensor | None = None) -> Tensor:
    """Raise each value to at least `min`.

    Formula:
        clamp_min(x, low) = max(x, low)
    Domain:
        As for `clamp`.
    Method:
        As for `clamp`.
    Source:
        PyTorch's `torch.clamp_min`.
    """
    return ext.clamp_min(input, min) if out is None else ext.clamp_min(input, min, out=out)


def clamp_min_(input: Tensor, min: Bound) -> Tensor:
    """`clamp_min`, in place."""
    return ext.clamp_min_(input, min)


def clamp_max(input: Tensor, max: Bound, *, out: Tensor | None = None) -> Tensor:
    """Lower each value to at most `max`.

    Formula:
        clamp_max(x, high) = min(x, high)
    Domain:
        As for `clamp`.
    Method:
        As for `clamp`.
    Source:
        PyTorch's `torch.clamp_max`.
    """
    return ext.clamp_max(input, max) if out is None else ext.clamp_max(input, max, out=out)


def clamp_max_(input: Tensor, max: Bound) -> Tensor:
    """`clamp_max`, in place."""
    return ext.clamp_max_(input, max)


def hardtanh(
    input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False
) -> Tensor:
    """The clamp as an activation: it keeps the dtype of x.

    Formula:
        hardtanh(x) = min(max(x, min_val), max_val)
    Domain:
        Any x. `min_val` must not exceed `max_val`.
    Derivatives:
        The gradient is zero where x lies on a bound.
    Method:
        As for `clamp`.
    Source:
        PyTorch's `torch.nn.functional.hardtanh`.
    """
    if min_val > max_val:
        raise ValueError("min_val cannot be greater than max_val")
    return (
        ext.hardtanh_(input, min_val, max_val) if inplace else ext.hardtanh(input, min_val, max_val)
    )


def hardtanh_(input: Tensor, min_val: float = -1.0, max_val: float = 1.0) -> Tensor:
    """`hardtanh`, in place."""
    return ext.hardtanh_(input, min_val, max_val)


clip = clamp
