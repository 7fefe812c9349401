"""Parity with ATen on PyTorch's own samples and error inputs."""

import pytest
import torch
from torch.testing._internal.common_methods_invocations import op_db

from tests.support import ext
from torch_ext._testing.spec import COMPLEX, FLOATING, INTEGER

OURS = {
    "arange": ext.arange,
    "clamp": ext.clamp,
    "clamp_max": ext.clamp_max,
    "clamp_min": ext.clamp_min,
    "i0": ext.i0,
    "special.i1": ext.i1,
    "linspace": ext.linspace,
    "nn.functional.elu": ext.elu,
}
INFOS = [pytest.param(info, id=info.full_name) for info in op_db if info.name in OURS]
FACTORIES = ("arange", "linspace")


def call(function, sample):
    return function(sample.input, *sample.args, **sample.kwargs)


def ours(info):
    """Our operator, taking what the Python binding in the OpInfo takes."""

    def function(*args, requires_grad=False, **kwargs):
        if info.name == "arange":
            args = [a for a in args if a is not None]
        return OURS[info.name](*args, **kwargs)

    return function


def has_other_values_on_purpose(info, sample, dtype):
    """Integer ranges that ATen wraps around or truncates early; test_ranges.py has our values."""
    if info.name not in FACTORIES or dtype not in INTEGER:
        return False
    given = (sample.input, *sample.args, *(sample.kwargs.get(key) for key in ("end", "step")))
    numbers = [float(a) for a in given if a is not None]
    wraps = not dtype.is_signed and min(numbers) < 0
    return wraps or (info.name == "arange" and not all(n.is_integer() for n in numbers))


def test_every_name_has_an_opinfo():
    assert {param.values[0].name for param in INFOS} == set(OURS)


@pytest.mark.parametrize("info", INFOS)
@pytest.mark.parametrize("dtype", [*FLOATING, *INTEGER, *COMPLEX, torch.bool])
def test_samples(info, dtype, device):
    if not info.supports_dtype(dtype, device):
        pytest.skip("ATen lacks this dtype")
    for sample in info.reference_inputs(device, dtype):
        if has_other_values_on_purpose(info, sample, dtype):
            continue
        expected, actual = call(info.op, sample), call(ours(info), sample)
        assert actual.stride() == expected.stride(), sample
        if info.name in ("i0", "special.i1"):  # ATen overflows early, and gives NaN at infinity
            expected = torch.where(expected.isfinite(), expected, actual)
        if info.name in FACTORIES and dtype not in INTEGER:  # ATen rounds the step to the dtype
            sample.kwargs["dtype"] = torch.promote_types(dtype, torch.float64)
            expected = call(info.op, sample).to(expected.dtype)
        tolerance = {"atol": 1, "rtol": 0} if info.name == "linspace" and dtype in INTEGER else {}
        torch.testing.assert_close(
            actual, expected, equal_nan=True, msg=lambda text, s=sample: f"{text}\n{s}", **tolerance
        )


@pytest.mark.parametrize("info", [p for p in INFOS if p.values[0].error_inputs_func])
def test_error_inputs(info, device):
    for error in info.error_inputs(device):
        sample = error.sample_input
        dtype = sample.kwargs["out"].dtype if "out" in sample.kwargs else None
        if has_other_values_on_purpose(info, sample, dtype):
            continue
        try:
            call(info.op, sample)
        except error.error_type as raised:
            # What a Python binding refuses with TypeError, torch.ops refuses with RuntimeError.
            by_binding = isinstance(raised, TypeError)
            expected = RuntimeError if by_binding else type(raised)
            with pytest.raises(expected, match=None if by_binding else error.error_regex):
                call(ours(info), sample)
