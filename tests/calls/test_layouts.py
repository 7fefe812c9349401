"""Seeded properties: any layout gives ATen's strides, and the bits of the contiguous call."""

import random

import pytest
import torch

import torch_ext
from specs.inputs import random_bits
from tests.layouts import random_shape, scatter
from tests.sampling import one_dtype_quick
from tests.support import FACTORIES, POINTWISE, REGULAR, assert_same_bits, each_dtype, layout

TRIALS = 12


def assert_writes_only_there(out):
    storage = out.new_empty(0).set_(out.untyped_storage())
    out.zero_()
    assert not storage.count_nonzero()


@one_dtype_quick(POINTWISE)
def test_any_layout(spec, dtype, device):
    rng = random.Random(f"{spec.name} {dtype}")
    for _ in range(TRIALS):
        shape = random_shape(rng)
        tensors = []
        for position in range(spec.tensor_count):
            own_shape = tuple(1 if rng.random() < 0.15 else size for size in shape)
            tensor = scatter(spec.tensors(own_shape, dtype, device)[position], rng)
            tensors.append(tensor.expand(shape) if position == 0 or rng.random() < 0.5 else tensor)
        flat = [t.expand(shape).contiguous().view(-1) for t in tensors]
        expected = spec.call(spec.ours, *flat).view(shape)

        fresh = spec.call(spec.ours, *tensors)
        assert_same_bits(fresh, expected)
        if (
            spec.aten is not None
            and not spec.is_derivative
            and dtype in (torch.float64, torch.int64)
        ):
            assert layout(fresh) == layout(spec.call(spec.aten, *tensors))

        out = scatter(torch.zeros_like(expected), rng)
        assert spec.call(spec.ours, *tensors, **{spec.out_argument: out}) is out
        assert_same_bits(out, expected)
        assert_writes_only_there(out)

        if spec.inplace is not None:
            target = scatter(tensors[0], rng)
            assert spec.call(spec.inplace, target, *tensors[1:]) is target
            assert_same_bits(target, expected)


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32, torch.float64, torch.int32])
@pytest.mark.parametrize("columns", [1, 2, 3, 7, 15, 16, 17, 33, 63, 100, 127, 129, 300])
def test_rows_of_any_length(columns, dtype, device):
    """Few values, so that ties abound. At a tie of the two zeros, x keeps its sign."""
    values = torch.tensor([-2, -0.0, 0.0, 1, 3], device=device).to(dtype)
    x, full = values[torch.randint(5, (2, 70, columns + 1))][..., :columns]
    for low in (full, full[:1], full[:, :1]):
        expected = torch.where(x < low, low, x)
        assert_same_bits(torch.ops.ext.clamp_min(x, low), expected)
        if dtype.is_floating_point:
            dense = low.expand_as(x).contiguous()
            assert_same_bits(torch_ext.xlogy(x, low), torch_ext.xlogy(x.contiguous(), dense))
    expected = torch.where(x < 0, 0, x)
    assert_same_bits(torch.ops.ext.clamp_min_(x, 0), expected)


@each_dtype(FACTORIES)
def test_a_factory_fills_any_layout_in_logical_order(spec, dtype, device):
    rng = random.Random(f"{spec.name} {dtype}")
    for _ in range(TRIALS):
        out = scatter(torch.zeros(random_shape(rng), dtype=dtype, device=device), rng)
        args, options = spec.sample(out.numel(), dtype, device)
        spec.ours(*args, out=out)
        assert_same_bits(out.flatten(), spec.ours(*args, **options).flatten())
        assert_writes_only_there(out)


@one_dtype_quick(POINTWISE)
def test_bits_do_not_depend_on_neighbours(spec, dtype, device):
    """Sorted, a vector lies in one region. Shuffled, it holds several, and NaNs."""
    count = 2000
    tensors = [torch.cat([t, random_bits(count, dtype)]) for t in spec.tensors((count,), dtype)]
    if spec.takes_degrees:
        tensors[-1] = tensors[-1].clamp(max=40)
    if spec.operator in ("fmod", "remainder") and not dtype.is_floating_point:
        tensors[-1].masked_fill_(tensors[-1] == 0, 1)
    tensors = [t.to(device) for t in tensors]
    ordered, shuffled = tensors[-1].argsort(), torch.randperm(2 * count, device=device)

    def in_order(order):
        return spec.call(spec.ours, *(t[order] for t in tensors))[order.argsort()]

    expected = in_order(ordered)
    assert_same_bits(in_order(shuffled), expected)
    for i in shuffled[:10].tolist():
        assert_same_bits(spec.call(spec.ours, *(t[i] for t in tensors)), expected[i])


@one_dtype_quick([spec for spec in REGULAR if not spec.is_along_dimension])
def test_bits_do_not_depend_on_threads(spec, dtype, threads):
    size = 3 * 33_337
    args, _ = spec.sample(size, dtype, "cpu")
    args = [a.view(3, -1) if torch.is_tensor(a) and not spec.is_factory else a for a in args]
    for step in (1, 2):
        results = []
        for count in (1, 3):
            threads(count)
            out = torch.zeros(3, size, dtype=dtype)[:, : size // 3 * step : step]
            results.append(spec.ours(*args, **{spec.out_argument: out}))
        assert_same_bits(*results)


@pytest.mark.parametrize("spec", POINTWISE)
def test_lazy_negation_is_resolved(spec, device):
    tensors = spec.tensors((9,), torch.float32, device)
    lazy = [torch._neg_view(-t) for t in tensors]
    assert_same_bits(spec.call(spec.ours, *lazy), spec.call(spec.ours, *tensors))


@pytest.mark.parametrize(
    "shape", [(1, 5, 1), (40, 1, 1), (1, 1, 100), (1, 1, 1), (40, 5, 1)], ids=str
)
@pytest.mark.parametrize("out_dtype", [None, torch.float32, torch.float64])
def test_an_expanded_view(shape, out_dtype, device):
    """It is computed once per distinct element, and then copied."""
    a, x = torch.rand(shape, device=device), torch.rand(shape[1:], device=device)
    a = a.expand(*[16] * (device == "cuda"), 40, 5, 100)  # a GPU needs more to take that way
    out = out_dtype and torch.empty(0, dtype=out_dtype, device=device)
    result = torch_ext.igamma(a, x, out=out)
    assert_same_bits(result.float(), torch_ext.igamma(a.contiguous(), x))
    assert result._version == (out is not None)
