import torch
from torch import Tensor

__all__ = ["celu", "celu_", "elu", "elu_", "selu", "selu_"]

ext = torch.ops.ext


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """x if x > 0, else alpha * (exp(x) - 1). All real x; 2 ULP."""
    return ext.elu_(input, alpha) if inplace else ext.elu(input, alpha)


def elu_(input: Tensor, alpha: float = 1.0) -> Tensor:
    """`elu`, in place."""
    return ext.elu_(input, alpha)


def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """x if x > 0, else alpha * (exp(x / alpha) - 1). All real x; 4 max(1, |x / alpha|) ULP."""
    return ext.celu_(input, alpha) if inplace else ext.celu(input, alpha)


def celu_(input: Tensor, alpha: float = 1.0) -> Tensor:
    """`celu`, in place."""
    return ext.celu_(input, alpha)


def selu(input: Tensor, inplace: bool = False) -> Tensor:
    """1.0507... * elu(x, 1.6732...). All real x; 4 ULP."""
    return ext.selu_(input) if inplace else ext.selu(input)


def selu_(input: Tensor) -> Tensor:
    """`selu`, in place."""
    return ext.selu_(input)
