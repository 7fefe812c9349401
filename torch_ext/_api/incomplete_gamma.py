import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_in_place, call_with_tensors

__all__ = [
    "gammainc",
    "gammaincc",
    "gammainccinv",
    "gammaincinv",
    "igamma",
    "igamma_",
    "igammac",
    "igammac_",
    "log_poch",
]

ext = torch.ops.ext


def igamma(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The regularized lower incomplete gamma function P(input, other).

    Both arguments >= 0; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.igamma, out, input, other)


def igamma_(input: Tensor, other: Tensor | Number) -> Tensor:
    """`igamma`, in place."""
    return call_in_place(ext.igamma, ext.igamma_, input, other)


def igammac(input: Tensor | Number, other: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """1 - igamma(input, other). Both arguments >= 0; 16 ULP in float32, 2e-13 in float64."""
    return call_with_tensors(ext.igammac, out, input, other)


def igammac_(input: Tensor, other: Tensor | Number) -> Tensor:
    """`igammac`, in place."""
    return call_in_place(ext.igammac, ext.igammac_, input, other)


def gammaincinv(a: Tensor | Number, p: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The x with igamma(a, x) = p.

    a >= 0 and 0 <= p <= 1; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.gammaincinv, out, a, p)


def gammainccinv(a: Tensor | Number, q: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The x with igammac(a, x) = q.

    a >= 0 and 0 <= q <= 1; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.gammainccinv, out, a, q)


def log_poch(a: Tensor | Number, m: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """lgamma(a + m) - lgamma(a), without the cancellation.

    All real a and m; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.log_poch, out, a, m)


gammainc = igamma
gammaincc = igammac
