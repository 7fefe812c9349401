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
    """The polynomial T_n(x) = cos(n t) at x = cos(t).

    All real x, and n <= 100,000; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.chebyshev_polynomial_t, input, n, out)


def chebyshev_polynomial_u(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The polynomial U_n(x) = sin((n + 1) t) / sin(t) at x = cos(t).

    All real x, and n <= 100,000; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.chebyshev_polynomial_u, input, n, out)


def chebyshev_polynomial_v(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The polynomial V_n(x) = cos((n + 1/2) t) / cos(t / 2) at x = cos(t).

    All real x, and n <= 100,000; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.chebyshev_polynomial_v, input, n, out)


def chebyshev_polynomial_w(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The polynomial W_n(x) = sin((n + 1/2) t) / sin(t / 2) at x = cos(t).

    All real x, and n <= 100,000; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.chebyshev_polynomial_w, input, n, out)


def shifted_chebyshev_polynomial_t(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """T_n(2 x - 1).

    All real x, and n <= 100,000; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.shifted_chebyshev_polynomial_t, input, n, out)


def shifted_chebyshev_polynomial_u(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """U_n(2 x - 1).

    All real x, and n <= 100,000; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.shifted_chebyshev_polynomial_u, input, n, out)


def shifted_chebyshev_polynomial_v(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """V_n(2 x - 1).

    All real x, and n <= 100,000; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.shifted_chebyshev_polynomial_v, input, n, out)


def shifted_chebyshev_polynomial_w(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """W_n(2 x - 1).

    All real x, and n <= 100,000; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.shifted_chebyshev_polynomial_w, input, n, out)


def hermite_polynomial_h(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The physicists' Hermite polynomial: H_(n+1) = 2 x H_n - 2 n H_(n-1).

    All real x, and n <= 100,000; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.hermite_polynomial_h, input, n, out)


def hermite_polynomial_he(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The probabilists' Hermite polynomial: He_(n+1) = x He_n - n He_(n-1).

    All real x, and n <= 100,000; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.hermite_polynomial_he, input, n, out)


def laguerre_polynomial_l(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The Laguerre polynomial: (n + 1) L_(n+1) = (2 n + 1 - x) L_n - n L_(n-1).

    All real x, and n <= 100,000; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.laguerre_polynomial_l, input, n, out)


def legendre_polynomial_p(
    input: Tensor | Number, n: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The Legendre polynomial: (n + 1) P_(n+1) = (2 n + 1) x P_n - n P_(n-1).

    All real x, and n <= 100,000; 16 ULP in float32, 2e-13 in float64.
    """
    return call_binary(ext.legendre_polynomial_p, input, n, out)
