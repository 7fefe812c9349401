"""Remainders of division.

`fmod` has the sign of the dividend, as in C. `remainder` has that of the divisor, as Python's `%`.
Both are right for every quotient, however large. As in ATen, a number is first converted to the
result's dtype.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import NUMBERS, Number, call_binary, promoted_with

__all__ = ["fmod", "fmod_", "remainder", "remainder_"]

ext = torch.ops.ext


def fmod(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The remainder of a division that rounds toward zero.

    Formula:
        fmod(x, y) = x - trunc(x / y) y
    Domain:
        Finite x and y != 0. It is x where y is infinite. An integer divisor of 0 is an error on the
        CPU, and on a GPU gives a result with all bits set.
    Method:
        One fused multiply-add with the whole quotient, which is exact. A quotient that the dtype
        cannot hold is taken off in steps, each nearly as long as a significand.
    Source:
        The definition, and Annex F of the C standard for the special values.
    """
    if isinstance(input, NUMBERS) and isinstance(other, Tensor):
        input = promoted_with(input, other)
    return call_binary(ext.fmod, input, other, out)


def fmod_(input: Tensor, other: Tensor | Number) -> Tensor:
    """`fmod`, in place."""
    return ext.fmod_(input, other)


def remainder(
    input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The remainder of a division that rounds down.

    Formula:
        remainder(x, y) = x - floor(x / y) y
    Domain:
        As for `fmod`. It is rounded once, so for a tiny x of the other sign it can equal y. A zero
        has the sign of x, as in ATen.
    Method:
        `fmod`, plus y where their signs differ.
    Source:
        The definition.
    """
    return call_binary(ext.remainder, input, other, out)


def remainder_(input: Tensor, other: Tensor | Number) -> Tensor:
    """`remainder`, in place."""
    return ext.remainder_(input, other)
