import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_binary, call_unary, call_with_tensors

__all__ = [
    "entr",
    "exp",
    "exp2",
    "exp2_",
    "exp_",
    "expm1",
    "expm1_",
    "lambertw",
    "log",
    "log1mexp",
    "log1p",
    "log1p_",
    "log_",
    "logaddexp",
    "logit",
    "logit_",
    "sinc",
    "sinc_",
    "softplus_inverse",
    "xlog1py",
    "xlogy",
    "xlogy_",
]

ext = torch.ops.ext


def exp(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """e^x. All real x; 2 ULP."""
    return call_unary(ext.exp, input, out)


def exp_(input: Tensor) -> Tensor:
    """`exp`, in place."""
    return ext.exp_(input)


def exp2(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """2^x. All real x; 4 ULP."""
    return call_unary(ext.exp2, input, out)


def exp2_(input: Tensor) -> Tensor:
    """`exp2`, in place."""
    return ext.exp2_(input)


def expm1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """e^x - 1. All real x; 2 ULP."""
    return call_unary(ext.expm1, input, out)


def expm1_(input: Tensor) -> Tensor:
    """`expm1`, in place."""
    return ext.expm1_(input)


def log(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The natural logarithm. x >= 0; 2 ULP."""
    return call_unary(ext.log, input, out)


def log_(input: Tensor) -> Tensor:
    """`log`, in place."""
    return ext.log_(input)


def log1p(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """log(1 + x). x >= -1; 2 ULP."""
    return call_unary(ext.log1p, input, out)


def log1p_(input: Tensor) -> Tensor:
    """`log1p`, in place."""
    return ext.log1p_(input)


def sinc(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """sin(pi x) / (pi x). All real x; 4 ULP."""
    return call_unary(ext.sinc, input, out)


def sinc_(input: Tensor) -> Tensor:
    """`sinc`, in place."""
    return ext.sinc_(input)


def entr(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """-x log(x) for x >= 0, and -inf below; 4 ULP."""
    return call_unary(ext.entr, input, out)


def logit(input: Tensor | Number, eps: float | None = None, *, out: Tensor | None = None) -> Tensor:
    """log(p / (1 - p)), where p is first clamped to [eps, 1 - eps] if given. 0 <= p <= 1; 4 ULP."""
    return call_unary(ext.logit, input, out, eps)


def logit_(input: Tensor, eps: float | None = None) -> Tensor:
    """`logit`, in place."""
    return ext.logit_(input, eps)


def logaddexp(
    input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """log(e^a + e^b). All real a and b; 16 ULP in float32, 2e-13 in float64."""
    return call_with_tensors(ext.logaddexp, out, input, other)


def xlogy(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """x log(y), and 0 where x = 0. y >= 0; 16 ULP in float32, 2e-13 in float64."""
    return call_binary(ext.xlogy, input, other, out)


def xlogy_(input: Tensor, other: Tensor | Number) -> Tensor:
    """`xlogy`, in place."""
    return ext.xlogy_(input, other)


def xlog1py(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """x log(1 + y), and 0 where x = 0. y >= -1; 16 ULP in float32, 2e-13 in float64."""
    return call_binary(ext.xlog1py, input, other, out)


def log1mexp(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """log(1 - e^x). x <= 0; 4 ULP."""
    return call_unary(ext.log1mexp, input, out)


def softplus_inverse(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """log(e^x - 1). x >= 0; 4 ULP."""
    return call_unary(ext.softplus_inverse, input, out)


def lambertw(input: Tensor | Number, k: int = 0, *, out: Tensor | None = None) -> Tensor:
    """The w with w e^w = x: from -1 up for k = 0, and from -1 down for k = -1.

    x >= -1/e, and x <= 0 for k = -1; 4 ULP.
    """
    return call_unary(ext.lambertw, input, out, k)
