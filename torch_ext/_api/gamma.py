from functools import partial

import torch
from torch import Tensor

from torch_ext._api.arguments import (
    Number,
    call_binary,
    call_unary,
)

__all__ = [
    "digamma",
    "digamma_",
    "gamma",
    "gammaln",
    "lgamma",
    "lgamma_",
    "multigammaln",
    "mvlgamma",
    "mvlgamma_",
    "polygamma",
    "polygamma_",
    "psi",
    "zeta",
]

ext = torch.ops.ext


def lgamma(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """log|gamma(x)|. All real x; 4 ULP, below zero of the terms of the reflection formula."""
    return call_unary(ext.lgamma, input, out)


def lgamma_(input: Tensor) -> Tensor:
    """`lgamma`, in place."""
    return ext.lgamma_(input)


def digamma(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """lgamma'(x). All real x but the poles; 4 ULP, below zero of the reflection formula's terms."""
    return call_unary(ext.digamma, input, out)


def digamma_(input: Tensor) -> Tensor:
    """`digamma`, in place."""
    return ext.digamma_(input)


def polygamma(n: int, input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The n-th derivative of digamma, for 0 <= n <= 1000. 4 ULP for n <= 1, and 8 above."""
    return call_unary(partial(ext.polygamma, n), input, out)


def polygamma_(input: Tensor, n: int) -> Tensor:
    """`polygamma`, in place."""
    return ext.polygamma_(input, n)


def mvlgamma(input: Tensor | Number, p: int, *, out: Tensor | None = None) -> Tensor:
    """p (p - 1) log(pi) / 4 + the sum of lgamma(x - j / 2) over j < p. x > (p - 1) / 2.

    4 ULP, of the terms where they cancel.
    """
    return call_unary(ext.mvlgamma, input, out, p)


def mvlgamma_(input: Tensor, p: int) -> Tensor:
    """`mvlgamma`, in place."""
    return ext.mvlgamma_(input, p)


def zeta(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The Hurwitz zeta function: the sum of (other + k)^-input over k >= 0.

    input > 1, and other > 0 unless input is an integer; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.zeta, input, other, out)


def gamma(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The gamma function. All real x but the negative integers, where it is NaN; 4 ULP."""
    return call_unary(ext.gamma, input, out)


gammaln = lgamma
multigammaln = mvlgamma
psi = digamma
