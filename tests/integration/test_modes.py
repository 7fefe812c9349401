"""Autocast, subclasses and the profiler, over the whole table."""

import pytest
import torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.testing._internal.two_tensor import TwoTensor

from specs.families import SPECS
from specs.spec import NARROW
from tests.support import WITH_TENSORS, assert_same_bits, calls, functions


@pytest.mark.parametrize(
    "spec",
    [s for s in WITH_TENSORS if s.aten is not None and not (s.is_derivative or s.is_factory)],
)
@pytest.mark.parametrize("device_type", ["cpu", "cuda"])
@pytest.mark.parametrize("dtype", NARROW)
def test_autocast_follows_the_twin(spec, device_type, dtype):
    """On fake tensors, so that CUDA's policy is tested without a GPU."""
    before = torch.get_autocast_dtype(device_type)
    torch.set_autocast_enabled(device_type, True)
    torch.set_autocast_dtype(device_type, dtype)
    try:
        with FakeTensorMode():
            args = spec.bind(*[torch.empty(3, dtype=dtype, device=device_type)] * spec.tensor_count)
            assert spec.ours(*args).dtype == spec.aten(*args).dtype
    finally:
        torch.set_autocast_enabled(device_type, False)
        torch.set_autocast_dtype(device_type, before)


class Tagged(torch.Tensor):
    pass


@pytest.mark.parametrize("spec", WITH_TENSORS)
def test_subclasses(spec):
    for function, tensors in functions(spec, torch.float32, "cpu"):
        expected = function(*tensors)
        tagged = function(*(t.as_subclass(Tagged) for t in tensors))
        assert type(tagged) is Tagged
        assert_same_bits(tagged.as_subclass(torch.Tensor), expected)
        assert_same_bits(function(*(TwoTensor(t.clone(), t.clone()) for t in tensors)).b, expected)


def test_the_profiler_shows_each_name():
    samples = [call for spec in SPECS for call in calls(spec, torch.float32, "cpu")]
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CPU]) as profile:
        for call in samples:
            call.op.overloadpacket(*call.args, **call.kwargs)
    assert {call.op._schema.name for call in samples} <= {event.name for event in profile.events()}
