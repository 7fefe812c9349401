"""What only a GPU has: side streams and graphs."""

import pytest
import torch

from tests.support import POINTWISE, assert_same_bits

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
# A tensor of degrees is read by the host, which a graph cannot capture.
CAPTURABLE = [
    s for s in POINTWISE if "polynomial" not in s.operator or s.variant == "number_second"
]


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
