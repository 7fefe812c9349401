"""Bessel functions of real order.

`log_kv` gives the Matern covariance and the generalized inverse Gaussian density. `log_iv`
normalizes the von Mises-Fisher distribution, and `iv_ratio` is its mean resultant length.

These compute in float64 whatever the dtype, and have first and second derivatives in both
arguments. A second derivative may be NaN where the order lies outside 1e-100 to 1e100 in size, and
for `log_iv`, `log_kv` and `iv_ratio` also where |x| exceeds 1e100. Beside v = 0, the derivative in
v is accurate relative to the terms that cancel in it. For x < 0 it is NaN.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_with_tensors

__all__ = ["iv", "iv_ratio", "ive", "kv", "kve", "log_iv", "log_kv"]

ext = torch.ops.ext


def iv(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the first kind.

    Formula:
        iv(v, x) = I_v(x) = the sum of (x / 2)^(v + 2 k) / (k! gamma(v + k + 1)) over k >= 0
    Domain:
        Any real v, and x >= 0 unless v is whole. At x = 0 it is 1 for v = 0, and 0 for a positive
        or whole v. For other v it is infinite there, with the sign of gamma(1 + v). It is inf at
        x = inf, and NaN at v = -inf.
    Method:
        The power series below v^2 + x^2 = 900, and Debye's expansion from there on. A negative
        order adds (2 / pi) sin(pi |v|) K_v(x).
    Source:
        DLMF 10.25, DLMF 10.27 and DLMF 10.41.
    """
    return call_with_tensors(ext.iv, out, v, x)


def ive(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`iv` without its exponential growth.

    Formula:
        ive(v, x) = exp(-|x|) I_v(x)
    Domain:
        As for `iv`, but it is 0 at x = inf.
    Method:
        As for `iv`. The exponent is kept apart until the end.
    Source:
        As for `iv`.
    """
    return call_with_tensors(ext.ive, out, v, x)


def log_iv(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of `iv`, also where `ive` underflows.

    Formula:
        log_iv(v, x) = log(I_v(x))
    Domain:
        As for `iv`. It is NaN where I_v(x) is negative.
    Derivatives:
        At x = 0 and a negative whole v, the second derivatives in v are NaN.
    Method:
        As for `iv`. The exponent is kept apart, and never exponentiated.
    Source:
        As for `iv`.
    """
    return call_with_tensors(ext.log_iv, out, v, x)


def iv_ratio(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The ratio of two successive orders of `iv`, also where both underflow or overflow.

    Formula:
        iv_ratio(v, x) = I_v(x) / I_(v - 1)(x)
    Domain:
        Any real v, and x >= 0 unless v is whole. It is 1 at x = inf, and for v > 0 it is 0 at
        x = 0.
    Method:
        Perron's continued fraction, or for some x < 1 Gauss's. For v <= 0, a ratio of I or of K,
        and a remainder from their Wronskian. For v within 1/256 of 1/2 and x > 2, the derivatives
        come from a quotient of Kummer's functions.
    Source:
        Gautschi and Slavik (1978), On the Computation of Modified Bessel Function Ratios,
        Mathematics of Computation 32.
    """
    return call_with_tensors(ext.iv_ratio, out, v, x)


def kv(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the second kind.

    Formula:
        kv(v, x) = K_v(x) = the integral of exp(-x cosh(t)) cosh(v t) from 0 to inf
    Domain:
        Any real v, and x >= 0. It is even in v, inf at x = 0, and 0 at x = inf.
    Method:
        Debye's expansion from v^2 + x^2 = 900. Below, Temme's series up to x = 2 and a backward
        recurrence beyond give two orders near zero, and a recurrence raises the order.
    Source:
        Temme (1975), Journal of Computational Physics 19, and DLMF 10.41.
    """
    return call_with_tensors(ext.kv, out, v, x)


def kve(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`kv` without its exponential decay.

    Formula:
        kve(v, x) = exp(x) K_v(x)
    Domain:
        As for `kv`.
    Method:
        As for `kv`. The exponent is kept apart until the end.
    Source:
        As for `kv`.
    """
    return call_with_tensors(ext.kve, out, v, x)


def log_kv(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of `kv`, also where `kve` overflows.

    Formula:
        log_kv(v, x) = log(K_v(x))
    Domain:
        Any real v, and x >= 0. It is inf at x = 0 and -inf at x = inf.
    Method:
        As for `kv`. The exponent is kept apart, and never exponentiated.
    Source:
        As for `kv`.
    """
    return call_with_tensors(ext.log_kv, out, v, x)
