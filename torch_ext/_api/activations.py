import torch
from torch import Tensor

__all__ = ["elu", "elu_"]

ext = torch.ops.ext


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """x if x > 0, else alpha * (exp(x) - 1). All real x; 2 ULP."""
    return ext.elu_(input, alpha) if inplace else ext.elu(input, alpha)


def elu_(input: Tensor, alpha: float = 1.0) -> Tensor:
    """`elu`, in place."""
    return ext.elu_(input, alpha)
