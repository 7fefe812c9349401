"""Orthogonal polynomials.

The degree n is a number or a tensor, and at most 100,000. As in PyTorch, a fractional degree is
truncated and a negative one gives 0. The degree has gradient zero. All are computed in float64
whatever the dtype, and one that overflows gives an infinity of the right sign.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_binary

__all__ = [
    "chebyshev_polynomial_t",
    "chebyshev_polynomial_u",
    "chebyshev_polynomial_v",
    "chebyshev_polynomial_w",
    "hermite_polynomial_h",
    "hermite_polynomial_he",
    "laguerre_polynomial_l",
    "legendre_polynomial_p",
    "shifted_chebyshev_polynomial_t",
    "shifted_chebyshev_polynomial_u",
    "shifted_chebyshev_polynomial_v",
    "shifted_chebyshev_polynomial_w",
]

ext = torch.ops.ext


def chebyshev_polynomial_t(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """Chebyshev's polynomial of the first kind.

    Formula:
        T_n(x) = cos(n t) at x = cos(t)
    Domain:
        All real x. They are orthogonal from -1 to 1.
    Method:
        The three-term recurrence below degree 6, and Reinsch's form of it, which carries
        differences, below 64. From there, cos(n acos(x)) or cosh(n acosh(x)) with the angle in
        twice the working precision, so the time no longer grows with the degree.
    Source:
        DLMF 18.5 and DLMF 18.9.
    """
    return call_binary(ext.chebyshev_polynomial_t, input, n, out)


def chebyshev_polynomial_u(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """Chebyshev's polynomial of the second kind.

    Formula:
        U_n(x) = sin((n + 1) t) / sin(t) at x = cos(t)
    Domain:
        All real x. They are orthogonal from -1 to 1.
    Method:
        As for `chebyshev_polynomial_t`.
    Source:
        DLMF 18.5 and DLMF 18.9.
    """
    return call_binary(ext.chebyshev_polynomial_u, input, n, out)


def chebyshev_polynomial_v(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """Chebyshev's polynomial of the third kind.

    Formula:
        V_n(x) = cos((n + 1/2) t) / cos(t / 2) at x = cos(t)
    Domain:
        All real x. They are orthogonal from -1 to 1.
    Method:
        As for `chebyshev_polynomial_t`.
    Source:
        DLMF 18.5 and DLMF 18.9.
    """
    return call_binary(ext.chebyshev_polynomial_v, input, n, out)


def chebyshev_polynomial_w(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """Chebyshev's polynomial of the fourth kind.

    Formula:
        W_n(x) = sin((n + 1/2) t) / sin(t / 2) at x = cos(t)
    Domain:
        All real x. They are orthogonal from -1 to 1.
    Method:
        As for `chebyshev_polynomial_t`.
    Source:
        DLMF 18.5 and DLMF 18.9.
    """
    return call_binary(ext.chebyshev_polynomial_w, input, n, out)


def shifted_chebyshev_polynomial_t(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """`chebyshev_polynomial_t`, moved to the unit interval.

    Formula:
        T_n(2 x - 1)
    Domain:
        All real x. They are orthogonal from 0 to 1.
    Method:
        As for `chebyshev_polynomial_t`.
    Source:
        DLMF 18.5 and DLMF 18.9.
    """
    return call_binary(ext.shifted_chebyshev_polynomial_t, input, n, out)


def shifted_chebyshev_polynomial_u(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """`chebyshev_polynomial_u`, moved to the unit interval.

    Formula:
        U_n(2 x - 1)
    Domain:
        All real x. They are orthogonal from 0 to 1.
    Method:
        As for `chebyshev_polynomial_t`.
    Source:
        DLMF 18.5 and DLMF 18.9.
    """
    return call_binary(ext.shifted_chebyshev_polynomial_u, input, n, out)


def shifted_chebyshev_polynomial_v(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """`chebyshev_polynomial_v`, moved to the unit interval.

    Formula:
        V_n(2 x - 1)
    Domain:
        All real x. They are orthogonal from 0 to 1.
    Method:
        As for `chebyshev_polynomial_t`.
    Source:
        DLMF 18.5 and DLMF 18.9.
    """
    return call_binary(ext.shifted_chebyshev_polynomial_v, input, n, out)


def shifted_chebyshev_polynomial_w(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """`chebyshev_polynomial_w`, moved to the unit interval.

    Formula:
        W_n(2 x - 1)
    Domain:
        All real x. They are orthogonal from 0 to 1.
    Method:
        As for `chebyshev_polynomial_t`.
    Source:
        DLMF 18.5 and DLMF 18.9.
    """
    return call_binary(ext.shifted_chebyshev_polynomial_w, input, n, out)


def hermite_polynomial_h(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The physicists' Hermite polynomial.

    Formula:
        H_0 = 1, H_1 = 2 x, H_(n + 1) = 2 x H_n - 2 n H_(n - 1)
    Domain:
        All real x. They are orthogonal with the weight exp(-x^2).
    Method:
        The recurrence, whose time grows with the degree, until the polynomial overflows everywhere
        and only its sign is left.
    Source:
        DLMF 18.9.
    """
    return call_binary(ext.hermite_polynomial_h, input, n, out)


def hermite_polynomial_he(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The probabilists' Hermite polynomial, as in Edgeworth's series.

    Formula:
        He_0 = 1, He_1 = x, He_(n + 1) = x He_n - n He_(n - 1)
    Domain:
        All real x. They are orthogonal under the standard normal distribution.
    Method:
        As for `hermite_polynomial_h`.
    Source:
        DLMF 18.9.
    """
    return call_binary(ext.hermite_polynomial_he, input, n, out)


def laguerre_polynomial_l(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """Laguerre's polynomial.

    Formula:
        L_0 = 1, L_1 = 1 - x, (n + 1) L_(n + 1) = (2 n + 1 - x) L_n - n L_(n - 1)
    Domain:
        All real x. They are orthogonal under the standard exponential distribution.
    Method:
        The recurrence, whose time grows with the degree. From degree 33 its rounding errors are
        carried along and added back; that starts at 512 for derivatives, and at 2,048 below
        float64.
    Source:
        DLMF 18.9.
    """
    return call_binary(ext.laguerre_polynomial_l, input, n, out)


def legendre_polynomial_p(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """Legendre's polynomial.

    Formula:
        P_0 = 1, P_1 = x, (n + 1) P_(n + 1) = (2 n + 1) x P_n - n P_(n - 1)
    Domain:
        All real x. They are orthogonal from -1 to 1.
    Method:
        As for `laguerre_polynomial_l`.
    Source:
        DLMF 18.9.
    """
    return call_binary(ext.legendre_polynomial_p, input, n, out)
