"""Inputs that ATen gets wrong. The values are from mpmath or exact arithmetic."""

import pytest
import torch
from torch import bfloat16, float16, float64, int64, tensor, uint8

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
    "gelu(-5.5)": (lambda: ext.gelu(tensor(-5.5)), -1.0444259e-7),
    "tanh-gelu'(1e20)": (lambda: slope(lambda x: ext.gelu(x, approximate="tanh"), 1e20), 1),
    "silu(-inf)": (lambda: 1 / ext.silu(tensor(-inf)), -inf),
    "silu''": (
        lambda: slope(ext.silu, 40.410841513445845, float64, order=2),
        -1.0820525268131132e-16,
    ),
    "softplus(100)": (lambda: ext.softplus(tensor(100.0), 1, 200), 100),
    "softplus'(100)": (lambda: slope(lambda x: ext.softplus(x, 1, 200), 100), 1),
    "ndtr(-9)": (lambda: ext.ndtr(double(-9)), 1.1285884059538406e-19),
    "log_ndtr'(-1e4)": (lambda: slope(ext.log_ndtr, -1e4), 10000.0001),
    "i0e'(1e6)": (lambda: slope(ext.i0e, 1e6), -1.99471215e-10),
    "j0(5.5)": (lambda: ext.bessel_j0(double(5.5)), -0.0068438694178191968),
    "j0(328049.34)": (lambda: ext.bessel_j0(tensor(328049.34)), -0.00132586238),
    "j1(inf)": (lambda: ext.bessel_j1(tensor(inf)), 0),
    "airy disc'": (lambda: slope(lambda r: (2 * ext.bessel_j1(r) / r) ** 2, 0.5), -0.23726047),
    "digamma's root": (lambda: ext.digamma(tensor(1.4616321)), -1.2036053e-8),
    "polygamma(1, -1)": (lambda: ext.polygamma(1, tensor(-1.0)), inf),
    "polygamma(1, 1)": (lambda: ext.polygamma(1, double(1)), 1.6449340668482264),
    "polygamma(200, 100)": (lambda: ext.polygamma(200, double(100)), -9.1254246910962227e-28),
    "zeta(2, inf)": (lambda: ext.zeta(2, tensor(inf)), 0),
    "d/ds zeta": (lambda: slope(lambda s: ext.zeta(s, 1), 2, float64), -0.93754825431584375),
    "igamma(nan, 0)": (lambda: ext.igamma(tensor(nan), tensor(0.0)), nan),
    "d/dx igamma(1, 0)": (lambda: slope(lambda x: ext.igamma(tensor(1.0), x), 0), 1),
    "d/da igamma": (
        lambda: slope(lambda a: ext.igamma(a, double(1.5)), 2, float64),
        -0.31348863782507932,
    ),
    "sinc(1)": (lambda: ext.sinc(tensor(1.0)), 0),
    "sinc'(1e-4)": (lambda: slope(ext.sinc, 1e-4), -3.289868e-4),
    "sinc''(0)": (lambda: slope(ext.sinc, 0, float64, order=2), -3.2898681336964529),
    "logit(0.4999)": (lambda: ext.logit(tensor(0.4999)), -3.99947172e-4),
    "kaiser_window": (
        lambda: ext.kaiser_window(5, False, 100.0, device=here())[1:3],
        [1.63258876e-6, 1],
    ),
}
# Beside a root, or through a cancellation in the test's own formula.
CANCELLING = ("j0(5.5)", "airy disc'")


def gradients(function, *values):
    inputs = [tensor(value, requires_grad=True) for value in values]
    return torch.stack(torch.autograd.grad(function(*inputs), inputs))


def double(value):
    return tensor(value, dtype=float64)


def slope(function, at, dtype=torch.float32, order=1):
    x = tensor(at, dtype=dtype, requires_grad=True)
    result = function(x)
    for _ in range(order):
        (result,) = torch.autograd.grad(result, x, create_graph=True)
    return result


def here():
    return torch.get_default_device()


@pytest.mark.parametrize("name", CASES)
def test_hard_case(name, device):
    compute, expected = CASES[name]
    with torch.device(device):
        actual = compute()
        expected = tensor(expected, dtype=actual.dtype)
    rtol = {torch.float32: 4e-7, torch.float64: 1e-15}.get(actual.dtype, 0) * (
        20 if name in CANCELLING else 1
    )
    torch.testing.assert_close(actual, expected, rtol=rtol, atol=0, equal_nan=True)
