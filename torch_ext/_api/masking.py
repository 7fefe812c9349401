"""Masks.

These take every real and complex dtype, and bool. They copy bits without a branch, so a random mask
is as quick as a constant one. What is masked out has no effect on the result or on any derivative,
even if it is NaN.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number

__all__ = ["masked_fill", "masked_fill_", "where"]

ext = torch.ops.ext


def where(
    condition: Tensor,
    input: Tensor | Number,
    other: Tensor | Number,
    *,
    out: Tensor | None = None,
) -> Tensor:
    """Take each element from one of two tensors.

    Formula:
        where(c, x, y) = x if c, and otherwise y
    Domain:
        A bool `condition`. The three broadcast together. `out` needs tensors, not numbers.
    Method:
        A bitwise blend.
    Source:
        PyTorch's `torch.where` with three arguments.
    """
    if out is None:
        return ext.where(condition, input, other)
    return ext.where(condition, input, other, out=out)


def masked_fill(input: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    """Replace the elements that a mask marks.

    Formula:
        masked_fill(x, mask, value) = value if mask, and otherwise x
    Domain:
        A bool `mask` that broadcasts with x. `value` is a number or a 0-d tensor that the dtype of
        x can hold.
    Method:
        A bitwise blend, in one pass.
    Source:
        PyTorch's `torch.masked_fill`.
    """
    return ext.masked_fill(input, mask, value)


def masked_fill_(input: Tensor, mask: Tensor, value: Tensor | Number) -> Tensor:
    """`masked_fill` in place."""
    return ext.masked_fill_(input, mask, value)
