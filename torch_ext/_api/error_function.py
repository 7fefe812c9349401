"""Error function and normal distribution.

`ndtr` is the standard normal distribution function and `ndtri` its quantile function. For the upper
tail use ndtr(-x), never 1 - ndtr(x). Where even that underflows, `log_ndtr` and `ndtri_exp` work on
the log scale.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_unary

__all__ = [
    "erf",
    "erf_",
    "erfc",
    "erfc_",
    "erfcinv",
    "erfcx",
    "erfinv",
    "erfinv_",
    "log_ndtr",
    "ndtr",
    "ndtri",
    "ndtri_exp",
]

ext = torch.ops.ext


def erf(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The error function.

    Formula:
        erf(x) = 2 / sqrt(pi) times the integral of exp(-t^2) from 0 to x
    Domain:
        All real x. It is -1 at -inf and 1 at inf.
    Method:
        A polynomial on each of 8 intervals, or 16 in float64. Each is expanded about a point where
        the function needs almost no rounding.
    Source:
        DLMF 7.2. The choice of points is from Gal (1986), Computing Elementary Functions: A New
        Approach for Achieving High Accuracy and Good Performance.
    """
    return call_unary(ext.erf, input, out)


def erf_(input: Tensor) -> Tensor:
    """`erf`, in place."""
    return ext.erf_(input)


def erfc(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The complementary error function.

    Formula:
        erfc(x) = 1 - erf(x)
    Domain:
        All real x. It is 2 at -inf and 0 at inf.
    Method:
        exp(L - x^2), where L = log(erfcx(x)) is fitted by pieces and x^2 is never rounded. Below
        zero, 2 - erfc(-x).
    Source:
        As for `erf`.
    """
    return call_unary(ext.erfc, input, out)


def erfc_(input: Tensor) -> Tensor:
    """`erfc`, in place."""
    return ext.erfc_(input)


def erfcx(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The scaled complementary error function, which does not underflow.

    Formula:
        erfcx(x) = exp(x^2) erfc(x)
    Domain:
        All real x. It is inf at -inf and 0 at inf.
    Method:
        (1 + C) / (1 + c x), with a constant c and a small polynomial correction C. Below zero, 2
        exp(x^2) - erfcx(-x).
    Source:
        The form is from Shepherd and Laframboise (1981), Mathematics of Computation 36.
    """
    return call_unary(ext.erfcx, input, out)


def erfinv(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The inverse of the error function.

    Formula:
        erfinv(z) = the x with erf(x) = z
    Domain:
        -1 <= z <= 1. It is -inf at -1 and inf at 1.
    Method:
        Polynomials on intervals that shorten toward 1, as for `erf`. For the last 1/256,
        polynomials in log(1 - |z|).
    Source:
        DLMF 7.17.
    """
    return call_unary(ext.erfinv, input, out)


def erfinv_(input: Tensor) -> Tensor:
    """`erfinv`, in place."""
    return ext.erfinv_(input)


def ndtr(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The standard normal distribution function.

    Formula:
        ndtr(x) = erfc(-x / sqrt(2)) / 2
    Domain:
        All real x. It is 0 at -inf and 1 at inf.
    Method:
        The smaller tail is exp(-x^2 / 2) times a fit like that of `erfcx`, so that neither x^2 nor
        x / sqrt(2) is rounded.
    Source:
        As for `erfcx`.
    """
    return call_unary(ext.ndtr, input, out)


def ndtri(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The standard normal quantile function, or probit.

    Formula:
        ndtri(p) = the x with ndtr(x) = p
    Domain:
        0 <= p <= 1. It is -inf at 0 and inf at 1.
    Method:
        2 p - 1 times a polynomial in w = -log(4 p (1 - p)), which keeps the digits of a tiny p.
        Beyond w = 6, sqrt(w) times a polynomial in w^(-1/4).
    Source:
        The variable w is from Giles (2011), Approximating the erfinv Function, in GPU Computing
        Gems.
    """
    return call_unary(ext.ndtri, input, out)


def log_ndtr(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the standard normal distribution function.

    Formula:
        log_ndtr(x) = log(ndtr(x))
    Domain:
        All real x. It is -inf at -inf and -0 at inf.
    Method:
        Below zero, -x^2 / 2 plus the logarithm of the tail without its exponential. Above,
        log1p(-ndtr(-x)).
    Source:
        As for `erfcx`.
    """
    return call_unary(ext.log_ndtr, input, out)


def erfcinv(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The inverse of the complementary error function.

    Formula:
        erfcinv(q) = the x with erfc(x) = q
    Domain:
        0 <= q <= 2. It is inf at 0 and -inf at 2.
    Method:
        As for `ndtri`, with w = -log(q (2 - q)), which keeps the digits of a tiny q.
    Source:
        As for `ndtri`.
    """
    return call_unary(ext.erfcinv, input, out)


def ndtri_exp(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The standard normal quantile of a probability that is held as a logarithm.

    Formula:
        ndtri_exp(y) = the x with log_ndtr(x) = y
    Domain:
        y <= 0. It is -inf at -inf and inf at 0.
    Method:
        As for `ndtri`, with w formed from y. Below y = -750, two steps of Newton's method.
    Source:
        As for `ndtri`.
    """
    return call_unary(ext.ndtri_exp, input, out)
