"""Beta function, beta and Student distributions.

`betainc` also gives the binomial, negative binomial and F distribution functions. For the upper
tail of a beta distribution use betainc(b, a, 1 - x), and for that of Student's, stdtr(df, -t).

These compute in float64 whatever the dtype, and have first and second derivatives in every
argument, shapes and degrees of freedom too. A second derivative may be NaN where a, b or df lies
outside 1e-100 to 1e100 in size.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_with_tensors

__all__ = ["beta", "betainc", "betaincinv", "betaln", "stdtr", "stdtrit"]

ext = torch.ops.ext


def betaln(a: Tensor | Number, b: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the beta function's absolute value.

    Formula:
        betaln(a, b) = log|gamma(a) gamma(b) / gamma(a + b)|
    Domain:
        All real a and b. It is inf at a pole, and NaN where an argument is -inf.
    Method:
        Stirling's series is subtracted term by term, as in `log_poch`. Negative arguments are
        reflected.
    Source:
        DLMF 5.11 and DLMF 5.12.
    """
    return call_with_tensors(ext.betaln, out, a, b)


def beta(a: Tensor | Number, b: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The beta function.

    Formula:
        beta(a, b) = gamma(a) gamma(b) / gamma(a + b)
    Domain:
        All real a and b. Where an argument is 0, it is infinite with the sign of that zero. It is
        NaN at a negative pole, where its sign changes, and where an argument is -inf.
    Derivatives:
        Where one argument is beside -1, the second derivative in the other is accurate relative to
        the terms that cancel in it.
    Method:
        As for `betaln`. For the derivatives, a nearby zero or pole is factored out.
    Source:
        As for `betaln`.
    """
    return call_with_tensors(ext.beta, out, a, b)


def betainc(
    a: Tensor | Number, b: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The beta distribution function: the regularized incomplete beta function I_x(a, b).

    Formula:
        betainc(a, b, x) = the integral of t^(a - 1) (1 - t)^(b - 1) / beta(a, b) from 0 to x
    Domain:
        a >= 0, b >= 0 and 0 <= x <= 1. A shape of 0 or inf puts all the mass at one end. The
        function is then a step with zero derivatives, and is 0 at x = 0 and 1 at x = 1, as in
        SciPy.
    Derivatives:
        Any derivative may be NaN where both shapes exceed 1e270.
    Method:
        A continued fraction. Where both shapes are 200 or more, a uniform expansion within four
        standard deviations of the mean. Below a shape of 1/4, a series for the other tail.
    Source:
        The fraction is from DiDonato and Morris (1992), Algorithm 708, ACM Transactions on
        Mathematical Software 18. The expansion is from Temme (1987), SIAM Journal on Mathematical
        Analysis 18.
    """
    return call_with_tensors(ext.betainc, out, a, b, x)


def betaincinv(
    a: Tensor | Number, b: Tensor | Number, p: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The quantile function of the beta distribution.

    Formula:
        betaincinv(a, b, p) = the x with betainc(a, b, x) = p
    Domain:
        a >= 0, b >= 0 and 0 <= p <= 1. It is 0 at p = 0 and 1 at p = 1. Between them, a shape of 0
        or inf gives the end that holds the mass.
    Derivatives:
        Any derivative may be NaN where both shapes exceed 1e270.
    Method:
        A root search in logit(x), by steps of the third order on the logarithm of the smaller tail.
        Derivatives come from implicit differentiation, or where both shapes are 65,536 or more from
        Cornish and Fisher's series to the eighth order.
    Source:
        As for `betainc` and `gammaincinv`.
    """
    return call_with_tensors(ext.betaincinv, out, a, b, p)


def stdtr(df: Tensor | Number, t: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The distribution function of Student's t.

    Formula:
        stdtr(df, t) = betainc(df / 2, 1 / 2, df / (df + t^2)) / 2 for t <= 0
        stdtr(df, t) = 1 - stdtr(df, -t)
    Domain:
        df > 0, whole or not, and all real t. df = inf gives the normal distribution.
    Derivatives:
        Any derivative may be NaN for df below 1e-300.
    Method:
        As for `betainc`. From df = 200, an expansion around the normal distribution, except far in
        the tails.
    Source:
        DiDonato and Morris (1992), as for `betainc`.
    """
    return call_with_tensors(ext.stdtr, out, df, t)


def stdtrit(df: Tensor | Number, p: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The quantile function of Student's t.

    Formula:
        stdtrit(df, p) = the t with stdtr(df, t) = p
    Domain:
        df > 0, inf too, and 0 <= p <= 1. It is -inf at p = 0 and inf at p = 1.
    Derivatives:
        Any derivative may be NaN for df below 1e-300.
    Method:
        The root search of `betaincinv`. Derivatives come from implicit differentiation.
    Source:
        As for `betainc`.
    """
    return call_with_tensors(ext.stdtrit, out, df, p)
