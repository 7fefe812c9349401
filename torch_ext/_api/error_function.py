import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_unary

__all__ = [
    "erf",
    "erf_",
    "erfc",
    "erfc_",
    "erfcinv",
    "erfcx",
    "erfinv",
    "erfinv_",
    "log_ndtr",
    "ndtr",
    "ndtri",
    "ndtri_exp",
]

ext = torch.ops.ext


def erf(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """2 / sqrt(pi) times the integral of exp(-t^2) from 0 to x. All real x; 4 ULP."""
    return call_unary(ext.erf, input, out)


def erf_(input: Tensor) -> Tensor:
    """`erf`, in place."""
    return ext.erf_(input)


def erfc(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """1 - erf(x). All real x; 4 ULP."""
    return call_unary(ext.erfc, input, out)


def erfc_(input: Tensor) -> Tensor:
    """`erfc`, in place."""
    return ext.erfc_(input)


def erfcx(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """exp(x^2) erfc(x). All real x; 4 ULP."""
    return call_unary(ext.erfcx, input, out)


def erfinv(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The inverse of erf. -1 <= x <= 1; 4 ULP."""
    return call_unary(ext.erfinv, input, out)


def erfinv_(input: Tensor) -> Tensor:
    """`erfinv`, in place."""
    return ext.erfinv_(input)


def ndtr(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The standard normal distribution function, erfc(-x / sqrt(2)) / 2. All real x; 4 ULP."""
    return call_unary(ext.ndtr, input, out)


def ndtri(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The inverse of ndtr. 0 <= p <= 1; 4 ULP."""
    return call_unary(ext.ndtri, input, out)


def log_ndtr(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """log(ndtr(x)). All real x; 4 ULP."""
    return call_unary(ext.log_ndtr, input, out)


def erfcinv(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The x with erfc(x) = input. 0 <= input <= 2; 4 ULP."""
    return call_unary(ext.erfcinv, input, out)


def ndtri_exp(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The x with log_ndtr(x) = input. input <= 0; 4 ULP."""
    return call_unary(ext.ndtri_exp, input, out)
