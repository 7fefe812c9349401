"""fmod and remainder against C's fmod and Python's integers."""

import itertools
import math
from fractions import Fraction

import pytest
import torch
from torch.autograd import forward_ad, grad

import torch_ext
from specs.inputs import neighbours, random_bits
from specs.spec import FLOATING, INTEGER
from tests.support import assert_same_bits, ext

both = pytest.mark.parametrize("name", ["fmod", "remainder"])


def exact(name, x, y):
    r = math.fmod(x, y) if math.isfinite(x) and y else math.nan
    return r + y if name == "remainder" and r and (r < 0) != (y < 0) else r


def beside_multiples(count, largest, dtype):
    """Here a rounded quotient may be the next integer."""
    y = torch.randn(count, dtype=dtype)
    return y * torch.logspace(0, math.log10(largest), count).round().to(dtype), y.abs()


@both
@pytest.mark.parametrize("dtype", FLOATING)
def test_every_quotient(name, dtype, device):
    pairs = [
        (random_bits(3000, dtype), random_bits(3000, dtype)),
        beside_multiples(3000, 8 / torch.finfo(dtype).eps, dtype),
        torch.cartesian_prod(*[neighbours([3], dtype)] * 2).T,
    ]
    x, y = map(torch.cat, zip(*pairs, strict=True))
    expected = [exact(name, *pair) for pair in zip(x.tolist(), y.tolist(), strict=True)]
    actual = getattr(ext, name)(x.to(device), y.to(device))
    assert_same_bits(actual.cpu(), torch.tensor(expected, dtype=torch.float64).to(dtype))


@both
@pytest.mark.parametrize("dtype", FLOATING[:2])
def test_the_gradient_is_the_exact_quotient(name, dtype, device):
    x, y = (t.to(device) for t in beside_multiples(500, 1 / torch.finfo(dtype).eps, dtype))
    whole = math.trunc if name == "fmod" else math.floor
    pairs = zip(x.tolist(), y.tolist(), strict=True)
    expected = [-whole(Fraction(a) / Fraction(b)) for a, b in pairs]
    assert grad(getattr(ext, name)(x, y.requires_grad_()).sum(), y)[0].tolist() == expected


@both
@pytest.mark.parametrize("dtype", INTEGER)
def test_integers(name, dtype, device):
    info = torch.iinfo(dtype)
    edges = (info.min, info.min + 1, -7, -2, -1, 0, 1, 2, 7, info.max - 1, info.max)
    values = [v for v in edges if v >= info.min] + random_bits(30, dtype).tolist()
    pairs = [(x, y) for x, y in itertools.product(values, repeat=2) if y]
    expected = [
        x % y if name == "remainder" else abs(x) % abs(y) * (-1) ** (x < 0) for x, y in pairs
    ]
    x, y = torch.tensor(pairs, dtype=dtype, device=device).T
    assert getattr(ext, name)(x, y).tolist() == expected


@both
@pytest.mark.parametrize(
    "divisor", [0, 256, torch.tensor(256), torch.tensor([1, 0]), torch.tensor([1, 1, 0])[::2]]
)
def test_an_integer_zero_is_refused_before_any_write(name, divisor):
    x = torch.tensor([5, 7], dtype=torch.int8)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        getattr(ext, f"{name}_")(x, divisor)
    assert x.tolist() == [5, 7]
    assert getattr(ext, name)(x[:0, None], divisor).numel() == 0


@both
@pytest.mark.parametrize("dtype", [*FLOATING, torch.int8, torch.uint8])
def test_a_number_is_converted_as_in_aten(name, dtype):
    x = torch.tensor([100, 3], dtype=dtype)
    for number in (0.1, -2, 300):
        assert_same_bits(getattr(torch_ext, name)(x, number), getattr(torch, name)(x, number))
        assert_same_bits(ext.remainder(number, x), torch.remainder(number, x))


def test_a_tangent_is_not_shared_with_the_dividend():
    with forward_ad.dual_level():
        x = forward_ad.make_dual(torch.tensor([5.0]), torch.ones(1))
        ext.remainder(x, 3).mul_(2)
        assert forward_ad.unpack_dual(x).tangent.item() == 1
