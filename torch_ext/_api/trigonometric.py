"""Trigonometric functions and their inverses.

Angles are in radians. The sine, cosine and tangent keep their relative accuracy for every argument,
beside their zeros too.

Use `atan2` for the angle of a point: unlike `atan` of a quotient, it knows the quadrant, and its
gradient is right however near or far the point lies.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_in_place, call_unary, call_with_tensors

__all__ = [
    "acos",
    "acos_",
    "asin",
    "asin_",
    "atan",
    "atan2",
    "atan2_",
    "atan_",
    "cos",
    "cos_",
    "sin",
    "sin_",
    "tan",
    "tan_",
]

ext = torch.ops.ext


def sin(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The sine of an angle in radians.

    Formula:
        sin(x) = (e^(i x) - e^(-i x)) / (2 i)
    Domain:
        All finite x, however large or near a multiple of pi. It is NaN at the infinities.
    Method:
        x is split as k pi / 2 + r with a whole k and |r| <= pi / 4, and the result is a polynomial
        for the sine or the cosine of r. Up to 2^17 in float32 and 2^40 in float64, pi / 2 is held
        in three parts. Beyond, a slower path multiplies x by as many digits of 1 / pi as it needs.
    Source:
        Cody and Waite (1980), Software Manual for the Elementary Functions. Payne and Hanek (1983),
        Radian Reduction for Trigonometric Functions, SIGNUM Newsletter 18.
    """
    return call_unary(ext.sin, input, out)


def sin_(input: Tensor) -> Tensor:
    """`sin`, in place."""
    return ext.sin_(input)


def cos(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The cosine of an angle in radians.

    Formula:
        cos(x) = sin(x + pi / 2)
    Domain:
        As for `sin`.
    Method:
        As for `sin`. The quarter turn is added to k, so it is exact.
    Source:
        As for `sin`.
    """
    return call_unary(ext.cos, input, out)


def cos_(input: Tensor) -> Tensor:
    """`cos`, in place."""
    return ext.cos_(input)


def tan(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The tangent of an angle in radians.

    Formula:
        tan(x) = sin(x) / cos(x)
    Domain:
        As for `sin`. No floating-point number is a pole.
    Method:
        With the k and r of `sin`, and a polynomial g for r cot(r), it is r / g for an even k and
        -g / r for an odd one. The quotient is corrected by its exact residual.
    Source:
        DLMF 4.19, and as for `sin`.
    """
    return call_unary(ext.tan, input, out)


def tan_(input: Tensor) -> Tensor:
    """`tan`, in place."""
    return ext.tan_(input)


def asin(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The inverse sine.

    Formula:
        asin(x) = the t in [-pi / 2, pi / 2] with sin(t) = x
    Domain:
        -1 <= x <= 1.
    Method:
        An odd polynomial up to 1/2 in size. Beyond, pi / 2 - 2 asin(sqrt((1 - x) / 2)), with the
        rounding error of the root carried along.
    Source:
        DLMF 4.24, and Cody and Waite (1980), Software Manual for the Elementary Functions.
    """
    return call_unary(ext.asin, input, out)


def asin_(input: Tensor) -> Tensor:
    """`asin`, in place."""
    return ext.asin_(input)


def acos(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The inverse cosine.

    Formula:
        acos(x) = the t in [0, pi] with cos(t) = x
    Domain:
        -1 <= x <= 1.
    Method:
        pi / 2 - asin(x) up to 1/2 in size. Beyond, 2 asin(sqrt((1 - |x|) / 2)), or pi less that for
        a negative x.
    Source:
        As for `asin`.
    """
    return call_unary(ext.acos, input, out)


def acos_(input: Tensor) -> Tensor:
    """`acos`, in place."""
    return ext.acos_(input)


def atan(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The inverse tangent.

    Formula:
        atan(x) = the t in (-pi / 2, pi / 2) with tan(t) = x
    Domain:
        All real x. It is pi / 2 at inf.
    Method:
        An odd polynomial up to 0.6 in size. Then pi / 4 + atan((x - 1) / (x + 1)), and from 2 on
        pi / 2 - atan(1 / x).
    Source:
        As for `asin`.
    """
    return call_unary(ext.atan, input, out)


def atan_(input: Tensor) -> Tensor:
    """`atan`, in place."""
    return ext.atan_(input)


def atan2(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The angle of the point (x, y) from the positive x axis. The first argument is y.

    Formula:
        atan2(y, x) = the t in [-pi, pi] with x = r cos(t) and y = r sin(t) for an r > 0
    Domain:
        All real y and x. Zeros and infinities follow C: the result has the sign of y, and x = -0
        counts as negative.
    Derivatives:
        In both arguments, up to order 32. They are 0 at the origin and at infinity.
    Method:
        With n the smaller of |x| and |y| and d the larger, an odd polynomial in n / d, or past 1/2
        in (n - d) / (n + d). The rounding error of the quotient is carried along.
    Source:
        DLMF 4.24, and Annex F of the C standard.
    """
    return call_with_tensors(ext.atan2, out, input, other)


def atan2_(input: Tensor, other: Tensor | Number) -> Tensor:
    """`atan2`, in place."""
    return call_in_place(ext.atan2, ext.atan2_, input, other)
