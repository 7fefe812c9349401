import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_unary

__all__ = [
    "expit",
    "gelu",
    "gelu_",
    "log_sigmoid",
    "logsigmoid",
    "mish",
    "mish_",
    "sigmoid",
    "sigmoid_",
    "silu",
    "silu_",
    "softplus",
    "tanh",
    "tanh_",
]

ext = torch.ops.ext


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
    return call_unary(ext.log_sigmoid, input, out)


def sigmoid(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """1 / (1 + exp(-x)). All real x; 4 ULP."""
    return call_unary(ext.sigmoid, input, out)


def sigmoid_(input: Tensor) -> Tensor:
    """`sigmoid`, in place."""
    return ext.sigmoid_(input)


def tanh(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic tangent. All real x; 4 ULP."""
    return call_unary(ext.tanh, input, out)


def tanh_(input: Tensor) -> Tensor:
    """`tanh`, in place."""
    return ext.tanh_(input)


expit = sigmoid
logsigmoid = log_sigmoid
