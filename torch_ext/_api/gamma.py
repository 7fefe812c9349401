"""Gamma and zeta functions.

For a ratio of gamma functions use `log_poch` or `betaln`: a difference of `lgamma` loses its digits
at large arguments.
"""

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
    """The logarithm of the gamma function's absolute value.

    Formula:
        lgamma(x) = log|gamma(x)|
    Domain:
        All real x. It is inf at 0, at the negative integers and at both infinities.
    Derivatives:
        Higher orders exist as far as polygamma(1000, x).
    Method:
        From 5 on, Stirling's series, with the logarithm in two parts. Below, the zeros at 1 and 2
        are factored out, and the rest is fitted by pieces. A negative x is reflected.
    Source:
        DLMF 5.5 and DLMF 5.11.
    """
    return call_unary(ext.lgamma, input, out)


def lgamma_(input: Tensor) -> Tensor:
    """`lgamma`, in place."""
    return ext.lgamma_(input)


def digamma(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The derivative of `lgamma`.

    Formula:
        digamma(x) = gamma'(x) / gamma(x)
    Domain:
        All real x but the negative integers and -inf, where it is NaN. It is -inf at 0, and inf at
        -0.
    Derivatives:
        Higher orders exist as far as polygamma(1000, x).
    Method:
        From 4 on, the asymptotic series. Below, the zero at 1.4616... is factored out, and the rest
        is a polynomial. A negative x is reflected.
    Source:
        DLMF 5.5 and DLMF 5.11.
    """
    return call_unary(ext.digamma, input, out)


def digamma_(input: Tensor) -> Tensor:
    """`digamma`, in place."""
    return ext.digamma_(input)


def polygamma(n: int, input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The derivatives of `digamma`. With n = 1 it is the trigamma function.

    Formula:
        polygamma(n, x) = (-1)^(n + 1) n! zeta(n + 1, x), or digamma(x) for n = 0
    Domain:
        A whole n from 0 to 1,000, and all real x. At the negative integers it is inf for an odd n,
        and NaN for an even one.
    Derivatives:
        Higher orders exist as far as polygamma(1000, x).
    Method:
        For n = 1, a polynomial in a bounded function of x. From n = 2, the sum of `zeta`, in
        float64. A negative x is reflected.
    Source:
        DLMF 5.15 and DLMF 25.11.
    """
    return call_unary(partial(ext.polygamma, n), input, out)


def polygamma_(input: Tensor, n: int) -> Tensor:
    """`polygamma`, in place."""
    return ext.polygamma_(input, n)


def mvlgamma(input: Tensor | Number, p: int, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the multivariate gamma function, as in the Wishart density.

    Formula:
        mvlgamma(x, p) = p (p - 1) log(pi) / 4 + the sum of lgamma(x - j / 2) over 0 <= j < p
    Domain:
        A whole p from 1 to 2^20, and x > (p - 1) / 2. It is inf at that end.
    Derivatives:
        Higher orders exist as far as polygamma(1000, x).
    Method:
        The sum, in float64.
    Source:
        DLMF 35.3.
    """
    return call_unary(ext.mvlgamma, input, out, p)


def mvlgamma_(input: Tensor, p: int) -> Tensor:
    """`mvlgamma`, in place."""
    return ext.mvlgamma_(input, p)


def zeta(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The Hurwitz zeta function. With q = 1 it is Riemann's.

    Formula:
        zeta(s, q) = the sum of (q + k)^-s over k >= 0
    Domain:
        s > 1, and q > 0 unless s is whole. It is inf at s = 1, and where q is 0 or a negative
        integer. It is 0 at q = inf.
    Derivatives:
        Derivatives exist up to the second order in s, with up to 1,000 in q.
    Method:
        A few terms of the sum, and the Euler-Maclaurin formula for the rest, in float64.
    Source:
        DLMF 25.11.
    """
    return call_binary(ext.zeta, input, other, out)


def gamma(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The gamma function: gamma(n) = (n - 1)! for a whole n.

    Formula:
        gamma(x) = the integral of t^(x - 1) e^-t from 0 to inf, continued to x < 0
    Domain:
        All real x but the negative integers and -inf, where it is NaN. It is inf at 0, and -inf at
        -0.
    Method:
        Below |x| = 4, a product and a polynomial. Above, Stirling's series with its exponent in
        twice the working precision, reflected for a negative x. A factorial is exact where the
        dtype can hold it.
    Source:
        DLMF 5.5 and DLMF 5.11.
    """
    return call_unary(ext.gamma, input, out)


gammaln = lgamma
multigammaln = mvlgamma
psi = digamma
