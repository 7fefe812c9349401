"""Exponential linear units.

Each is linear above zero, and an exponential that levels off below.

They have derivatives of every order. The parameters and their products must fit the dtype.
`torch.ops.ext.elu` also takes ATen's `scale` and `input_scale`.
"""

import torch
from torch import Tensor

from torch_ext._api.foreign import scripted_as

__all__ = ["celu", "celu_", "elu", "elu_", "selu", "selu_"]

ext = torch.ops.ext


@scripted_as("(Tensor(a!) input, float alpha=1.0, bool inplace=False) -> Tensor(a!)")
def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """The exponential linear unit.

    Formula:
        elu(x) = x if x > 0, else alpha (exp(x) - 1)
    Domain:
        All real x. It is -alpha at -inf.
    Method:
        `expm1` below zero. Parameters other than 1 are carried in twice the working precision, so
        that they add no rounding of their own.
    Source:
        Clevert, Unterthiner and Hochreiter (2015), arXiv:1511.07289.
    """
    return ext.elu_(input, alpha) if inplace else ext.elu(input, alpha)


def elu_(input: Tensor, alpha: float = 1.0) -> Tensor:
    """`elu`, in place."""
    return ext.elu_(input, alpha)


def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """The exponential linear unit whose slope is continuous for every alpha.

    Formula:
        celu(x) = x if x > 0, else alpha (exp(x / alpha) - 1)
    Domain:
        All real x. `alpha` must not be 0. With alpha > 0 it is -alpha at -inf.
    Method:
        As for `elu`.
    Source:
        Barron (2017), arXiv:1704.07483.
    """
    return ext.celu_(input, alpha) if inplace else ext.celu(input, alpha)


def celu_(input: Tensor, alpha: float = 1.0) -> Tensor:
    """`celu`, in place."""
    return ext.celu_(input, alpha)


def selu(input: Tensor, inplace: bool = False) -> Tensor:
    """The scaled exponential linear unit of self-normalizing networks.

    Formula:
        selu(x) = 1.0507... elu(x, alpha=1.6732...)
    Domain:
        All real x. It is -1.7580... at -inf.
    Method:
        As for `elu`.
    Source:
        Klambauer, Unterthiner, Mayr and Hochreiter (2017), arXiv:1706.02515.
    """
    return ext.selu_(input) if inplace else ext.selu(input)


def selu_(input: Tensor) -> Tensor:
    """`selu`, in place."""
    return ext.selu_(input)
