"""Inputs that ATen gets wrong. The values are from mpmath or exact arithmetic."""

import pytest
import torch
from torch import bfloat16, float16, int64, tensor, uint8

from tests.support import ext, inf, nan

CASES = {
    "uint8 clamp": (lambda: ext.clamp(tensor([0, 3, 200], dtype=uint8), -1, 255), [0, 3, 200]),
    "wide clamp": (lambda: ext.clamp(tensor([1.0]), -3.4e39, 3.4e39), [1]),
    "bfloat16 arange": (lambda: ext.arange(8256, dtype=bfloat16, device=here())[4113], 4128),
    "fractional arange": (
        lambda: ext.arange(0, 9.86, 1.3, dtype=int64, device=here()),
        [0, 1, 2, 3, 5, 6, 7, 9],
    ),
    "wide arange": (lambda: ext.arange(0, 2**63 - 1, 2**62, device=here()), [0, 2**62]),
    "int64 linspace": (
        lambda: ext.linspace(0, 2**63 - 1, 4, dtype=int64, device=here()),
        [0, 3074457345618258602, 6148914691236517204, 2**63 - 1],
    ),
    "float16 linspace": (
        lambda: ext.linspace(-6e4, 6e4, 3, dtype=float16, device=here()),
        [-6e4, 0, 6e4],
    ),
    "elu'(nan)": (lambda: ext.elu_backward(tensor(1.0), 1, 1, 1, False, tensor(nan)), nan),
    "clamp' with equal bounds": (lambda: gradients(ext.clamp, 0.0, 1.0, 1.0), [0, 1, 0]),
    "i0(90)": (lambda: ext.i0(tensor(90.0)), 5.1392383e37),
    "i0(inf)": (lambda: ext.i0(tensor([inf, -inf])), [inf, inf]),
}


def gradients(function, *values):
    inputs = [tensor(value, requires_grad=True) for value in values]
    return torch.stack(torch.autograd.grad(function(*inputs), inputs))


def here():
    return torch.get_default_device()


@pytest.mark.parametrize("name", CASES)
def test_hard_case(name, device):
    compute, expected = CASES[name]
    with torch.device(device):
        actual = compute()
        expected = tensor(expected, dtype=actual.dtype)
    rtol = {torch.float32: 4e-7, torch.float64: 1e-15}.get(actual.dtype, 0)
    torch.testing.assert_close(actual, expected, rtol=rtol, atol=0, equal_nan=True)
