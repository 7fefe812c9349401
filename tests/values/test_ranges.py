"""arange and linspace against exact rational arithmetic."""

import math
import random
from fractions import Fraction
from functools import partial

import numpy
import pytest
import torch

import torch_ext
from specs.accuracy import ulp_error
from specs.spec import COMPLEX, FLOATING, INTEGER, NARROW
from tests.support import assert_same_bits, ext, inf, nan

TRIALS = 60


def spaced(start, end, steps):
    start, end = Fraction(start), Fraction(end)
    return [start + (end - start) * i / max(steps - 1, 1) for i in range(steps)]


def assert_accurate(result, exact, larger_end):
    """float64 is within 1 ULP of the larger end. The others add one rounding to that."""
    slack = Fraction(math.ulp(larger_end))
    for actual, wanted in zip(result.tolist(), exact, strict=True):
        if abs(Fraction(actual) - wanted) > slack:
            assert result.dtype != torch.float64, (actual, float(wanted))
            assert ulp_error(actual, float(wanted), result.dtype) <= 0.5 + 1e-6, (actual, wanted)


def random_end(rng, dtype):
    largest = torch.finfo(dtype).max
    smallest = torch.finfo(dtype).tiny
    scale = rng.choice([1, 1, 1, 100, largest, smallest, smallest * torch.finfo(dtype).eps * 50])
    return rng.choice([0.0, rng.uniform(-1, 1) * scale, rng.uniform(-1, 1) * scale])


@pytest.mark.parametrize("dtype", FLOATING)
def test_floating_linspace(dtype, device):
    rng = random.Random(0)
    for _ in range(4 * TRIALS):
        start = random_end(rng, dtype)
        end = rng.choice(
            [random_end(rng, dtype), random_end(rng, dtype), -start, start * (1 - 2e-15)]
        )
        steps = rng.choice([2, 3, 4, 5, rng.randrange(2, 200)])
        result = ext.linspace(start, end, steps, dtype=dtype, device=device).cpu()
        assert_accurate(result, spaced(start, end, steps), max(abs(start), abs(end)))
        assert result.equal(result.sort(descending=end < start).values), (start, end, steps)
        if dtype == torch.float64:
            assert (result[0], result[-1]) == (start, end)


def test_linspace_hits_round_numbers(device):
    result = ext.linspace(-1, 1, 21, dtype=torch.float64, device=device)
    assert result.tolist() == [i / 10 for i in range(-10, 11)]


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        (0, inf, [0, inf, inf]),
        (-inf, inf, [-inf, nan, inf]),
        (nan, 1, [nan, nan, 1]),
        (-0.0, 2, [-0.0, 1, 2]),
    ],
)
def test_linspace_with_special_ends(start, end, expected, device):
    expected = torch.tensor(expected, dtype=torch.float32, device=device)
    assert_same_bits(ext.linspace(start, end, 3, device=device), expected)


@pytest.mark.parametrize("dtype", [torch.float32, torch.int64, torch.complex64])
def test_short_linspace(dtype, device):
    assert ext.linspace(3, 7, 0, dtype=dtype, device=device).tolist() == []
    assert ext.linspace(3, 7, 1, dtype=dtype, device=device).tolist() == [3]


@pytest.mark.parametrize("dtype", INTEGER)
def test_integer_linspace(dtype, device):
    rng = random.Random(0)
    info = torch.iinfo(dtype)
    for _ in range(4 * TRIALS):
        shift = rng.choice([0, 0, rng.randrange(info.bits)])
        start, end = (
            rng.choice([info.min, info.max, rng.randint(info.min, info.max)]) >> shift
            for _ in range(2)
        )
        steps = rng.choice([2, 3, 4, rng.randrange(2, 300)])
        result = ext.linspace(start, end, steps, dtype=dtype, device=device)
        assert result.tolist() == list(map(math.trunc, spaced(start, end, steps)))


def test_long_integer_linspace(device):
    """Lengths on each side of where the terms stop fitting a double's significand."""
    for steps in (2**19, 2**19 + 3):
        start, end = -(2**31) + 1, 2**31 - 3
        numerators = start * (steps - 1) + (end - start) * torch.arange(steps, device=device)
        expected = numerators.div(steps - 1, rounding_mode="trunc")
        assert ext.linspace(start, end, steps, dtype=torch.int64, device=device).equal(expected)


def test_integer_linspace_truncates_its_ends(device):
    assert ext.linspace(-2.9, 6.9, 5, dtype=torch.int32, device=device).tolist() == [-2, 0, 2, 4, 6]


@pytest.mark.parametrize("dtype", COMPLEX)
def test_complex_linspace(dtype, device):
    result = ext.linspace(0.1 - 3j, 7 + 0.3j, 77, dtype=dtype, device=device)
    assert_accurate(result.real, spaced(0.1, 7, 77), 7)
    assert_accurate(result.imag, spaced(-3, 0.3, 77), 3)


def test_tensor_ends(device):
    start, end = torch.tensor(2, device=device), torch.tensor(3.0, dtype=torch.float64)
    for ends in [(start, end), (start, 3), (2, end)]:
        result = ext.linspace(*ends, 3, device=device)
        assert (result.dtype, result.tolist()) == (torch.float32, [2, 2.5, 3])
        assert ext.linspace(*ends, 3, out=result.new_empty(0)).equal(result)


@pytest.mark.parametrize("dtype", FLOATING)
def test_floating_arange(dtype, device):
    rng = random.Random(0)
    for _ in range(TRIALS):
        start, end = rng.uniform(-100, 100), rng.uniform(-100, 100)
        step = (end - start) / rng.choice([rng.uniform(1, 300), rng.randrange(1, 300)])
        exact = [
            Fraction(start) + i * Fraction(step) for i in range(math.ceil((end - start) / step))
        ]
        result = ext.arange(start, end, step, dtype=dtype, device=device)
        assert_accurate(result, exact, max(abs(start), abs(end)))


@pytest.mark.parametrize("dtype", NARROW)
def test_16_bit_ranges_round_once(dtype, device):
    """Just past a tie: by way of float32 it would become the tie, and round to even."""
    info = torch.finfo(dtype)
    for value, spacing in [(1, info.eps), (0, info.tiny * info.eps)]:
        start = value + spacing / 2 * (1 + 2**-30)
        assert ext.arange(start, 2, 9, dtype=dtype, device=device).item() == value + spacing
        assert ext.linspace(-start, 2, 1, dtype=dtype, device=device).item() == -value - spacing


def test_arange_over_a_span_that_overflows(device):
    end = 1.5 * 2.0**1023
    result = ext.arange(-end, end, end / 2, dtype=torch.float64, device=device)
    assert result.tolist() == [-end, -end / 2, 0, end / 2]


@pytest.mark.parametrize("dtype", INTEGER)
def test_integer_arange(dtype, device):
    rng = random.Random(0)
    info = torch.iinfo(dtype)
    for _ in range(TRIALS):
        start, end = (rng.randint(info.min, info.max) for _ in range(2))
        step = (end - start) // rng.randrange(2, 400) or 1
        result = ext.arange(start, end, step, dtype=dtype, device=device)
        assert result.tolist() == list(range(start, end, step))


@pytest.mark.parametrize(
    ("start", "end", "step"),
    [
        (0, 9.86, 1.3),
        (0, 30, 0.7),  # 10 * 0.7 rounds to 7, but is less
        (0, 30, 0.1),
        (-5.5, 5.5, 0.25),
        (5.5, -9, -1.1),
        (1e-300, -9, -1),
        (-1e-300, 9, 1),
        (0.5, 1e18, 2**55 + 1),
        (2**62 + 1, 2.0**62 + 1024, 0.75),
        (3, 4, 1e300),
    ],
)
def test_fractional_arange_truncates_exact_values(start, end, step, device):
    length = math.ceil((float(end) - float(start)) / step)
    expected = [math.trunc(Fraction(start) + i * Fraction(step)) for i in range(length)]
    assert ext.arange(start, end, step, dtype=torch.int64, device=device).tolist() == expected


@pytest.mark.parametrize("dtype", [torch.int64, torch.float16])
def test_arange_length_ignores_the_dtype(dtype, device):
    assert len(ext.arange(2**60, 2**60 + 3, dtype=dtype, device=device)) == 3
    assert len(ext.arange(0, 1, 0.3, dtype=dtype, device=device)) == 4


@pytest.mark.parametrize(
    ("arguments", "dtype"),
    [
        ((257,), torch.uint8),
        ((-1, 3), torch.uint8),
        ((0, 1e20, 2.0**64), torch.int64),
        ((1e30, 2e30, 1e30), torch.int64),
    ],
)
def test_arange_never_wraps(arguments, dtype, device):
    with pytest.raises(RuntimeError, match="without overflow"):
        ext.arange(*arguments, dtype=dtype, device=device)


@pytest.mark.slow
def test_past_2_to_the_32_elements(device):
    steps = 2**32 + 1001
    result = ext.linspace(0, 200, steps, dtype=torch.uint8, device=device)
    indices = [*range(0, steps, 2**26), steps - 2, steps - 1]
    assert result[indices].tolist() == [200 * i // (steps - 1) for i in indices]


@pytest.mark.parametrize("endpoint", [True, False])
@pytest.mark.parametrize("name", ["linspace", "logspace"])
@pytest.mark.parametrize("shapes", [((), ()), ((3,), ()), ((2, 1), (4,)), ((0,), (1,))], ids=str)
@pytest.mark.parametrize("steps", [0, 1, 7])
def test_numpys_forms(name, endpoint, shapes, steps, device):
    start, end = (torch.randn(shape, dtype=torch.float64) for shape in shapes)
    expected = getattr(numpy, name)(start.numpy(), end.numpy(), steps, endpoint=endpoint)
    ends = [t.to(device).requires_grad_() for t in (start, end)]
    options = {} if start.dim() else {"dtype": torch.float64, "device": device}
    function = partial(getattr(torch_ext, name), steps=steps, endpoint=endpoint, **options)
    torch.testing.assert_close(function(*ends), torch.tensor(expected, device=device))
    if expected.size:
        assert torch.autograd.gradcheck(function, ends, check_forward_ad=True)
        assert torch.autograd.gradgradcheck(function, ends)


def test_without_the_endpoint(device):
    linspace = partial(torch_ext.linspace, endpoint=False, device=device)
    assert linspace(0, 1, 4).equal(torch.tensor([0, 0.25, 0.5, 0.75], device=device))
    assert linspace(0, 256, 256, dtype=torch.uint8).tolist() == list(range(256))
    assert linspace(0, 2**63 - 2, 2, dtype=torch.int64).tolist() == [0, 2**62 - 1]
    assert linspace(0, 2j, 2).tolist() == [0, 1j]
    assert linspace(torch.zeros(1), 2j, 2).equal(torch.tensor([[0], [1j]], device=device))
    assert torch_ext.logspace(0, 3, 3, endpoint=False, dtype=torch.int8).tolist() == [1, 10, 100]
    with pytest.raises(RuntimeError, match="without overflow"):
        linspace(0, 514, 2, dtype=torch.uint8)
    compiled = torch.compile(linspace, fullgraph=True)
    assert compiled(0.1, 7, 9).equal(linspace(0.1, 7, 9))
