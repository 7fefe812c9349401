from functools import partial

import torch
from torch import Tensor

from torch_ext._api.arguments import (
    Number,
    binary,
    of_tensors,
    of_tensors_in_place,
    unary,
)

__all__ = [
    "digamma",
    "digamma_",
    "gamma",
    "gammainc",
    "gammaincc",
    "gammainccinv",
    "gammaincinv",
    "gammaln",
    "igamma",
    "igamma_",
    "igammac",
    "igammac_",
    "lgamma",
    "lgamma_",
    "log_poch",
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
    return unary(ext.lgamma, input, out)


def lgamma_(input: Tensor) -> Tensor:
    """`lgamma`, in place."""
    return ext.lgamma_(input)


def digamma(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """lgamma'(x). All real x but the poles; 4 ULP, below zero of the reflection formula's terms."""
    return unary(ext.digamma, input, out)


def digamma_(input: Tensor) -> Tensor:
    """`digamma`, in place."""
    return ext.digamma_(input)


def polygamma(n: int, input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The n-th derivative of digamma, for 0 <= n <= 1000. 4 ULP for n <= 1, and 8 above."""
    return unary(partial(ext.polygamma, n), input, out)


def polygamma_(input: Tensor, n: int) -> Tensor:
    """`polygamma`, in place."""
    return ext.polygamma_(input, n)


def mvlgamma(input: Tensor | Number, p: int, *, out: Tensor | None = None) -> Tensor:
    """p (p - 1) log(pi) / 4 + the sum of lgamma(x - j / 2) over j < p. x > (p - 1) / 2.

    4 ULP, of the terms where they cancel.
    """
    return unary(ext.mvlgamma, input, out, p)


def mvlgamma_(input: Tensor, p: int) -> Tensor:
    """`mvlgamma`, in place."""
    return ext.mvlgamma_(input, p)


def zeta(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The Hurwitz zeta function: the sum of (other + k)^-input over k >= 0.

    input > 1, and other > 0 unless input is an integer; 16 ULP in float32, 2e-13 in float64.
    """
    return binary(ext.zeta, input, other, out)


def igamma(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The regularized lower incomplete gamma function P(input, other).

    Both arguments >= 0; 16 ULP in float32, 2e-13 in float64.
    """
    return of_tensors(ext.igamma, out, input, other)


def igamma_(input: Tensor, other: Tensor | Number) -> Tensor:
    """`igamma`, in place."""
    return of_tensors_in_place(ext.igamma, ext.igamma_, input, other)


def igammac(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """1 - igamma(input, other). Both arguments >= 0; 16 ULP in float32, 2e-13 in float64."""
    return of_tensors(ext.igammac, out, input, other)


def igammac_(input: Tensor, other: Tensor | Number) -> Tensor:
    """`igammac`, in place."""
    return of_tensors_in_place(ext.igammac, ext.igammac_, input, other)


def gamma(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The gamma function. All real x but the negative integers, where it is NaN; 4 ULP."""
    return unary(ext.gamma, input, out)


def gammaincinv(a: Tensor | Number, p: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The x with igamma(a, x) = p.

    a >= 0 and 0 <= p <= 1; 16 ULP in float32, 2e-13 in float64.
    """
    return of_tensors(ext.gammaincinv, out, a, p)


def gammainccinv(a: Tensor | Number, q: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The x with igammac(a, x) = q.

    a >= 0 and 0 <= q <= 1; 16 ULP in float32, 2e-13 in float64.
    """
    return of_tensors(ext.gammainccinv, out, a, q)


def log_poch(a: Tensor | Number, m: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """lgamma(a + m) - lgamma(a), without the cancellation.

    All real a and m; 16 ULP in float32, 2e-13 in float64.
    """
    return of_tensors(ext.log_poch, out, a, m)


gammainc = igamma
gammaincc = igammac
gammaln = lgamma
multigammaln = mvlgamma
psi = digamma
