"""The complex plane.

These are the square root, and the ways between a number and its modulus and direction. `exp`,
`expm1`, `log`, `log1p`, `pow`, `sin`, `cos`, `tan`, `sinh`, `cosh` and `tanh` take complex64 and
complex128 too.

A function of one complex argument is within 3 ULP in each part. Branch cuts, signed zeros and
infinities follow Annex G of the C standard, and gradients follow PyTorch's conjugate convention.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_unary

__all__ = ["abs", "abs_", "angle", "polar", "sgn", "sgn_", "sqrt", "sqrt_"]

ext = torch.ops.ext


def sqrt(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The square root.

    Formula:
        sqrt(z) = the root of z whose real part is not negative
    Domain:
        Real x >= 0, and all complex z. On the negative axis, the imaginary part has the sign of
        the imaginary zero.
    Method:
        A real root is correctly rounded. The larger part of a complex one is
        sqrt((|Re z| + |z|) / 2), and the product of the parts is Im(z) / 2.
    Source:
        Friedland (1967), Algorithm 312, Communications of the ACM 10.
    """
    return call_unary(ext.sqrt, input, out)


def sqrt_(input: Tensor) -> Tensor:
    """`sqrt`, in place."""
    return ext.sqrt_(input)


def abs(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The absolute value, or modulus. It is real for a complex input.

    Formula:
        abs(x + iy) = sqrt(x^2 + y^2)
    Domain:
        Integers, and all real and complex numbers. It is inf where either part is, even beside a
        NaN. The gradient at 0 is 0.
    Method:
        That of `hypot`, so the squares neither overflow nor underflow.
    Source:
        DLMF 1.9.
    """
    return ext.abs(input) if out is None else ext.abs(input, out=out)


def abs_(input: Tensor) -> Tensor:
    """`abs` of a real tensor, in place."""
    return ext.abs_(input)


def angle(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The argument of a complex number, in radians.

    Formula:
        angle(x + iy) = atan2(y, x)
    Domain:
        All complex numbers, with results in [-pi, pi]. For a real x it is pi if x < 0, and else 0.
        The gradient at 0 is 0.
    Method:
        That of `atan2`.
    Source:
        DLMF 1.9.
    """
    return call_unary(ext.angle, input, out)


def sgn(input: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The sign of a real number, or the direction of a complex one.

    Formula:
        sgn(z) = z / |z|, and sgn(0) = 0
    Domain:
        Integers, and all real and complex numbers. A complex infinity has the direction that
        `angle` gives it. As in ATen, the sign of a real NaN is 0.
    Method:
        Each part is divided by the modulus. A huge or tiny z is first scaled by a power of two.
    Source:
        DLMF 1.9.
    """
    return ext.sgn(input) if out is None else ext.sgn(input, out=out)


def sgn_(input: Tensor) -> Tensor:
    """`sgn`, in place."""
    return ext.sgn_(input)


def polar(abs: Tensor, angle: Tensor, *, out: Tensor | None = None) -> Tensor:
    """The complex number with a given modulus and argument.

    Formula:
        polar(abs, angle) = abs cos(angle) + i abs sin(angle)
    Domain:
        Two float32 tensors, or two float64 ones. `abs` may be negative, and the gradients hold
        there and at 0. polar(inf, 0) is inf + 0i, and polar(0, inf) is 0.
    Method:
        The sine and cosine share one range reduction, which is exact for every angle.
    Source:
        DLMF 1.9.
    """
    return ext.polar(abs, angle) if out is None else ext.polar(abs, angle, out=out)
