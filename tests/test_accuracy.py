"""Every pointwise operator against mpmath."""

import math
from dataclasses import replace
from functools import partial

import pytest
import torch

from tests.bounds import assert_within_bound, hard_inputs
from tests.support import POINTWISE, each_dtype, every_value, ext, inf, nan
from torch_ext._testing.accuracy import screened_errors, ulp_error
from torch_ext._testing.spec import FLOATING, NARROW
from torch_ext._testing.specs import SPEC_BY_NAME, i0_derivative


@each_dtype([spec for spec in POINTWISE if spec.exact], among=FLOATING)
def test_error_bound(spec, dtype, device):
    tensors = hard_inputs(spec, dtype)
    result = spec.ours(*spec.bind(*(t.to(device) for t in tensors)))
    assert_within_bound(spec, tensors, result)


@each_dtype([spec for spec in POINTWISE if spec.tensor_count == 1], among=NARROW)
def test_every_16_bit_input(spec, dtype, device):
    x = every_value(dtype)
    result = spec.ours(*spec.bind(x.to(device))).cpu()
    suspects = screened_errors(spec, x, result) >= 0.5
    suspects[::97] = True
    assert_within_bound(spec, [x[suspects]], result[suspects])


@each_dtype([spec for spec in POINTWISE if spec.slope], among=FLOATING)
def test_first_derivative(spec, dtype, device):
    tensors = hard_inputs(spec, dtype)
    inputs = [t.to(device).requires_grad_() for t in tensors]
    result = spec.ours(*spec.bind(*inputs))
    (gradient,) = torch.autograd.grad(result, inputs[-1], torch.ones_like(result))
    assert_within_bound(replace(spec, exact=spec.slope, ulp=16, narrow_ulp=1), tensors, gradient)


@pytest.mark.parametrize("dtype", FLOATING)
@pytest.mark.parametrize("order", [3, 4, 7, 10])
def test_higher_derivatives_of_i0(order, dtype, device):
    relative = 1e-10 if dtype == torch.float64 else 1e-5
    exact = partial(i0_derivative, order)
    spec = replace(
        SPEC_BY_NAME["i0"], exact=exact, ulp=relative / torch.finfo(dtype).eps, narrow_ulp=1
    )
    (x,) = (t[::5] for t in hard_inputs(spec, dtype))
    result = ext.i0_backward(torch.ones_like(x, device=device), x.to(device), order)
    assert_within_bound(replace(spec, ulp=max(spec.ulp, 1)), [x], result)


@pytest.mark.parametrize(
    ("actual", "exact", "error"),
    [
        (1 + 2**-23, 1, 1),
        (1, 1 - 2**-25, 0.5),
        (0, 2**-148, 2),
        (inf, 1e300, 0),
        (inf, torch.finfo().max, 1),
        (nan, nan, 0),
        (1, nan, math.inf),
    ],
)
def test_the_measure_itself(actual, exact, error):
    assert ulp_error(actual, exact, torch.float32) == error
