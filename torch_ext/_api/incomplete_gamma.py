"""Incomplete gamma function and gamma distribution.

For shape a and rate r, the distribution function is igamma(a, r x). The chi-squared distribution
function with k degrees of freedom is igamma(k / 2, x / 2), and the Poisson one with mean m is
igammac(k + 1, m).

These compute in float64 whatever the dtype, and have first and second derivatives in every
argument, the shape too. A second derivative may be NaN where a shape, or an argument of `log_poch`,
lies outside 1e-100 to 1e100 in size.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_in_place, call_with_tensors

__all__ = [
    "gammainc",
    "gammaincc",
    "gammainccinv",
    "gammaincinv",
    "igamma",
    "igamma_",
    "igammac",
    "igammac_",
    "log_poch",
]

ext = torch.ops.ext


def igamma(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The gamma distribution function: the regularized lower incomplete gamma function P.

    Formula:
        igamma(a, x) = the integral of t^(a - 1) e^-t / gamma(a) from 0 to x
    Domain:
        a >= 0 and x >= 0. A shape of 0 or inf puts all the mass at that end. The function is then a
        step with zero derivatives, and NaN on the step itself, as in PyTorch.
    Derivatives:
        Derivatives exist up to the second order in a alone, and up to the 32nd if one is in x.
    Method:
        A power series up to a little past x = a, and Legendre's continued fraction beyond. Temme's
        uniform expansion near x = a from a = 50. For a small a and x, a series for the upper tail.
    Source:
        Gil, Segura and Temme (2012), SIAM Journal on Scientific Computing 34.
    """
    return call_with_tensors(ext.igamma, out, input, other)


def igamma_(input: Tensor, other: Tensor | Number) -> Tensor:
    """`igamma`, in place."""
    return call_in_place(ext.igamma, ext.igamma_, input, other)


def igammac(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The upper tail of the gamma distribution: the regularized incomplete gamma function Q.

    Formula:
        igammac(a, x) = 1 - igamma(a, x)
    Domain:
        As for `igamma`.
    Derivatives:
        As for `igamma`.
    Method:
        As for `igamma`. A small upper tail is computed directly, not by subtraction.
    Source:
        As for `igamma`.
    """
    return call_with_tensors(ext.igammac, out, input, other)


def igammac_(input: Tensor, other: Tensor | Number) -> Tensor:
    """`igammac`, in place."""
    return call_in_place(ext.igammac, ext.igammac_, input, other)


def gammaincinv(a: Tensor | Number, p: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The quantile function of the gamma distribution.

    Formula:
        gammaincinv(a, p) = the x with igamma(a, x) = p
    Domain:
        a >= 0 and 0 <= p <= 1. It is 0 at p = 0 and inf at p = 1. Between them, a shape of 0 or inf
        gives that end.
    Method:
        A root search in log(x), by steps of the third order on the logarithm of the smaller tail.
        Derivatives come from implicit differentiation, or from a = 65,536 from Cornish and Fisher's
        series to the eighth order.
    Source:
        The series is from Cornish and Fisher (1938), Moments and Cumulants in the Specification of
        Distributions.
    """
    return call_with_tensors(ext.gammaincinv, out, a, p)


def gammainccinv(a: Tensor | Number, q: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The quantile function of the gamma distribution, from the upper tail.

    Formula:
        gammainccinv(a, q) = the x with igammac(a, x) = q
    Domain:
        a >= 0 and 0 <= q <= 1. It is inf at q = 0 and 0 at q = 1. Between them, a shape of 0 or inf
        gives that end.
    Method:
        As for `gammaincinv`.
    Source:
        As for `gammaincinv`.
    """
    return call_with_tensors(ext.gammainccinv, out, a, q)


def log_poch(a: Tensor | Number, m: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of Pochhammer's symbol, the rising factorial.

    Formula:
        log_poch(a, m) = log|gamma(a + m) / gamma(a)|
    Domain:
        All real a and m. It is 0 at m = 0. Where both a and a + m are poles of gamma, it is the
        limit.
    Method:
        Stirling's series is subtracted term by term, so that a small m beside a large a keeps its
        digits. Negative arguments are reflected.
    Source:
        DLMF 5.5 and DLMF 5.11.
    """
    return call_with_tensors(ext.log_poch, out, a, m)


gammainc = igamma
gammaincc = igammac
