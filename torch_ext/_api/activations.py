import torch
from torch import Tensor

from torch_ext._api.arguments import (
    Number,
    unary,
)

__all__ = [
    "celu",
    "celu_",
    "elu",
    "elu_",
    "expit",
    "gelu",
    "gelu_",
    "hardtanh",
    "hardtanh_",
    "log_sigmoid",
    "logsigmoid",
    "mish",
    "mish_",
    "selu",
    "selu_",
    "sigmoid",
    "sigmoid_",
    "silu",
    "silu_",
    "softplus",
    "tanh",
    "tanh_",
]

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


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    """x * sigmoid(x). All real x; 4 ULP."""
    return ext.silu_(input) if inplace else ext.silu(input)


def silu_(input: Tensor) -> Tensor:
    """`silu`, in place."""
    return ext.silu_(input)


def mish(input: Tensor, inplace: bool = False) -> Tensor:
    """x * tanh(softplus(x)). All real x; 4 ULP."""
    return ext.mish_(input) if inplace else ext.mish(input)


def mish_(input: Tensor) -> Tensor:
    """`mish`, in place."""
    return ext.mish_(input)


def hardtanh(
    input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False
) -> Tensor:
    """clamp(x, min_val, max_val), in the dtype of x and with no gradient on a bound. Exact."""
    if min_val > max_val:
        raise ValueError("min_val cannot be greater than max_val")
    return (
        ext.hardtanh_(input, min_val, max_val) if inplace else ext.hardtanh(input, min_val, max_val)
    )


def hardtanh_(input: Tensor, min_val: float = -1.0, max_val: float = 1.0) -> Tensor:
    """`hardtanh`, in place."""
    return ext.hardtanh_(input, min_val, max_val)


def gelu(input: Tensor, approximate: str = "none") -> Tensor:
    """x * ndtr(x). All real x; 4 ULP.

    With approximate="tanh", x * sigmoid(t) for t = sqrt(8 / pi) * (x + 0.044715 x^3), within
    4 max(1, |t|) ULP.
    """
    return ext.gelu(input, approximate=approximate)


def gelu_(input: Tensor, approximate: str = "none") -> Tensor:
    """`gelu`, in place."""
    return ext.gelu_(input, approximate=approximate)


def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    """log(1 + exp(beta x)) / beta, or x where beta x > threshold. All real x.

    4 ULP, times max(1, |beta x|) unless beta is 1.
    """
    return ext.softplus(input, beta, threshold)


def log_sigmoid(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """log(sigmoid(x)). All real x; 4 ULP."""
    return unary(ext.log_sigmoid, input, out)


def sigmoid(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """1 / (1 + exp(-x)). All real x; 4 ULP."""
    return unary(ext.sigmoid, input, out)


def sigmoid_(input: Tensor) -> Tensor:
    """`sigmoid`, in place."""
    return ext.sigmoid_(input)


def tanh(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic tangent. All real x; 4 ULP."""
    return unary(ext.tanh, input, out)


def tanh_(input: Tensor) -> Tensor:
    """`tanh`, in place."""
    return ext.tanh_(input)


expit = sigmoid
logsigmoid = log_sigmoid
