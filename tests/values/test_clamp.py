import itertools

import pytest
import torch

from specs.spec import FLOATING, INTEGER, NARROW
from tests.support import assert_same_bits, every_value, ext, inf, nan

SPECIAL = [-inf, -2.0, -0.0, 0.0, 1.0, 3.0, inf, nan]


@pytest.mark.parametrize("dtype", FLOATING)
def test_special_values_as_in_aten(dtype, device):
    x = torch.tensor(SPECIAL * 20, dtype=dtype, device=device)
    for bounds in itertools.product([*SPECIAL, None], repeat=2):
        if bounds != (None, None):
            tensors = [None if b is None else torch.full_like(x, b) for b in bounds]
            for given in (bounds, tensors):
                expected = torch.clamp(x, *tensors)
                torch.testing.assert_close(
                    ext.clamp(x, *given), expected, rtol=0, atol=0, equal_nan=True
                )


@pytest.mark.parametrize("dtype", NARROW)
def test_16_bit_comparisons(dtype, device):
    x = every_value(dtype).to(device)
    low, high = (x[torch.randperm(len(x))] for _ in range(2))
    expected = torch.clamp(x.float(), low.float(), high.float()).to(dtype)
    torch.testing.assert_close(ext.clamp(x, low, high), expected, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("dtype", FLOATING)
def test_a_value_within_bounds_keeps_its_bits(dtype, device):
    x = torch.tensor([-0.0, 0.0, torch.finfo(dtype).tiny / 4], dtype=dtype, device=device)
    assert_same_bits(ext.clamp(x, -1, 1), x)


@pytest.mark.parametrize(
    ("dtype", "bound", "rounded"),
    [
        (torch.float32, 3.4e39, inf),
        (torch.float16, 1e5, inf),
        (torch.float16, 1 + 2**-11 + 2**-40, 1 + 2**-10),  # by way of float32 it would be 1
        (torch.bfloat16, 1 + 2**-8 + 2**-40, 1 + 2**-7),
        (torch.bfloat16, 2**60 + 2**52 + 1, 2.0**60 + 2**53),
        (torch.float32, 2**60 + 2**36 + 1, 2.0**60 + 2**37),
    ],
)
def test_a_floating_bound_is_rounded_once(dtype, bound, rounded, device):
    x = torch.zeros(3, dtype=dtype, device=device)
    assert ext.clamp_min(x, bound).tolist() == [rounded] * 3
    assert ext.clamp(x, -bound, bound).tolist() == [0] * 3


@pytest.mark.parametrize("dtype", INTEGER[1:])
@pytest.mark.parametrize("as_tensor", [False, True])
def test_integer_bounds_never_wrap(dtype, as_tensor, device):
    info = torch.iinfo(dtype)
    values = [info.min, 3, info.max]
    bounds = [info.min - 2**32, info.min - 1, info.min, 5, info.max, info.max + 1, None]
    for low, high in itertools.product(bounds, repeat=2):
        if low is None and high is None:
            continue
        expected = [
            min(max(v, -inf if low is None else low), inf if high is None else high) for v in values
        ]
        given = [torch.tensor(b) if as_tensor and b is not None else b for b in (low, high)]
        x = torch.tensor(values, dtype=dtype, device=device)
        if all(info.min <= v <= info.max for v in expected):
            assert ext.clamp_(x, *given).tolist() == expected
        else:
            with pytest.raises(RuntimeError, match=r"(min|max) would be stored"):
                ext.clamp_(x, *given)
            assert x.tolist() == values


def test_a_wide_0d_input_does_not_wrap(device):
    wide = torch.tensor(300, device=device)
    bound = torch.tensor([1, 9], dtype=torch.uint8, device=device)
    assert ext.clamp_max(wide, bound).tolist() == [1, 9]
    with pytest.raises(RuntimeError, match="self would be stored"):
        ext.clamp_min(wide, bound)


def test_a_narrow_destination_does_not_wrap(device):
    x = torch.tensor([1, 2], dtype=torch.int8, device=device)
    assert ext.clamp_min_(x, torch.tensor([-999, 5], device=device)).tolist() == [1, 5]
    for bound in (torch.tensor([0, 999]), torch.tensor([0, 200], dtype=torch.uint8)):
        with pytest.raises(RuntimeError, match="without overflow"):
            ext.clamp_min_(x, bound.to(device))
    assert x.tolist() == [1, 5]


def test_an_unsigned_64_bit_bound(device):
    x = torch.tensor([-5, 2**63 - 1], device=device)
    assert ext.clamp_max(x, 2**64 - 1).equal(x)


@pytest.mark.slow
def test_past_2_to_the_32_elements(device):
    x = torch.full((1,), 9, dtype=torch.int8, device=device).expand(2**32 + 300)
    result = ext.clamp(x, 0, 5)
    assert result[:: 2**20].eq(5).all() and result[-600:].eq(5).all()
