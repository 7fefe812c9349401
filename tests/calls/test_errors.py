"""Bad input gets a message that names what is wrong. EXPECTTEST_ACCEPT=1 rewrites the messages."""

import pytest
import torch
from expecttest import assert_expected_inline

from tests.support import ext, inf
from torch_ext._library import CUDA

x = torch.ones(2)


def message(function, *args, **kwargs):
    with pytest.raises(RuntimeError) as caught:
        function(*args, **kwargs)
    return f"{caught.type.__name__}: {caught.value}"


def test_all_that_is_unsupported_is_named():
    assert_expected_inline(
        message(ext.elu, x.long().to_sparse()),
        """NotImplementedError: ext::elu does not support dtype int64 (it takes float32, float64, float16, bfloat16) or layout Sparse (it takes strided tensors)""",
    )
    assert_expected_inline(
        message(ext.arange, 3, dtype=torch.bool, layout=torch.sparse_coo, device="xpu"),
        """NotImplementedError: ext::arange does not support dtype bool (it takes float32, float64, float16, bfloat16, int64, int32, int16, int8, uint8) or layout Sparse (it takes strided tensors) or device xpu (it runs on cpu and cuda)""",
    )


@pytest.mark.skipif(CUDA is not None, reason="built with CUDA")
def test_cuda_on_a_cpu_build():
    assert_expected_inline(
        message(ext.arange, 3, device="cuda"),
        """NotImplementedError: ext::arange does not support device cuda (torch_ext was built without CUDA: with a CUDA build of torch installed and nvcc on PATH, rebuild it by running `FORCE_CUDA=1 pip install .` in its source folder)""",
    )


def test_clamp():
    assert_expected_inline(
        message(ext.clamp, x),
        """RuntimeError: ext::clamp: At least one of 'min' or 'max' must not be None""",
    )
    assert_expected_inline(
        message(ext.clamp, x.byte(), 256),
        """RuntimeError: ext::clamp: min would be stored, but cannot be converted to type Byte without overflow""",
    )
    assert_expected_inline(
        message(ext.clamp_, x.long(), 0.5),
        """RuntimeError: ext::clamp_: result type Float can't be cast to the desired output type Long of self""",
    )


def test_elu():
    assert_expected_inline(
        message(ext.elu, x, 1j),
        """RuntimeError: ext::elu: alpha is complex, and can't be safely cast to Float""",
    )
    assert_expected_inline(
        message(ext.elu, x, 1e30, 1e30),
        """RuntimeError: ext::elu: alpha=1e+30, scale=1e+30 and input_scale=1 overflow Float""",
    )
    assert_expected_inline(
        message(ext.elu, x, out=x.double()),
        """RuntimeError: ext::elu: result type Float can't be cast to the desired output type Double of out""",
    )
    assert_expected_inline(
        message(ext.elu_backward, x, -1, 1, 1, True, x),
        """RuntimeError: ext::elu_backward: with a negative alpha, scale or input_scale, the result does not tell which side of zero the input was on; pass the input, with is_result=False""",
    )


def test_arange():
    assert_expected_inline(
        message(ext.arange, 0, 1, 0), """RuntimeError: ext::arange: step must be nonzero"""
    )
    assert_expected_inline(
        message(ext.arange, 0, inf),
        """RuntimeError: ext::arange: unsupported range: 0 -> inf; start and end must be finite""",
    )
    assert_expected_inline(
        message(ext.arange, 2**60 + 1, 2**60),
        """RuntimeError: ext::arange: upper bound and lower bound inconsistent with step sign""",
    )
    assert_expected_inline(
        message(ext.arange, 1e30),
        """RuntimeError: ext::arange: invalid size, possible overflow? There are too many steps from start to end""",
    )
    assert "allocate" in message(ext.arange, 2**58)


def test_linspace():
    assert_expected_inline(
        message(ext.linspace, 0, 1, -1),
        """RuntimeError: ext::linspace: number of steps must be non-negative""",
    )
    assert_expected_inline(
        message(ext.linspace, 0, x, 2),
        """RuntimeError: ext::linspace: linspace only supports 0-dimensional start and end tensors, but got end with 1 dimension(s)""",
    )
    assert_expected_inline(
        message(ext.linspace, -1, 1, 2, dtype=torch.uint8),
        """RuntimeError: ext::linspace: start cannot be converted to type Byte without overflow""",
    )
    assert_expected_inline(
        message(ext.linspace, 0, 1e6, 2, dtype=torch.float16),
        """RuntimeError: ext::linspace: end cannot be converted to type Half without overflow""",
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda out: ext.clamp(x, out=out),
        lambda out: ext.elu(x.long(), out=out),
        lambda out: ext.i0(x, out=out),
        lambda out: ext.arange(300, out=out),
        lambda out: ext.linspace(0, 300, 9, out=out),
    ],
)
def test_out_is_untouched_by_an_error(call):
    out = torch.tensor([7, 7, 7], dtype=torch.int8)
    message(call, out)
    assert out.tolist() == [7, 7, 7]
