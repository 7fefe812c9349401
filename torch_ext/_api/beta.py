import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_with_tensors

__all__ = ["beta", "betainc", "betaincinv", "betaln", "stdtr", "stdtrit"]

ext = torch.ops.ext


def betaln(a: Tensor | Number, b: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """log|gamma(a) gamma(b) / gamma(a + b)|.

    All real a and b; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.betaln, out, a, b)


def beta(a: Tensor | Number, b: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """gamma(a) gamma(b) / gamma(a + b).

    All real a and b; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.beta, out, a, b)


def betainc(
    a: Tensor | Number, b: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The regularized incomplete beta function: the mass of Beta(a, b) below x.

    a, b >= 0 and 0 <= x <= 1; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.betainc, out, a, b, x)


def betaincinv(
    a: Tensor | Number, b: Tensor | Number, p: Tensor | Number, *, out: Tensor | None = None
) -> Tensor:
    """The x with betainc(a, b, x) = p.

    a, b >= 0 and 0 <= p <= 1; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.betaincinv, out, a, b, p)


def stdtr(df: Tensor | Number, t: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The mass below t of Student's distribution with df degrees of freedom.

    df > 0, infinity too; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.stdtr, out, df, t)


def stdtrit(df: Tensor | Number, p: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The t with stdtr(df, t) = p.

    df > 0 and 0 <= p <= 1; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.stdtrit, out, df, p)
