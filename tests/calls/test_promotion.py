"""Result dtypes, casts to `out` and exception types, each as the installed ATen has it."""

import itertools
import re

import pytest
import torch

from specs.spec import FLOATING, exact_overload
from tests.support import POINTWISE, ext

DTYPES = [*FLOATING, torch.int64, torch.int8, torch.uint8, torch.bool, torch.complex64]
# These two of ATen's are oneDNN's and a composite, and have rules of their own.
IRREGULAR = ("gelu_backward", "mish_backward")
IN_ATEN = [s for s in POINTWISE if s.aten is not None and s.operator not in IRREGULAR]


def outcome(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except (RuntimeError, ValueError, TypeError) as error:
        return error


def assert_same_outcome(ours, aten, context):
    if re.search(
        "not implemented for '(Half|BFloat16)'", str(aten) if isinstance(aten, Exception) else ""
    ):
        assert ours.dtype in DTYPES, context  # ours has the 16-bit kernels that ATen lacks
    elif isinstance(aten, Exception):
        # Two faults at once may be met in either order, and NotImplementedError is a RuntimeError.
        assert isinstance(ours, RuntimeError), context
    elif isinstance(ours, Exception):
        assert "complex" in str(ours), (context, ours)
    else:
        # ATen overflows early in 16 bits, and these two of its functions are finite at poles or
        # outside their domain.
        finite = aten.isfinite()
        if re.search("mvlgamma|polygamma", str(context)):
            finite &= ours.isfinite()
        torch.testing.assert_close(
            ours[finite], aten[finite], rtol=0.02, atol=0.02, msg=lambda m: f"{context}\n{m}"
        )


def operand(dtype, shape, device):
    return torch.randint(0, 4, shape, device=device).to(dtype)


@pytest.mark.parametrize("spec", IN_ATEN)
def test_mixed_inputs(spec, device):
    for first, rest, shape in itertools.product(
        DTYPES, DTYPES[: None if spec.tensor_count > 1 else 1], [(3,), ()]
    ):
        others = [operand(rest, shape, device) for _ in range(spec.tensor_count - 1)]
        args = spec.bind(operand(first, (3,), device), *others)
        aten = outcome(exact_overload(spec.aten, args, {}), *args)
        ours = outcome(spec.ours, *args)
        assert_same_outcome(ours, aten, (first, rest, shape))
        if isinstance(ours, Exception) and isinstance(aten, NotImplementedError):
            assert isinstance(ours, NotImplementedError)


@pytest.mark.parametrize("spec", [spec for spec in IN_ATEN if spec.aten_has_out])
def test_casts_to_out(spec, device):
    """As on ATen's CPU. Some of its CUDA kernels go by the dtype of `out` instead."""

    def cast(op, tensors, out):
        args = spec.bind(*(t.to(out.device) for t in tensors))
        return op(*args, **{spec.out_argument: out}).cpu()

    for dtype, out_dtype in itertools.product(DTYPES, DTYPES):
        tensors = [operand(dtype, (3,), "cpu") for _ in range(spec.tensor_count)]
        ours, aten = (
            outcome(cast, op, tensors, torch.empty(0, dtype=out_dtype, device=where))
            for op, where in ((spec.ours, device), (spec.aten, "cpu"))
        )
        assert_same_outcome(ours, aten, (dtype, out_dtype))


@pytest.mark.parametrize("name", ["clamp_min", "clamp_min_"])
def test_scalar_bounds_promote(name, device):
    for dtype, bound in itertools.product(DTYPES, [True, 1, 1.5]):
        x = operand(dtype, (5,), device)
        ours, aten = (outcome(getattr(ns, name), x.clone(), bound) for ns in (ext, torch.ops.aten))
        assert_same_outcome(ours, aten, (dtype, bound))


@pytest.mark.parametrize("default", [torch.float32, torch.float64])
def test_the_default_dtype(default):
    torch.set_default_dtype(default)
    try:
        assert ext.i0(torch.tensor([1])).dtype == default
        assert ext.clamp(torch.tensor([1]), 0.5).dtype == default
        assert ext.arange(2.0).dtype == ext.linspace(0, 1, 2).dtype == default
        assert ext.arange(2).dtype == torch.int64
        assert ext.linspace(0, 1j, 2).dtype == default.to_complex()
    finally:
        torch.set_default_dtype(torch.float32)


@pytest.mark.parametrize("spec", POINTWISE)
def test_out_is_resized_and_takes_the_inputs_layout(spec, device):
    tensors = spec.tensors((2, 3, 4, 5), torch.float32, device)
    args = spec.bind(*(t.contiguous(memory_format=torch.channels_last) for t in tensors))
    out = spec.ours(*args, **{spec.out_argument: torch.empty(0, device=device)})
    assert out.is_contiguous(memory_format=torch.channels_last)
    with pytest.warns(UserWarning, match="was resized"):
        resized = spec.ours(*args, **{spec.out_argument: torch.empty(7, device=device)})
    torch.testing.assert_close(resized, out, rtol=0, atol=0, equal_nan=True)


@pytest.mark.parametrize("spec", POINTWISE)
def test_overlap_is_refused(spec, device):
    tensors = spec.tensors((9,), torch.float32, device)
    before = tensors[0].clone()
    for out in (tensors[0][1:], tensors[0][:1].expand(8)):
        with pytest.raises(RuntimeError, match="single memory location"):
            spec.call(spec.ours, *(t[:-1] for t in tensors), **{spec.out_argument: out})
    assert tensors[0].equal(before)
