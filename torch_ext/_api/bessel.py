"""Bessel functions of orders 0 and 1, and Airy's.

I0 normalizes the von Mises distribution: on the log scale use log(i0e(x)) + |x|, which cannot
overflow. For other orders see `iv` and `kv`.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_unary

__all__ = [
    "airy_ai",
    "bessel_j0",
    "bessel_j1",
    "bessel_y0",
    "bessel_y1",
    "i0",
    "i0_",
    "i0e",
    "i1",
    "i1e",
    "modified_bessel_i0",
    "modified_bessel_i1",
    "modified_bessel_k0",
    "modified_bessel_k1",
    "scaled_modified_bessel_k0",
    "scaled_modified_bessel_k1",
    "spherical_bessel_j0",
]

ext = torch.ops.ext


def i0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the first kind, of order 0.

    Formula:
        i0(x) = I0(x) = the sum of (x^2 / 4)^k / k!^2 over k >= 0
    Domain:
        All real x. It is inf at both infinities, and overflows only above |x| = 91.9 in float32
        and 713.98 in float64.
    Method:
        Below |x| = 4, a polynomial in x^2. Above, exp(|x|) / sqrt(|x|) times a polynomial in
        1 / |x|, combined so that nothing overflows before the result does.
    Source:
        DLMF 10.25 and DLMF 10.40.
    """
    return call_unary(ext.i0, input, out)


def i0_(input: Tensor) -> Tensor:
    """`i0`, in place."""
    return ext.i0_(input)


def i1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the first kind, of order 1.

    Formula:
        i1(x) = I1(x) = I0'(x)
    Domain:
        All real x. It is -inf at -inf and inf at inf.
    Derivatives:
        Derivatives exist up to the 31st order.
    Method:
        As for `i0`.
    Source:
        As for `i0`.
    """
    return call_unary(ext.i1, input, out)


def i0e(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`i0` without its exponential growth.

    Formula:
        i0e(x) = exp(-|x|) I0(x)
    Domain:
        All real x. It is 0 at both infinities.
    Derivatives:
        At the kink at 0, the slope is taken as 0.
    Method:
        Below |x| = 4, a polynomial of its own over 1 + |x|. Above, as for `i0` without the
        exponential.
    Source:
        As for `i0`.
    """
    return call_unary(ext.i0e, input, out)


def i1e(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`i1` without its exponential growth.

    Formula:
        i1e(x) = exp(-|x|) I1(x)
    Domain:
        All real x. It is 0 at both infinities.
    Method:
        Below |x| = 4, a rational function with a polynomial correction. Above, as for `i1` without
        the exponential.
    Source:
        As for `i0`.
    """
    return call_unary(ext.i1e, input, out)


def modified_bessel_k0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the second kind, of order 0.

    Formula:
        K0(x) = the integral of exp(-x cosh(t)) from 0 to inf
    Domain:
        x >= 0. It is inf at 0 and 0 at inf.
    Method:
        Below 1, -log(x) I0(x) plus a polynomial in x^2. Above, exp(-x) / sqrt(x) times a polynomial
        in a bounded function of x.
    Source:
        DLMF 10.31 and DLMF 10.40.
    """
    return call_unary(ext.modified_bessel_k0, input, out)


def modified_bessel_k1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the second kind, of order 1.

    Formula:
        K1(x) = -K0'(x)
    Domain:
        x >= 0. It is inf at 0 and 0 at inf.
    Method:
        Below 1, 1 / x + log(x) I1(x) plus a polynomial. Above, as for `modified_bessel_k0`.
    Source:
        As for `modified_bessel_k0`.
    """
    return call_unary(ext.modified_bessel_k1, input, out)


def scaled_modified_bessel_k0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`modified_bessel_k0` without its exponential decay.

    Formula:
        exp(x) K0(x)
    Domain:
        x >= 0. It is inf at 0 and 0 at inf.
    Method:
        As for `modified_bessel_k0`. From 1 on, no exponential is computed.
    Source:
        As for `modified_bessel_k0`.
    """
    return call_unary(ext.scaled_modified_bessel_k0, input, out)


def scaled_modified_bessel_k1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """`modified_bessel_k1` without its exponential decay.

    Formula:
        exp(x) K1(x)
    Domain:
        x >= 0. It is inf at 0 and 0 at inf.
    Method:
        As for `modified_bessel_k1`. From 1 on, no exponential is computed.
    Source:
        As for `modified_bessel_k0`.
    """
    return call_unary(ext.scaled_modified_bessel_k1, input, out)


def bessel_j0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The Bessel function of the first kind, of order 0.

    Formula:
        J0(x) = the sum of (-x^2 / 4)^k / k!^2 over k >= 0
    Domain:
        All real x. It is 0 at both infinities.
    Method:
        Below |x| = 2, a polynomial in x^2. Above, an amplitude times the cosine of a phase, each
        with a polynomial. Multiples of pi come off x without loss, however large it is.
    Source:
        DLMF 10.18. The reduction is from Payne and Hanek (1983), Radian Reduction for Trigonometric
        Functions.
    """
    return call_unary(ext.bessel_j0, input, out)


def bessel_j1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The Bessel function of the first kind, of order 1.

    Formula:
        J1(x) = -J0'(x)
    Domain:
        All real x. It is 0 at both infinities.
    Method:
        As for `bessel_j0`.
    Source:
        As for `bessel_j0`.
    """
    return call_unary(ext.bessel_j1, input, out)


def bessel_y0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The Bessel function of the second kind, of order 0.

    Formula:
        Y0(x) = -2 / pi times the integral of cos(x cosh(t)) from 0 to inf
    Domain:
        x >= 0. It is -inf at 0 and 0 at inf.
    Method:
        Below 2, (2 / pi) log(x) J0(x) plus a polynomial in x^2. Above, the amplitude of `bessel_j0`
        times the sine of its phase.
    Source:
        DLMF 10.8, and as for `bessel_j0`.
    """
    return call_unary(ext.bessel_y0, input, out)


def bessel_y1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The Bessel function of the second kind, of order 1.

    Formula:
        Y1(x) = -Y0'(x)
    Domain:
        x >= 0. It is -inf at 0 and 0 at inf.
    Method:
        Below 2, (2 / pi) (log(x) J1(x) - 1 / x) plus a polynomial. Above, the amplitude of
        `bessel_j1` times the sine of its phase.
    Source:
        As for `bessel_y0`.
    """
    return call_unary(ext.bessel_y1, input, out)


def spherical_bessel_j0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The spherical Bessel function of the first kind, of order 0.

    Formula:
        j0(x) = sin(x) / x
    Domain:
        All real x. It is 1 at 0, and 0 at both infinities.
    Method:
        Below |x| = 1.5, a polynomial in x^2. Above, the quotient, with x reduced as in `bessel_j0`.
    Source:
        DLMF 10.49.
    """
    return call_unary(ext.spherical_bessel_j0, input, out)


def airy_ai(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The Airy function Ai, the solution of y'' = x y that decays as x grows.

    Formula:
        Ai(x) = 1 / pi times the integral of cos(t^3 / 3 + x t) from 0 to inf
    Domain:
        All real x. It is 0 at both infinities. Very far below zero the phase of its oscillation is
        lost, and the result only stays within the amplitude.
    Method:
        From -2 to 1, one polynomial. Above, an exponential decay, and below, an amplitude and a
        phase, each with a polynomial correction. (2 / 3) |x|^1.5 is held in twice the working
        precision.
    Source:
        DLMF 9.7 and DLMF 9.8.
    """
    return call_unary(ext.airy_ai, input, out)


modified_bessel_i0 = i0
modified_bessel_i1 = i1
