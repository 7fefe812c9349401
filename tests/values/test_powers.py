"""Exact results, special values and integers for pow and its neighbours."""

import itertools
import math
from dataclasses import replace
from fractions import Fraction

import mpmath as mp
import pytest
import torch
from torch.autograd import grad

import torch_ext
from specs.families import SPEC_BY_NAME
from specs.inputs import hard_inputs, random_bits
from specs.spec import FLOATING, INTEGER
from tests.bounds import assert_within_bound
from tests.support import assert_same_bits, ext, inf, nan

wide = pytest.mark.parametrize("dtype", FLOATING[:2])
floating = pytest.mark.parametrize("dtype", FLOATING)
SIMPLE = [0, 1, 2, 3, -1, -2, 0.5, -0.5]


def columns(rows, dtype, device):
    return torch.tensor(list(rows), dtype=dtype, device=device).T.clone().unbind()


def holds(dtype, value):
    return (
        value <= torch.finfo(dtype).max and torch.tensor(float(value), dtype=dtype).item() == value
    )


@floating
def test_a_representable_power_is_exact(dtype, device):
    bases = [Fraction(n, 8) for n in range(1, 100, 3)] + [Fraction(n) for n in (2, 3, 10, 15)]
    rows = [(x, n, x**n) for x in bases for n in range(-40, 41)]
    rows += [(x * x, n / 2, x**n) for x in bases for n in range(1, 20, 2) if holds(dtype, x * x)]
    rows += [(2, n, Fraction(2) ** n) for n in range(-1074, 1024) if holds(dtype, Fraction(abs(n)))]
    x, y, exact = columns(
        ([float(v) for v in row] for row in rows if holds(dtype, row[2])), dtype, device
    )
    assert_same_bits(ext.pow(x, y), exact)
    for number in (2, 3, 10):
        assert_same_bits(ext.pow(number, y[x == number]), exact[x == number])
    for number in (*SIMPLE, 1.5, 5):
        assert_same_bits(ext.pow(x[y == number], number), exact[y == number])


@wide
def test_powers_over_the_whole_range(dtype, device, share):
    """The error of the logarithm counts most where a significand is near 3/2."""
    info, count = torch.finfo(dtype), 500
    near_one = 1 + torch.randn(count).double() * torch.logspace(-1, math.log10(info.eps), count)
    bases = [random_bits(count, dtype).abs(), near_one, torch.empty(count).uniform_(1.4, 1.55)]
    x = torch.cat([base.to(dtype) for base in bases])
    logs = torch.empty(3 * count).uniform_(math.log(info.tiny) - 20, math.log(info.max) + 2)
    x, y = share.of([x, (logs / x.double().log()).to(dtype)])
    spec = SPEC_BY_NAME["pow"]
    assert_within_bound(spec, [x, y], ext.pow(x.to(device), y.to(device)))

    slope = replace(spec, exact=SPEC_BY_NAME["pow.square"].slope, bound=spec.slope_bound)
    x, y = x[y.isfinite()], y[y.isfinite()]
    ones = torch.ones_like(x, device=device)
    assert_within_bound(slope, [x, y], ext.pow_backward(ones, x.to(device), y.to(device), 0))


@floating
@pytest.mark.parametrize("exponent", [*SIMPLE, 1.5, 4, -3, 0.3], ids=str)
def test_a_number_for_the_exponent(exponent, dtype, device, share):
    spec = SPEC_BY_NAME["pow.number_second"]
    spec = replace(spec, arguments=(spec.arguments[0], exponent))
    (x,) = share.of(hard_inputs(spec, dtype, 100))
    x = x[(x != 0) & (x > -inf)]  # mpmath has no -0, and a root is NaN at -inf
    leaf = x.to(device).requires_grad_()
    result = ext.pow(leaf, exponent)
    assert_within_bound(spec, [x.detach()], result.detach())
    slope = replace(spec, exact=spec.slope, bound=spec.slope_bound)
    assert_within_bound(slope, [x.detach()], grad(result.sum(), leaf)[0])


@floating
def test_special_values_are_those_of_c(dtype, device):
    sizes = [0.0, 0.25, 1, 4, inf, nan]
    bases = [sign * size for size in sizes for sign in (1, -1)]
    exponents = [sign * size for size in [0.0, 1, 1.5, 2, 3, inf, nan] for sign in (1, -1)]
    x, y = columns(itertools.product(bases, exponents), dtype, device)
    expected = torch.pow(x.cpu().double(), y.cpu().double()).to(x)
    assert_same_bits(ext.pow(x, y), expected)
    for i, base in enumerate(bases):
        assert_same_bits(ext.pow(base, y[: len(exponents)]), expected.view(len(bases), -1)[i])
    x = x[:: len(exponents)]
    for exponent in [*exponents, 0.5, -0.5]:
        expected = torch.pow(x.cpu().double(), exponent).to(x)
        assert_same_bits(ext.pow(x, exponent), expected, exponent)


@wide
@pytest.mark.parametrize(
    ("x", "y", "in_base", "in_exponent"),
    [
        (0, 0, 0, 0),
        (0, 0.5, inf, 0),
        (0, 1, 1, 0),
        (0, 2, 0, 0),
        (0, -1, -inf, -inf),
        (-2, 3, 12, nan),
        (-2, 0.5, nan, nan),
        (-1, 2.0**60, -(2.0**60), nan),
        (1, inf, inf, 0),
        (0.5, inf, 0, 0),
        (0.5, 1e38, 0, 0),
        (inf, -1, 0, 0),
    ],
)
def test_gradients_at_the_edges(x, y, in_base, in_exponent, dtype, device):
    a, b = (torch.tensor(v, dtype=dtype, device=device, requires_grad=True) for v in (x, y))
    apart = grad(ext.pow(a, y), a) + grad(ext.pow(x, b), b)
    with torch_ext.enabled(cuda=device == "cuda"):
        in_the_mode = grad(a**b, (a, b))
    for gradients in (grad(ext.pow(a, b), (a, b)), apart, in_the_mode):
        assert [g.item() for g in gradients] == pytest.approx([in_base, in_exponent], nan_ok=True)


@pytest.mark.parametrize("orders", [(3, 0), (2, 1), (1, 2), (0, 3), (2, 2)], ids=str)
@pytest.mark.parametrize(
    ("name", "exact"),
    [("pow", mp.power), ("hypot", mp.hypot), ("logaddexp2", lambda a, b: mp.log(2**a + 2**b, 2))],
)
def test_mixed_derivatives(name, exact, orders, device):
    x, y = (torch.tensor(v, dtype=torch.float64, device=device) for v in (3.7, 1.9))
    result = getattr(ext, name)(x.requires_grad_(), y.requires_grad_())
    for argument in [x] * orders[0] + [y] * orders[1]:
        (result,) = grad(result, argument, create_graph=True)
    with mp.workprec(100):
        assert result.item() == pytest.approx(float(mp.diff(exact, (3.7, 1.9), orders)), rel=1e-12)


def test_a_polynomial_has_every_derivative_at_zero(device):
    x = torch.zeros((), device=device, requires_grad=True)
    for exponent in (3, x.new_tensor(3)):
        results = [ext.pow(x, exponent)]
        for _ in range(5):
            results += grad(results[-1], x, create_graph=True)
        assert [result.item() for result in results] == [0, 0, 0, 6, 0, 0]


def test_a_number_is_not_rounded(device):
    thousand = torch.tensor([1000.0], dtype=torch.bfloat16, device=device)
    assert ext.pow(thousand, 1.3).item() == 7936  # 7943.3, but 7776 with the exponent rounded
    assert ext.pow(thousand.new_tensor([-1]), 257).item() == -1
    assert ext.pow(1e40, thousand.new_tensor([0.5]).float()).item() == pytest.approx(1e20)
    assert ext.pow(thousand.new_tensor([-2]).float(), 3 + 2**-51).item() == -8


@pytest.mark.parametrize("dtype", INTEGER)
def test_integers_wrap_around(dtype, device):
    info = torch.iinfo(dtype)
    values = [v for v in (info.min, -3, -2, -1, 0, 1, 2, 3, 7, 40, 63, info.max) if v >= info.min]

    def exact(x, n):
        if n < 0:
            return x ** (n % 2) if abs(x) == 1 else 0
        return (pow(x, n, 2**info.bits) - info.min) % 2**info.bits + info.min

    rows = ((x, n, exact(x, n)) for x, n in itertools.product(values, repeat=2))
    x, n, expected = columns(rows, dtype, device)
    assert ext.pow(x, n).equal(expected)
    for value in values:
        assert ext.pow(value, n[x == value]).equal(expected[x == value])
        assert value < 0 or ext.pow(x[n == value], value).equal(expected[n == value])


def test_integer_errors_and_booleans(device):
    x = torch.tensor([0, 1], dtype=torch.int8, device=device)
    with pytest.raises(RuntimeError, match="Integers to negative integer powers"):
        ext.pow(x, -1)
    with pytest.raises(RuntimeError, match="exponent cannot be converted"):
        ext.pow(x, 300)
    for args in [(x.bool(), True), (x.bool(), False), (x.bool(), 2), (2, x.bool()), (x, -1.0)]:
        assert_same_bits(ext.pow(*args), torch.pow(*args))


@wide
def test_a_representable_length_is_exact(dtype, device):
    largest = math.isqrt(int(1 / torch.finfo(dtype).eps))
    m, n = torch.randint(1, largest, (2, 3000), device=device)
    x, y, exact = (v.to(dtype) for v in (m * m - n * n, 2 * m * n, m * m + n * n))
    info = torch.finfo(dtype)
    for scale in (1, info.tiny * info.eps, 2.0 ** (math.frexp(info.max * info.eps)[1] - 2)):
        assert_same_bits(ext.hypot(x * scale, y * scale), exact * scale)


@floating
def test_an_infinite_side_outweighs_nan(dtype, device):
    x, y, exact = columns([(inf, nan, inf), (nan, -inf, inf), (nan, 1, nan)], dtype, device)
    assert_same_bits(ext.hypot(x, y), exact)


@floating
@pytest.mark.parametrize("base", [2, 10])
def test_a_whole_logarithm_is_exact(base, dtype, device):
    powers = ((n, Fraction(base) ** n) for n in range(-1074, 1024))
    n, x = columns(((n, float(x)) for n, x in powers if holds(dtype, x)), dtype, device)
    assert_same_bits(getattr(ext, f"log{base}")(x), n)
