"""Powers, lengths, and logarithms to the bases 2 and 10.

Where the result is representable, these return it exactly: `pow(3, 5)` is 243, `hypot(3, 4)` is 5
and `log10(1000)` is 3.
"""

import torch
from torch import Tensor

from torch_ext._api.arguments import (
    Number,
    call_binary,
    call_in_place,
    call_unary,
    call_with_tensors,
)

__all__ = ["hypot", "hypot_", "log2", "log2_", "log10", "log10_", "logaddexp2", "pow", "pow_"]

ext = torch.ops.ext


def pow(input: Tensor | Number, exponent: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """A base raised to an exponent.

    Formula:
        pow(x, y) = x^y
    Domain:
        x >= 0, or any x with a whole y. Zeros, infinities and NaN are as in C: x^0 and 1^y are
        always 1. With the number 0.5 or -0.5 for y it takes a square root, as ATen does, which is
        NaN at -inf. A number is not rounded to the tensor's dtype.

        Powers of integers wrap around. A negative exponent in a tensor gives 0 unless x is 1 or -1,
        and a negative number is an error.

        Complex arguments give the principal value, e^(y log(x)).

        The derivative in x is 0 where y is 0, and that in y is 0 where x is 0 and y >= 0.
    Method:
        e^(y log|x|), where the logarithm is a series in atanh. It is carried in float64 for
        narrower dtypes, and in two parts for float64. The numbers 0, 1, 2, 3, -1, -2, 0.5 and -0.5
        take a product, a quotient or a root, with a correction where that would round twice.
        Integers are squared repeatedly.
    Source:
        DLMF 4.6 for the series, and Annex F of the C standard for the special values.
    """
    return call_binary(ext.pow, input, exponent, out)


def pow_(input: Tensor, exponent: Tensor | Number) -> Tensor:
    """`pow`, in place."""
    return ext.pow_(input, exponent)


def hypot(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The length of a vector in the plane.

    Formula:
        hypot(x, y) = sqrt(x^2 + y^2)
    Domain:
        All real x and y. It is inf where either is infinite, even if the other is NaN. At the
        origin the gradient is NaN, as in ATen.
    Method:
        The root of a sum of squares that is rounded as if once. Very large and very small
        arguments are first scaled by a power of two.
    Source:
        The definition, with Dekker's exact product.
    """
    return call_with_tensors(ext.hypot, out, input, other)


def hypot_(input: Tensor, other: Tensor | Number) -> Tensor:
    """`hypot`, in place."""
    return call_in_place(ext.hypot, ext.hypot_, input, other)


def log2(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The logarithm to the base 2.

    Formula:
        log2(x) = log(x) / log(2)
    Domain:
        x >= 0. It is -inf at 0.
    Method:
        x is split as 2^k (1 + f). In float32 the result is k + f / log(2), in two parts, plus a
        polynomial in f. In float64 it is `log` in two parts, times 1 / log(2).
    Source:
        The definition.
    """
    return call_unary(ext.log2, input, out)


def log2_(input: Tensor) -> Tensor:
    """`log2`, in place."""
    return ext.log2_(input)


def log10(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The logarithm to the base 10.

    Formula:
        log10(x) = log(x) / log(10)
    Domain:
        x >= 0. It is -inf at 0.
    Method:
        That of `log2`, with its own constants.
    Source:
        The definition.
    """
    return call_unary(ext.log10, input, out)


def log10_(input: Tensor) -> Tensor:
    """`log10`, in place."""
    return ext.log10_(input)


def logaddexp2(
    input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The sum of two numbers that are held as logarithms to the base 2.

    Formula:
        logaddexp2(a, b) = log2(2^a + 2^b)
    Domain:
        All real a and b, infinities too. Where one is -inf, the result is the other.
    Method:
        max(a, b) + log1p(2^-|a - b|) / log(2), which cannot overflow.
    Source:
        The definition, with the library's `exp2` and `log1p`.
    """
    return call_with_tensors(ext.logaddexp2, out, input, other)
