"""Parity with ATen on PyTorch's own samples and error inputs."""

import mpmath as mp
import pytest
import torch
from torch.testing._internal.common_methods_invocations import op_db

import torch_ext
from specs.families import SPEC_BY_NAME, SPECS
from specs.spec import COMPLEX, FLOATING, INTEGER
from tests.sampling import SAMPLE, WHOLE, slow
from tests.support import bits, layout
from torch_ext._table import OVERLOADS

FACTORIES = {spec.operator for spec in SPECS if spec.is_factory}
TAKE_COMPLEX = {"linspace", *(overload.name for overload in OVERLOADS if overload.takes_complex)}
DTYPES = [*FLOATING, *INTEGER, *COMPLEX, torch.bool]


def our_name(info):
    return info.name.removeprefix("special.").removeprefix("nn.functional.")


INFOS = [
    pytest.param(info, id=info.full_name) for info in op_db if hasattr(torch_ext, our_name(info))
]


def samples(info, device, dtype, generate=None):
    """`OpInfo`'s own methods walk the stack and seed every device, which takes far longer."""
    return (generate or info.sample_inputs_func)(info, device, dtype, False)


def error_inputs(info, device):
    return info.error_inputs_func(info, device)


def call(function, sample):
    return function(sample.input, *sample.args, **sample.kwargs)


def ours(info):
    function = getattr(torch_ext, our_name(info))
    if our_name(info) in ("polygamma", "where"):  # their samples put the tensor first
        return lambda x, first, *rest: function(first, x, *rest)
    return function


def has_other_values_on_purpose(info, sample, dtype):
    """Integer ranges that ATen wraps around or truncates early; test_ranges.py has our values."""
    if info.name not in FACTORIES or dtype not in INTEGER:
        return False
    given = (sample.input, *sample.args, *(sample.kwargs.get(key) for key in ("end", "step")))
    numbers = [float(a) for a in given if a is not None]
    wraps = not dtype.is_signed and min(numbers) < 0
    return wraps or (info.name == "arange" and not all(n.is_integer() for n in numbers))


def is_special(info):
    """Their reference inputs are extremes at which ATen is wrong. test_accuracy.py has those."""
    ordinary = ("clamp", "nn.functional.elu", "where", "masked_fill", *FACTORIES)
    return not info.name.startswith(ordinary)


def in_double(info, sample):
    def widened(t):
        is_mask = info.name in ("where", "masked_fill") and getattr(t, "dtype", None) == torch.bool
        if not torch.is_tensor(t) or is_mask:
            return t
        return t.to(torch.promote_types(t.dtype, torch.float64))

    wide = sample.transform(widened)
    if info.name in FACTORIES:
        wide.kwargs["dtype"] = torch.promote_types(call(info.op, sample).dtype, torch.float64)
    return wide


def expected_value(info, sample, actual):
    """ATen's value in float64, since its own error is larger than assert_close allows.

    It also overflows early, and is finite at some poles. So where it and `actual` differ in being
    finite, mpmath decides.
    """
    expected = call(info.op, in_double(info, sample)).to(actual.dtype)
    if not is_special(info) or actual.is_complex():
        return expected
    disputed = ~(expected.isfinite() & actual.isfinite()) & (bits(expected) != bits(actual))
    if not disputed.any():
        return expected
    spec = SPEC_BY_NAME[getattr(torch_ext, our_name(info)).__name__]
    arguments = [sample.input, *sample.args, *sample.kwargs.values()]
    if spec.self_position:
        arguments.reverse()
    for index in map(tuple, disputed.nonzero().tolist()):
        point = [
            mp.mpf(float(a.expand(actual.shape)[index])) if torch.is_tensor(a) else a
            for a in arguments
        ]
        expected[index] = float(spec.exact(*point))
    return expected


def test_every_operator_has_an_opinfo():
    covered = {getattr(torch_ext, our_name(param.values[0])).__name__ for param in INFOS}
    public = {spec.operator for spec in SPECS if spec.aten and hasattr(torch_ext, spec.operator)}
    assert public - covered == {"kaiser_window"}


@pytest.mark.parametrize("info", INFOS)
@pytest.mark.parametrize(
    ("dtype", "share"),
    [(torch.float32, SAMPLE), (torch.int64, SAMPLE), *(slow(dtype, WHOLE) for dtype in DTYPES)],
)
def test_samples(info, dtype, device, share):
    lacked = dtype.is_complex and getattr(torch_ext, our_name(info)).__name__ not in TAKE_COMPLEX
    if lacked or not info.supports_dtype(dtype, device):
        pytest.skip("ATen or torch_ext lacks this dtype")
    generate = None if is_special(info) else info.reference_inputs_func
    for sample in share.among(samples(info, device, dtype, generate), one_in=4):
        if has_other_values_on_purpose(info, sample, dtype):
            continue
        expected, actual = call(info.op, sample), call(ours(info), sample)
        assert layout(actual) == layout(expected), sample
        tolerance = {}
        if actual.is_floating_point() or actual.is_complex():
            expected = expected_value(info, sample, actual)
            tolerance = {"rtol": max(4 * torch.finfo(actual.dtype).eps, 1e-5), "atol": 1e-5}
        elif info.name in ("linspace", "logspace"):
            tolerance = {"atol": 1, "rtol": 0}
        torch.testing.assert_close(
            actual, expected, equal_nan=True, msg=lambda text, s=sample: f"{text}\n{s}", **tolerance
        )


@pytest.mark.parametrize("info", [p for p in INFOS if p.values[0].error_inputs_func])
def test_error_inputs(info, device):
    for error in error_inputs(info, device):
        sample = error.sample_input
        dtype = sample.kwargs["out"].dtype if "out" in sample.kwargs else None
        numbers_for_tensors = not error.error_regex  # which our Python API accepts
        batched_ends = "0-dimensional" in error.error_regex  # likewise
        if numbers_for_tensors or batched_ends or has_other_values_on_purpose(info, sample, dtype):
            continue
        try:
            call(info.op, sample)
        except error.error_type as raised:
            # What a Python binding refuses with TypeError, torch.ops refuses with RuntimeError.
            by_binding = isinstance(raised, TypeError)
            expected = (TypeError, RuntimeError) if by_binding else type(raised)
            with pytest.raises(expected, match=None if by_binding else error.error_regex):
                call(ours(info), sample)
