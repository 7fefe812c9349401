"""Exponentials and logarithms.

These are the elementary functions, and the combinations that lose digits when written out.

Likelihoods are full of these: use `log1mexp` for the log of a complementary probability,
`logaddexp` to add probabilities on the log scale, and `xlogy` for terms such as k log(p) at k = 0.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_binary, call_unary, call_with_tensors

__all__ = [
    "entr",
    "exp",
    "exp2",
    "exp2_",
    "exp_",
    "expm1",
    "expm1_",
    "lambertw",
    "log",
    "log1mexp",
    "log1p",
    "log1p_",
    "log_",
    "logaddexp",
    "logit",
    "logit_",
    "sinc",
    "sinc_",
    "softplus_inverse",
    "xlog1py",
    "xlogy",
    "xlogy_",
]

ext = torch.ops.ext


def exp(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The exponential function.

    Formula:
        exp(x) = e^x
    Domain:
        All real x. It is 0 at -inf, and overflows above 88.72 in float32 and 709.78 in float64.
    Method:
        x is split as k log(2) + r with a whole k and |r| <= log(2) / 2. The result is 2^k times a
        polynomial in r.
    Source:
        Cody and Waite (1980), Software Manual for the Elementary Functions.
    """
    return call_unary(ext.exp, input, out)


def exp_(input: Tensor) -> Tensor:
    """`exp`, in place."""
    return ext.exp_(input)


def exp2(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The power of two.

    Formula:
        exp2(x) = 2^x
    Domain:
        All real x. It is 0 at -inf.
    Method:
        The nearest whole number k comes off x exactly. The result is 2^k times a polynomial in the
        rest.
    Source:
        As for `exp`.
    """
    return call_unary(ext.exp2, input, out)


def exp2_(input: Tensor) -> Tensor:
    """`exp2`, in place."""
    return ext.exp2_(input)


def expm1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The exponential less one, which keeps its digits near zero.

    Formula:
        expm1(x) = e^x - 1
    Domain:
        All real x. It is -1 at -inf.
    Method:
        With k and r as in `exp`, 2^k (e^r - 1) + (2^k - 1), where e^r - 1 is a polynomial. The
        rounding error of its linear part is added back.
    Source:
        As for `exp`.
    """
    return call_unary(ext.expm1, input, out)


def expm1_(input: Tensor) -> Tensor:
    """`expm1`, in place."""
    return ext.expm1_(input)


def log(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The natural logarithm.

    Formula:
        log(x) = the y with e^y = x
    Domain:
        x >= 0. It is -inf at 0.
    Method:
        x is split as 2^k (1 + f) with f from -1/4 to 1/2. The result is k log(2) plus a polynomial:
        in f for float32, and in f / (2 + f) for float64.
    Source:
        DLMF 4.2 and DLMF 4.6.
    """
    return call_unary(ext.log, input, out)


def log_(input: Tensor) -> Tensor:
    """`log`, in place."""
    return ext.log_(input)


def log1p(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of one plus x, which keeps its digits near zero.

    Formula:
        log1p(x) = log(1 + x)
    Domain:
        x >= -1. It is -inf at -1.
    Method:
        The logarithm of the rounded 1 + x, in two parts, plus that rounding error divided by 1 + x.
    Source:
        As for `log`.
    """
    return call_unary(ext.log1p, input, out)


def log1p_(input: Tensor) -> Tensor:
    """`log1p`, in place."""
    return ext.log1p_(input)


def sinc(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The normalized sinc function.

    Formula:
        sinc(x) = sin(pi x) / (pi x)
    Domain:
        All real x. It is 1 at 0, and exactly 0 at the other integers and at both infinities.
    Method:
        The nearest whole number comes off x exactly, and a polynomial gives the sine of the rest.
    Source:
        DLMF 4.19.
    """
    return call_unary(ext.sinc, input, out)


def sinc_(input: Tensor) -> Tensor:
    """`sinc`, in place."""
    return ext.sinc_(input)


def entr(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """One term of the entropy.

    Formula:
        entr(x) = -x log(x)
    Domain:
        All real x. It is 0 at 0, and -inf for a negative x.
    Method:
        The product, with the library's `log`.
    Source:
        SciPy's `scipy.special.entr`, whose conventions it follows.
    """
    return call_unary(ext.entr, input, out)


def logit(input: Tensor | Number, eps: float | None = None, *, out: Tensor | None = None) -> Tensor:
    """The log odds, the inverse of `sigmoid`.

    Formula:
        logit(p) = log(p / (1 - p))
    Domain:
        0 <= p <= 1. It is -inf at 0 and inf at 1. With `eps`, any p is first clamped to the
        interval from eps to 1 - eps.
    Method:
        Up to p = 1/2, k log(2) + 2 atanh(s), where 2^k is near the odds, q = 2^k (1 - p) and s = (p
        - q) / (p + q). Above, symmetry. Neither 1 - p nor 1 - eps is rounded, which keeps the
        digits beside the zero at 1/2.
    Source:
        DLMF 4.6.
    """
    return call_unary(ext.logit, input, out, eps)


def logit_(input: Tensor, eps: float | None = None) -> Tensor:
    """`logit`, in place."""
    return ext.logit_(input, eps)


def logaddexp(
    input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The sum of two numbers that are held as logarithms.

    Formula:
        logaddexp(a, b) = log(e^a + e^b)
    Domain:
        All real a and b, infinities too. Where one is -inf, the result is the other.
    Method:
        max(a, b) + log1p(exp(-|a - b|)), which cannot overflow.
    Source:
        The definition, with the library's `exp` and `log1p`.
    """
    return call_with_tensors(ext.logaddexp, out, input, other)


def xlogy(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """x log(y), taken as 0 where x is 0.

    Formula:
        xlogy(x, y) = x log(y)
    Domain:
        All real x, and y >= 0. Where x = 0 it is 0 for any y but NaN.
    Method:
        The product, with the library's `log`.
    Source:
        SciPy's `scipy.special.xlogy`, whose conventions it follows.
    """
    return call_binary(ext.xlogy, input, other, out)


def xlogy_(input: Tensor, other: Tensor | Number) -> Tensor:
    """`xlogy`, in place."""
    return ext.xlogy_(input, other)


def xlog1py(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """x log(1 + y), taken as 0 where x is 0.

    Formula:
        xlog1py(x, y) = x log(1 + y)
    Domain:
        All real x, and y >= -1. Where x = 0 it is 0 for any y but NaN.
    Method:
        The product, with the library's `log1p`.
    Source:
        SciPy's `scipy.special.xlog1py`, whose conventions it follows.
    """
    return call_binary(ext.xlog1py, input, other, out)


def log1mexp(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The complement of a probability that is held as a logarithm.

    Formula:
        log1mexp(x) = log(1 - e^x)
    Domain:
        x <= 0. It is -inf at 0 and -0 at -inf.
    Method:
        log(-expm1(x)) above -log(2), and log1p(-exp(x)) below.
    Source:
        Maechler (2012), Accurately Computing log(1 - exp(-|a|)), a vignette of the R package Rmpfr.
    """
    return call_unary(ext.log1mexp, input, out)


def softplus_inverse(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The inverse of `softplus`, for starting a positive parameter at a chosen value.

    Formula:
        softplus_inverse(y) = log(e^y - 1)
    Domain:
        y >= 0. It is -inf at 0.
    Method:
        log(expm1(y)) below 0.4. Above, log1p(2 expm1(y - log(2))), which keeps the digits beside
        the zero at log(2). From 40 on it is y.
    Source:
        The definition, with the library's `expm1` and `log1p`.
    """
    return call_unary(ext.softplus_inverse, input, out)


def lambertw(input: Tensor | Number, k: int = 0, *, out: Tensor | None = None) -> Tensor:
    """The real branches of Lambert's W function.

    Formula:
        lambertw(x) = the w >= -1 with w e^w = x
        lambertw(x, -1) = the w <= -1 with w e^w = x
    Domain:
        x >= -1/e, and for k = -1 also x <= 0, with -inf at 0. The float32 or float64 nearest to
        -1/e gives -1. `k` is 0 or -1, and the result is real, unlike SciPy's.
    Method:
        Beside -1/e, a polynomial in the square root of the distance. Elsewhere a rough formula,
        refined by two steps of the fourth order.
    Source:
        Fritsch, Shafer and Crowley (1973), Algorithm 443, Communications of the ACM 16. The first
        guess for k = 0 is from Winitzki (2003), Uniform Approximations for Transcendental
        Functions.
    """
    return call_unary(ext.lambertw, input, out, k)
