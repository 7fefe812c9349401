"""What only a GPU has: streams, graphs, numbers from the host, and the ways of its launcher."""

import itertools

import pytest
import torch

from specs.spec import FLOATING, INTEGER, NARROW
from tests.support import FACTORIES, POINTWISE, assert_same_bits, bits, each_dtype, every_value, ext

if not torch.cuda.is_available():
    pytest.skip("no GPU", allow_module_level=True)

# A tensor of degrees is read by the host, which a graph cannot capture.
CAPTURABLE = [s for s in POINTWISE if not s.takes_degrees]


@pytest.mark.parametrize("spec", POINTWISE)
def test_the_current_stream_is_used(spec):
    tensors = spec.tensors((1000,), torch.float32, "cuda")
    expected = spec.call(spec.ours, *tensors)
    late = [torch.zeros_like(t) for t in tensors]
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10_000_000)  # a kernel on another stream would run before the copies
        actual = spec.call(spec.ours, *map(torch.Tensor.copy_, late, tensors))
    torch.cuda.synchronize()
    assert_same_bits(actual, expected)


@pytest.mark.parametrize("spec", CAPTURABLE)
def test_a_graph_replays(spec):
    static, fresh = (spec.tensors((1000,), torch.float32, "cuda") for _ in range(2))
    expected = spec.call(spec.ours, *fresh)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = spec.call(spec.ours, *static)
    torch._foreach_copy_(static, fresh)
    graph.replay()
    assert_same_bits(result, expected)


@each_dtype(FACTORIES)
@pytest.mark.parametrize("size", [1, 37, 100_003])
def test_a_factory_gives_the_bits_of_the_cpu(spec, dtype, size):
    (args, options), (host_args, host_options) = (
        spec.sample(size, dtype, device) for device in ("cuda", "cpu")
    )
    assert_same_bits(spec.ours(*args, **options).cpu(), spec.ours(*host_args, **host_options))


def numbers(shape, dtype):
    return torch.randint(100, shape, device="cuda").to(dtype)


@pytest.mark.parametrize("dtype", FLOATING + INTEGER)
def test_every_tail_of_a_vector(dtype):
    for size, shift in itertools.product([*range(1, 34), 4095, 4097, 8191], (0, 1)):
        x, low = numbers((size,), dtype), numbers((size + shift,), dtype)[shift:]
        padded = torch.zeros(size + 16, dtype=dtype, device="cuda")
        ext.clamp_min(x, low, out=padded[:size])
        assert_same_bits(padded[:size], torch.maximum(x, low))
        assert not padded[size:].any()


@pytest.mark.parametrize("dtype", FLOATING + INTEGER)
def test_whole_vectors_beside_any_other_operand(dtype):
    x = numbers((5, 7, 96), dtype)[..., :48]
    for low in (
        numbers((48,), dtype),
        numbers((5, 7, 1), dtype),
        numbers((), dtype),
        numbers((), dtype).cpu(),
        numbers((5, 7, 49), dtype)[..., 1:],
        numbers((5, 1, 144), dtype)[..., ::3],
        numbers((48, 7, 5), dtype).permute(2, 1, 0),
    ):
        assert_same_bits(ext.clamp_min(x, low), torch.maximum(x, low))


@pytest.mark.parametrize("dtype", [*FLOATING, *INTEGER, torch.bool])
@pytest.mark.parametrize("out_dtype", [*FLOATING, torch.complex64])
def test_casts_on_the_way_in_and_out(dtype, out_dtype):
    x, y = numbers((1000,), dtype), torch.rand(1000, device="cuda")
    out = ext.xlogy(x, y, out=torch.empty(1000, dtype=out_dtype, device="cuda"))
    common = torch.result_type(x, y)
    assert_same_bits(out, ext.xlogy(x.to(common), y.to(common)).to(out_dtype))


def test_any_number_of_operands_may_be_numbers_on_the_host():
    a, b, x = torch.tensor(2), torch.tensor(3.5, dtype=torch.float64), torch.rand(9, device="cuda")
    assert_same_bits(ext.betainc(a, b, x).cpu(), ext.betainc(a, b, x.cpu()))


def test_other_tensors_on_the_host_are_refused():
    x = torch.ones(3, device="cuda")
    for args, out in (((x, x.cpu()), x), ((x, x), x.cpu()), ((x.cpu(), x.cpu()), x)):
        with pytest.raises(RuntimeError, match="on the same device"):
            ext.xlogy(*args, out=out)


def test_offsets_past_2_to_the_32_bytes():
    x = torch.empty(9, 2**27 + 8, device="cuda")
    for view in (x[:, 0], x[:, :8], x[:, 1:4].T):
        view.uniform_()
        expected = ext.i0(view.contiguous())
        assert_same_bits(ext.i0(view), expected)
        assert_same_bits(ext.i0_(view), expected)


def test_more_dimensions_than_aten_takes():
    x = numbers((2,) * 26, torch.int8)
    low = x.permute(*reversed(range(26)))
    expected = ext.clamp_min(x.cpu(), low.cpu()).flatten()
    assert_same_bits(ext.clamp_min(x, low).flatten().cpu(), expected)


@each_dtype([s for s in POINTWISE if s.tensor_count == 1], among=NARROW)
def test_a_large_tensor_gets_the_values_of_a_small_one(spec, dtype):
    """Most such calls go through a table."""
    inputs = every_value(dtype).cuda()
    order = torch.randint(2**16, (2**24 + 13,), device="cuda")
    assert bits(spec.call(spec.ours, inputs[order])).equal(
        bits(spec.call(spec.ours, inputs))[order]
    )


def test_a_graph_replays_a_table():
    x = torch.zeros(2**24, dtype=torch.bfloat16, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        ext.lgamma_(x)
    expected = ext.lgamma(x.uniform_(1, 9).float()).bfloat16()
    graph.replay()
    assert x.equal(expected)
