"""Activations.

The logistic function, its relatives, and the smooth ramps of neural networks.

All but `gelu` are built on exp(-|x|), which cannot overflow, so they keep their digits far into
both tails. The exponential linear units and `hardtanh` are in families of their own: see `elu` and
`clamp`.
"""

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
    """The sigmoid linear unit, also called swish.

    Formula:
        silu(x) = x sigmoid(x)
    Domain:
        All real x. It is -0 at -inf.
    Method:
        As for `sigmoid`. The exponential's power of two is applied last, so the product survives
        where sigmoid(x) alone would underflow.
    Source:
        Elfwing, Uchibe and Doya (2017), arXiv:1702.03118.
    """
    return ext.silu_(input) if inplace else ext.silu(input)


def silu_(input: Tensor) -> Tensor:
    """`silu`, in place."""
    return ext.silu_(input)


def mish(input: Tensor, inplace: bool = False) -> Tensor:
    """The Mish activation.

    Formula:
        mish(x) = x tanh(softplus(x))
    Domain:
        All real x. It is -0 at -inf.
    Method:
        tanh(softplus(x)) is a rational function of exp(-|x|), so one exponential serves.
    Source:
        Misra (2019), arXiv:1908.08681.
    """
    return ext.mish_(input) if inplace else ext.mish(input)


def mish_(input: Tensor) -> Tensor:
    """`mish`, in place."""
    return ext.mish_(input)


def gelu(input: Tensor, approximate: str = "none") -> Tensor:
    """The Gaussian error linear unit.

    Formula:
        gelu(x) = x ndtr(x)
        gelu(x, "tanh") = x sigmoid(t), with t = sqrt(8 / pi) (x + 0.044715 x^3)
    Domain:
        All real x. It is -0 at -inf. `approximate` is "none" or "tanh".
    Method:
        The normal tail is computed as in `ndtr`, not as 1 + erf, which cancels for a negative x.
        The approximation is computed as in `silu`.
    Source:
        Hendrycks and Gimpel (2016), arXiv:1606.08415.
    """
    return ext.gelu(input, approximate=approximate)


def gelu_(input: Tensor, approximate: str = "none") -> Tensor:
    """`gelu`, in place."""
    return ext.gelu_(input, approximate=approximate)


def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    """A smooth version of max(x, 0).

    Formula:
        softplus(x) = log(1 + exp(beta x)) / beta, or x where beta x > threshold
    Domain:
        All real x. `beta` must not be 0, and the parameters must fit the dtype. With beta > 0 it is
        0 at -inf.
    Method:
        With beta = 1, max(x, 0) + log1p(exp(-|x|)). Otherwise the same on beta x, a product that is
        formed in twice the working precision.
    Source:
        The definition, with the library's `exp` and `log1p`.
    """
    return ext.softplus(input, beta, threshold)


def log_sigmoid(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The logarithm of the logistic function.

    Formula:
        log_sigmoid(x) = -log(1 + exp(-x))
    Domain:
        All real x. It is -inf at -inf and 0 at inf.
    Method:
        min(x, 0) - log1p(exp(-|x|)), which neither overflows nor cancels.
    Source:
        The definition, with the library's `exp` and `log1p`.
    """
    return call_unary(ext.log_sigmoid, input, out)


def sigmoid(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The logistic function, the inverse of `logit`.

    Formula:
        sigmoid(x) = 1 / (1 + exp(-x))
    Domain:
        All real x. It is 0 at -inf and 1 at inf.
    Method:
        With d = exp(-|x|), it is d / (1 + d) below zero and 1 / (1 + d) above.
    Source:
        The definition, with the library's `exp`.
    """
    return call_unary(ext.sigmoid, input, out)


def sigmoid_(input: Tensor) -> Tensor:
    """`sigmoid`, in place."""
    return ext.sigmoid_(input)


def tanh(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The hyperbolic tangent.

    Formula:
        tanh(x) = (exp(x) - exp(-x)) / (exp(x) + exp(-x))
    Domain:
        All real x. It is -1 at -inf and 1 at inf.
    Method:
        In float32, a polynomial on each of 8 intervals, as for `erf`. In float64, the addition
        formula about the nearest multiple of log(2) / 2, with the quotient corrected by its
        residual.
    Source:
        DLMF 4.35.
    """
    return call_unary(ext.tanh, input, out)


def tanh_(input: Tensor) -> Tensor:
    """`tanh`, in place."""
    return ext.tanh_(input)


expit = sigmoid
logsigmoid = log_sigmoid
