"""Softmax and its kin.

These work along a dimension. A row is summed in an order that depends only on each element's index
in it, so a result has the same bits whatever the layout, and its error does not grow with the row.
An element of -inf is masked: it adds nothing to the sum. Results are contiguous.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

__all__ = ["log_softmax", "logcumsumexp", "logsumexp", "softmax"]

ext = torch.ops.ext


def softmax(
    input: Tensor, dim: int, dtype: torch.dtype | None = None, *, out: Tensor | None = None
) -> Tensor:
    """The exponentials of each row along `dim`, scaled to sum to 1.

    Formula:
        softmax(x)[i] = e^x[i] / sum(e^x)
    Domain:
        All real x. It is 0 at -inf. A row that holds NaN or +inf, or nothing but -inf, is NaN
        throughout. With a `dtype`, the input is first cast to it.
    Derivatives:
        They are computed from the result, as in PyTorch. A row whose gradients are all zero gets
        zero, even if it is NaN.
    Method:
        Each exponential is taken relative to the row's maximum, without rounding the difference.
        Blocks of the row are summed in a fixed tree, and their sums with compensation.
    Source:
        Blanchard, Higham and Higham (2021), IMA Journal of Numerical Analysis 41. Kahan (1965),
        Communications of the ACM 8.
    """
    if out is None:
        return ext.softmax(input, dim, dtype)
    return ext.softmax(input, dim, dtype, out=out)


def log_softmax(
    input: Tensor, dim: int, dtype: torch.dtype | None = None, *, out: Tensor | None = None
) -> Tensor:
    """The logarithm of `softmax`.

    Formula:
        log_softmax(x)[i] = x[i] - log(sum(e^x))
    Domain:
        As for `softmax`. It is -inf at -inf.
    Derivatives:
        As for `softmax`.
    Method:
        x - max(x), less log1p of the sum without its greatest term. A nearly certain class thus
        keeps the digits of its small logarithm.
    Source:
        As for `softmax`.
    """
    if out is None:
        return ext.log_softmax(input, dim, dtype)
    return ext.log_softmax(input, dim, dtype, out=out)


def logsumexp(
    input: Tensor, dim: int | Sequence[int], keepdim: bool = False, *, out: Tensor | None = None
) -> Tensor:
    """The logarithm of the sum of exponentials, over one dimension or several.

    Formula:
        logsumexp(x) = log(sum(e^x))
    Domain:
        All real x. It is -inf for an empty row or one of nothing but -inf, and +inf for a row that
        holds +inf and no NaN. An empty list for `dim` means all dimensions.
    Derivatives:
        The gradient is the `softmax` of the input, so it keeps its digits however large that is.
    Method:
        max(x), plus log1p of the sum without its greatest term.
    Source:
        As for `softmax`.
    """
    if out is None:
        return ext.logsumexp(input, dim, keepdim)
    return ext.logsumexp(input, dim, keepdim, out=out)


def logcumsumexp(input: Tensor, dim: int, *, out: Tensor | None = None) -> Tensor:
    """The `logsumexp` of each element and those before it along `dim`.

    Formula:
        logcumsumexp(x)[j] = log(e^x[0] + ... + e^x[j])
    Domain:
        All real x. It is +inf from an element of +inf on, and NaN from a NaN on.
    Derivatives:
        They are computed from the result in float64, which adds a relative error of 2^-52 times
        the size of the result.
    Method:
        The running maximum, plus log1p of the running sum without its greatest term, in float64.
        The sum is relative to the multiple of 64 nearest to the maximum, so is seldom rescaled.
    Source:
        As for `softmax`.
    """
    return ext.logcumsumexp(input, dim) if out is None else ext.logcumsumexp(input, dim, out=out)
