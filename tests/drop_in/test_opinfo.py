"""PyTorch's own samples, error inputs and gradient checks, with the drop-in mode on."""

import pytest
import torch
from torch.autograd import gradcheck, gradgradcheck
from torch.testing._internal.common_methods_invocations import op_db

import torch_ext
from specs.spec import COMPLEX, FLOATING, INTEGER
from tests.calls.test_opinfo import (
    FACTORIES,
    call,
    error_inputs,
    expected_value,
    has_other_values_on_purpose,
    our_name,
    samples,
)
from tests.support import of_tensors
from torch_ext._library import _C

REROUTED = set(_C.reroutable_operators())
# Other spellings, and composites of rerouted operators.
ALSO = {"logsigmoid", "modified_bessel_i0", "modified_bessel_i1", "relu", "relu6"}
INFOS = [pytest.param(i, id=i.full_name) for i in op_db if our_name(i) in REROUTED | ALSO]


def test_every_rerouted_operator_has_an_opinfo():
    assert REROUTED - {our_name(p.values[0]) for p in INFOS} == {"kaiser_window", "log_sigmoid"}


@pytest.mark.parametrize("info", INFOS)
def test_samples(info, device, share):
    for dtype in info.supported_dtypes(device) & {*FLOATING, *INTEGER, *COMPLEX, torch.bool}:
        for sample in share.among(samples(info, device, dtype)):
            aten = call(info.op, sample)
            with torch_ext.enabled(cuda=device == "cuda"):
                ours = call(info.op, sample)
            assert (ours.shape, ours.dtype, ours.stride()) == (
                aten.shape,
                aten.dtype,
                aten.stride(),
            )
            tolerance = {"rtol": 0, "atol": int(info.name in ("linspace", "logspace"))}
            if ours.is_floating_point():
                aten = expected_value(info, sample, ours)
            if ours.is_floating_point() or ours.is_complex():
                tolerance = {"rtol": max(4 * torch.finfo(ours.dtype).eps, 1e-5), "atol": 1e-5}
            if not has_other_values_on_purpose(info, sample, dtype):
                torch.testing.assert_close(ours, aten, equal_nan=True, **tolerance)


@pytest.mark.parametrize("info", [p for p in INFOS if p.values[0].error_inputs_func])
def test_error_inputs(info, device):
    def outcome(sample):
        try:
            return call(info.op, sample).shape
        except (RuntimeError, TypeError, ValueError, IndexError) as error:
            return repr(error)

    for error in error_inputs(info, device):
        expected = outcome(error.sample_input)
        with torch_ext.enabled(cuda=device == "cuda"):
            assert outcome(error.sample_input) == expected


@pytest.mark.parametrize("info", [p for p in INFOS if p.values[0].name not in FACTORIES])
def test_gradients(info, device, share):
    """Also where ATen has none, on the samples that keep the result finite."""
    with torch_ext.enabled(cuda=device == "cuda"):
        for sample in share.among(samples(info, device, torch.float64), one_in=4):
            function, tensors = of_tensors(info.op, [sample.input, *sample.args], sample.kwargs)
            inputs = [t.clone().requires_grad_(t.is_floating_point()) for t in tensors]
            if function(*tensors).isfinite().all() and function(*tensors).numel():
                options = {
                    "fast_mode": info.gradcheck_fast_mode is not False,
                    "check_batched_grad": True,
                }
                assert gradcheck(function, inputs, check_forward_ad=True, **options)
                assert gradgradcheck(function, inputs, check_fwd_over_rev=True, **options)
