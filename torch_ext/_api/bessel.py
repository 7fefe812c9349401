import torch
from torch import Tensor

from torch_ext._api.arguments import Number, call_unary

__all__ = [
    "airy_ai",
    "bessel_j0",
    "bessel_j1",
    "bessel_y0",
    "bessel_y1",
    "i0",
    "i0_",
    "i0e",
    "i1",
    "i1e",
    "modified_bessel_i0",
    "modified_bessel_i1",
    "modified_bessel_k0",
    "modified_bessel_k1",
    "scaled_modified_bessel_k0",
    "scaled_modified_bessel_k1",
    "spherical_bessel_j0",
]

ext = torch.ops.ext


def i0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function I0(x) = sum (x^2 / 4)^k / k!^2. All real x; 3 ULP."""
    return call_unary(ext.i0, input, out)


def i0_(input: Tensor) -> Tensor:
    """`i0`, in place."""
    return ext.i0_(input)


def i1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function I1(x) = I0'(x). All real x; 4 ULP."""
    return call_unary(ext.i1, input, out)


def i0e(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """exp(-|x|) I0(x). All real x; 4 ULP."""
    return call_unary(ext.i0e, input, out)


def i1e(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """exp(-|x|) I1(x). All real x; 4 ULP."""
    return call_unary(ext.i1e, input, out)


def modified_bessel_k0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the second kind K0(x). x >= 0; 4 ULP."""
    return call_unary(ext.modified_bessel_k0, input, out)


def modified_bessel_k1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The modified Bessel function of the second kind K1(x). x >= 0; 4 ULP."""
    return call_unary(ext.modified_bessel_k1, input, out)


def scaled_modified_bessel_k0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """exp(x) K0(x). x >= 0; 4 ULP."""
    return call_unary(ext.scaled_modified_bessel_k0, input, out)


def scaled_modified_bessel_k1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """exp(x) K1(x). x >= 0; 4 ULP."""
    return call_unary(ext.scaled_modified_bessel_k1, input, out)


def bessel_j0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The Bessel function of the first kind J0(x). All real x; 4 ULP of the envelope."""
    return call_unary(ext.bessel_j0, input, out)


def bessel_j1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The Bessel function of the first kind J1(x). All real x; 4 ULP of the envelope."""
    return call_unary(ext.bessel_j1, input, out)


def bessel_y0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The Bessel function of the second kind Y0(x). x >= 0; 4 ULP of the envelope."""
    return call_unary(ext.bessel_y0, input, out)


def bessel_y1(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """The Bessel function of the second kind Y1(x). x >= 0; 4 ULP of the envelope."""
    return call_unary(ext.bessel_y1, input, out)


def spherical_bessel_j0(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """sin(x) / x. All real x; 4 ULP of the envelope."""
    return call_unary(ext.spherical_bessel_j0, input, out)


def airy_ai(input: Tensor | Number, *, out: Tensor | None = None) -> Tensor:
    """Airy's Ai(x). 8 ULP of the envelope, from -1e5 on in float32 and -1e9 in float64."""
    return call_unary(ext.airy_ai, input, out)


modified_bessel_i0 = i0
modified_bessel_i1 = i1
