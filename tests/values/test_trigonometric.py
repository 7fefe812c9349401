"""The hardest arguments of the trigonometric functions, and the conventions of atan2."""

import itertools
import math
from fractions import Fraction

import mpmath as mp
import pytest
import torch
from torch.autograd import grad

import torch_ext
from specs.accuracy import ulp_error
from specs.families import SPEC_BY_NAME
from specs.inputs import random_bits
from specs.spec import FLOATING
from tests.bounds import assert_within_bound
from tests.support import assert_same_bits, ext, inf, nan


def nearest_to_quarter_turns(dtype):
    """For each exponent e, the m 2^e that is nearest to a multiple of pi / 2.

    m is the denominator of the best fraction for 2^e / (pi / 2).
    """
    info = torch.finfo(dtype)
    digits, top = round(1 - math.log2(info.eps)), math.frexp(info.max)[1]
    with mp.workprec(1400):
        two_over_pi = Fraction(int(mp.ldexp(2 / mp.pi, 1300)), 2**1300)
    points = [
        math.ldexp((two_over_pi * Fraction(2) ** e).limit_denominator(2**digits - 1).denominator, e)
        for e in range(1 - digits, top - digits + 1)
    ]
    return torch.tensor(points, dtype=dtype)


@pytest.mark.parametrize("name", ["sin", "cos", "tan"])
@pytest.mark.parametrize("dtype", FLOATING[:2])
def test_beside_the_multiples_of_a_quarter_turn(name, dtype, device):
    x = nearest_to_quarter_turns(dtype)
    x = torch.cat([x, -2 * x[x < 2**60]])  # a double is even where its half is odd
    assert_within_bound(SPEC_BY_NAME[name], [x], getattr(ext, name)(x.to(device)))


def test_the_search_finds_the_worst_double():
    """Muller, Elementary Functions: Algorithms and Implementation, has this one."""
    assert math.ldexp(6381956970095103, 797) in nearest_to_quarter_turns(torch.float64).tolist()


@pytest.mark.parametrize("dtype", FLOATING)
def test_atan2_has_the_limits_of_c(dtype, device):
    sizes = [0.0, 1.0, inf]
    pairs = list(itertools.product([*sizes, *(-size for size in sizes), nan], repeat=2))
    y, x = torch.tensor(pairs, dtype=dtype, device=device).unbind(1)
    expected = torch.tensor([math.atan2(*pair) for pair in pairs], dtype=dtype, device=device)
    assert_same_bits(ext.atan2(y, x), expected)


def points_of_every_size(dtype, count):
    """Half have unrelated coordinates, and half lie at moderate angles."""
    y, x = random_bits(count, dtype), random_bits(count, dtype)
    x[::2] = y[::2] * torch.randn_like(y[::2])
    kept = y.isfinite() & x.isfinite() & (y != 0)
    return [y[kept], x[kept]]


@pytest.mark.parametrize("dtype", FLOATING)
def test_atan2_and_its_gradient_at_every_size(dtype, device, share):
    y, x = points_of_every_size(dtype, share.count(4000))
    inputs = [t.to(device, copy=True).requires_grad_() for t in (y, x)]
    result = ext.atan2(*inputs)
    assert_within_bound(SPEC_BY_NAME["atan2"], [y, x], result.detach())

    gradient = grad(result, inputs, torch.ones_like(result))
    with mp.workprec(100):
        for a, b, in_y, in_x in zip(*(t.tolist() for t in (y, x, *gradient)), strict=True):
            norm = mp.mpf(a) ** 2 + mp.mpf(b) ** 2
            error = max(ulp_error(in_y, b / norm, dtype), ulp_error(in_x, -a / norm, dtype))
            assert error <= (4 if dtype.itemsize > 2 else 1), (a, b)


@pytest.mark.parametrize("in_mode", [False, True])
def test_atan2_is_flat_at_the_origin_and_at_infinity(in_mode):
    y = torch.tensor([0, inf, 1, inf], requires_grad=True)
    x = torch.tensor([0, 1, -inf, inf], requires_grad=True)
    with torch_ext.enabled():
        result = (torch if in_mode else ext).atan2(y, x)
    for _ in range(3):
        in_y, in_x = grad(result.sum(), (y, x), create_graph=True)
        assert in_y.tolist() == in_x.tolist() == [0] * 4
        result = in_y + in_x


@pytest.mark.parametrize(
    "orders", [(1, 1), (2, 0), (3, 0), (1, 2), (0, 4), (4, 1), (6, 3)], ids=str
)
def test_mixed_derivatives_of_atan2(orders, device):
    point = (-0.7, -0.7 - 1e-12) if orders == (1, 1) else (0.7, -1.9)  # the first is near a zero
    y, x = (torch.tensor(v, dtype=torch.float64, device=device, requires_grad=True) for v in point)
    result = ext.atan2(y, x)
    for argument in [y] * orders[0] + [x] * orders[1]:
        (result,) = grad(result, argument, create_graph=True)
    with mp.workprec(200):
        exact = float(mp.diff(mp.atan2, point, orders))
    assert result.item() == pytest.approx(exact, rel=1e-13, abs=0)


@pytest.mark.parametrize("name", ["sin", "cos"])
def test_four_derivatives_bring_a_wave_back(name, device):
    x = torch.tensor([0.3, -2, 1e5, 1e30], device=device, requires_grad=True)
    result = wave = getattr(ext, name)(x)
    for _ in range(8):
        (result,) = grad(result.sum(), x, create_graph=True)
    assert_same_bits(result.detach(), wave.detach())


@pytest.mark.parametrize(
    ("name", "x", "slope"),
    [
        ("asin", 1 - 2**-12 - 2**-24, 45.252073),  # ATen's rounded square leaves it 4 digits
        ("atan", 2.0**70, 2.0**-140),  # ATen's square overflows
    ],
)
@torch_ext.enabled()
def test_slopes_that_aten_gets_wrong(name, x, slope):
    x = torch.tensor(x, requires_grad=True)
    assert grad(getattr(torch, name)(x), x)[0].item() == pytest.approx(slope, rel=3e-7, abs=0)
