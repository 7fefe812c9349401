import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_with_tensors

__all__ = ["iv", "iv_ratio", "ive", "kv", "kve", "log_iv", "log_kv"]

ext = torch.ops.ext


def iv(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the first kind, I_v(x).

    Any real v, and x >= 0 unless v is an integer; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.iv, out, v, x)


def ive(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """e^-|x| I_v(x).

    Any real v, and x >= 0 unless v is an integer; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.ive, out, v, x)


def log_iv(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """log(I_v(x)), also where `ive` underflows. It is NaN where I_v(x) is negative.

    Any real v, and x >= 0 unless v is an integer; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.log_iv, out, v, x)


def iv_ratio(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """I_v(x) / I_(v - 1)(x), also where both underflow.

    Any real v, and x >= 0 unless v is an integer; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.iv_ratio, out, v, x)


def kv(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the second kind, K_v(x).

    Any real v, and x >= 0; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.kv, out, v, x)


def kve(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """e^x K_v(x).

    Any real v, and x >= 0; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.kve, out, v, x)


def log_kv(v: Tensor | Number, x: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """log(K_v(x)), also where `kve` overflows.

    Any real v, and x >= 0; 16 ULP in float32, 2e-13 in float64.
    """
    return call_with_tensors(ext.log_kv, out, v, x)
