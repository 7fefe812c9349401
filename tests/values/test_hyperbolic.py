"""The hyperbolic functions where the textbook formulas fail."""

import math

import pytest
import torch

import torch_ext
from tests.support import ext, inf


@pytest.mark.parametrize(
    ("name", "x", "expected"),
    [
        ("sinh", -89.25, -math.sinh(89.25)),  # e^|x| overflows
        ("cosh", 89.25, math.cosh(89.25)),
        ("asinh", -(2.0**127), -128 * math.log(2)),  # so does x^2
        ("acosh", 2.0**127, 128 * math.log(2)),
        ("acosh", 1 + 2**-23, math.acosh(1 + 2**-23)),
        ("atanh", 1 - 2**-24, math.log(2**25 - 1) / 2),
    ],
)
def test_values_in_float32(name, x, expected, device):
    result = getattr(ext, name)(torch.tensor(x, device=device))
    assert result.item() == pytest.approx(expected, rel=2**-23)


@pytest.mark.parametrize(
    ("name", "x", "slope"),
    [
        ("asinh", -(2.0**100), 2.0**-100),  # ATen's formulas give 0
        ("acosh", 2.0**100, 2.0**-100),
        ("acosh", 1.0, inf),
        ("atanh", -1.0, inf),
    ],
)
def test_slopes_in_float32(name, x, slope, device):
    x = torch.tensor(x, device=device, requires_grad=True)
    assert torch.autograd.grad(getattr(ext, name)(x), x)[0].item() == slope


@torch_ext.enabled()
def test_the_mode_differentiates_asinh_in_place():
    """ATen's node raises."""
    x = torch.tensor([0.75], requires_grad=True)
    result = x.clone().asinh_()
    assert torch.autograd.grad(result, x)[0].item() == pytest.approx(0.8)
