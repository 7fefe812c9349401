"""Exponential and elliptic integrals.

The elliptic integrals take the parameter m = k^2, as SciPy's do, and not the modulus k.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_unary

__all__ = ["ellipe", "ellipk", "exp1", "expi"]

ext = torch.ops.ext


def expi(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The exponential integral Ei.

    Formula:
        Ei(x) = the principal value of the integral of e^t / t from -inf to x
    Domain:
        All real x. It is -inf at 0, and -0 at -inf.
    Method:
        From 0 to 4, a logarithm and a polynomial, both of which vanish at its zero 0.3725... Above,
        e^x / x with a polynomial correction. Below zero, -exp1(-x).
    Source:
        DLMF 6.6 and DLMF 6.12.
    """
    return call_unary(ext.expi, input, out)


def exp1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The exponential integral E1.

    Formula:
        E1(x) = the integral of e^-t / t from x to inf
    Domain:
        x >= 0. It is inf at 0 and 0 at inf.
    Method:
        Up to 1, a polynomial less log(x). Above, e^-x / (x + 3/4) with a polynomial correction.
    Source:
        DLMF 6.6 and DLMF 6.12.
    """
    return call_unary(ext.exp1, input, out)


def ellipk(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The complete elliptic integral of the first kind.

    Formula:
        K(m) = the integral of (1 - m sin(t)^2)^(-1/2) from 0 to pi / 2
    Domain:
        m <= 1. It is inf at 1 and 0 at -inf.
    Method:
        A polynomial up to 1/2. Above, it follows from K(1 - m) through the nome. A negative m is
        mapped to m / (m - 1).
    Source:
        Fukushima (2009), Celestial Mechanics and Dynamical Astronomy 105.
    """
    return call_unary(ext.ellipk, input, out)


def ellipe(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The complete elliptic integral of the second kind.

    Formula:
        E(m) = the integral of (1 - m sin(t)^2)^(1/2) from 0 to pi / 2
    Domain:
        m <= 1. It is 1 at 1 and inf at -inf.
    Method:
        As for `ellipk`, with Legendre's relation above 1/2.
    Source:
        As for `ellipk`.
    """
    return call_unary(ext.ellipe, input, out)
