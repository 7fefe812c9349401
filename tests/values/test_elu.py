from dataclasses import replace

import pytest
import torch

from specs.families import SPEC_BY_NAME
from specs.inputs import hard_inputs
from specs.spec import FLOATING
from tests.bounds import assert_within_bound
from tests.support import assert_same_bits, ext, nan

PARAMETERS = [
    (0.1, 1, 1),
    (-0.3, -7.7, 1),
    (10, 1, 0.1),
    (1e6, 1, 1e-6),
    (1e-6, 1, 1e6),
    (-1.3, 1, -1 / 1.3),
    (1e-20, 3, -2),  # e^t overflows long before the result does
]


@pytest.mark.parametrize("dtype", FLOATING)
@pytest.mark.parametrize("parameters", PARAMETERS, ids=str)
def test_parameters(parameters, dtype, device, share):
    scaled = SPEC_BY_NAME["elu.scaled"]
    spec = replace(scaled, arguments=(scaled.arguments[0], *parameters))
    (x,) = share.of(hard_inputs(spec, dtype))
    assert_within_bound(spec, [x], ext.elu(x.to(device), *parameters))


@pytest.mark.parametrize("dtype", FLOATING)
@pytest.mark.parametrize("alpha", [1, 2])
def test_zero_keeps_its_sign(alpha, dtype, device):
    zeros = torch.tensor([0.0, -0.0], dtype=dtype, device=device)
    assert_same_bits(ext.elu(zeros, alpha), zeros)


@pytest.mark.parametrize("parameters", [(nan, 1, 1), (1, nan, 1), (1, 1, nan)], ids=str)
def test_a_nan_parameter_gives_nan(parameters, device):
    x = torch.tensor([-1.0, 0, 1], device=device)
    assert ext.elu(x, *parameters).isnan().all()
    assert ext.elu_backward(x + 2, *parameters, False, x).isnan().all()


@pytest.mark.parametrize("is_result", [False, True])
def test_backward_as_in_aten(is_result, device):
    x = torch.tensor([-3, -0.5, 0, 0.5], dtype=torch.float64, device=device)
    args = (torch.randn_like(x), 2, 3, 0.7, is_result, x)
    torch.testing.assert_close(ext.elu_backward(*args), torch.ops.aten.elu_backward(*args))
