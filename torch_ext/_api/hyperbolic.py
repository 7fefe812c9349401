"""Hyperbolic functions and their inverses.

`asinh` is a logarithmic scale that passes through zero, and `atanh` is Fisher's transform of a
correlation. `tanh` is among the activations.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_unary

__all__ = [
    "acosh",
    "acosh_",
    "asinh",
    "asinh_",
    "atanh",
    "atanh_",
    "cosh",
    "cosh_",
    "sinh",
    "sinh_",
]

ext = torch.ops.ext


def sinh(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic sine.

    Formula:
        sinh(x) = (e^x - e^-x) / 2
    Domain:
        All real x. It overflows beyond 89.42 in size in float32, and 710.48 in float64.
    Method:
        |x| is split as k log(2) + r with a whole k and |r| <= log(2) / 2. The addition theorem
        joins 2^k and 2^-k with polynomials for sinh(r) and cosh(r).
    Source:
        DLMF 4.35. The reduction is from Cody and Waite (1980), Software Manual for the Elementary
        Functions.
    """
    return call_unary(ext.sinh, input, out)


def sinh_(input: Tensor) -> Tensor:
    """`sinh`, in place."""
    return ext.sinh_(input)


def cosh(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic cosine.

    Formula:
        cosh(x) = (e^x + e^-x) / 2
    Domain:
        All real x. It overflows beyond 89.42 in size in float32, and 710.48 in float64.
    Method:
        As for `sinh`.
    Source:
        DLMF 4.35.
    """
    return call_unary(ext.cosh, input, out)


def cosh_(input: Tensor) -> Tensor:
    """`cosh`, in place."""
    return ext.cosh_(input)


def asinh(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic sine.

    Formula:
        asinh(x) = log(x + sqrt(x^2 + 1))
    Domain:
        All real x.
    Method:
        The sum is held in two parts, so a small x keeps its digits. With 2^k nearest to the sum y,
        the logarithm is k log(2) plus an odd polynomial in (y - 2^k) / (y + 2^k). Where x^2 could
        overflow, it is log(2 x).
    Source:
        DLMF 4.37.
    """
    return call_unary(ext.asinh, input, out)


def asinh_(input: Tensor) -> Tensor:
    """`asinh`, in place."""
    return ext.asinh_(input)


def acosh(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic cosine.

    Formula:
        acosh(x) = log(x + sqrt(x^2 - 1))
    Domain:
        x >= 1. Its derivative is inf at 1.
    Method:
        As for `asinh`.
    Source:
        DLMF 4.37.
    """
    return call_unary(ext.acosh, input, out)


def acosh_(input: Tensor) -> Tensor:
    """`acosh`, in place."""
    return ext.acosh_(input)


def atanh(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The inverse hyperbolic tangent.

    Formula:
        atanh(x) = log((1 + x) / (1 - x)) / 2
    Domain:
        -1 <= x <= 1. It is -inf at -1 and inf at 1.
    Method:
        The quotient is held in two parts, and its logarithm is taken as for `asinh`.
    Source:
        DLMF 4.37.
    """
    return call_unary(ext.atanh, input, out)


def atanh_(input: Tensor) -> Tensor:
    """`atanh`, in place."""
    return ext.atanh_(input)
