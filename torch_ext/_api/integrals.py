import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_unary

__all__ = ["ellipe", "ellipk", "exp1", "expi"]

ext = torch.ops.ext


def expi(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The exponential integral Ei(x), of e^t / t up to x. All real x; 4 ULP."""
    return call_unary(ext.expi, input, out)


def exp1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The exponential integral E1(x), of e^-t / t from x on. x >= 0; 4 ULP."""
    return call_unary(ext.exp1, input, out)


def ellipk(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """K(m), the integral of (1 - m sin(t)^2)^(-1/2) from 0 to pi / 2. m <= 1; 4 ULP."""
    return call_unary(ext.ellipk, input, out)


def ellipe(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """E(m), the integral of (1 - m sin(t)^2)^(1/2) from 0 to pi / 2. m <= 1; 4 ULP."""
    return call_unary(ext.ellipe, input, out)
