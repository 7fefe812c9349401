import torch
from torch import Tensor

from torch_ext._api.arguments import Number, unary

__all__ = ["i0", "i0_", "i1"]

ext = torch.ops.ext


def i0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function I0(x) = sum (x^2 / 4)^k / k!^2. All real x; 3 ULP."""
    return unary(ext.i0, input, out)


def i0_(input: Tensor) -> Tensor:
    """`i0`, in place."""
    return ext.i0_(input)


def i1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function I1(x) = I0'(x). All real x; 4 ULP."""
    return unary(ext.i1, input, out)
