"""Every pointwise operator against mpmath."""

import math

import pytest
import torch

from tests.bounds import assert_within_bound, hard_inputs
from tests.support import POINTWISE, each_dtype, every_value, inf, nan
from torch_ext._testing.accuracy import screened_errors, ulp_error
from torch_ext._testing.spec import FLOATING, NARROW


@each_dtype(POINTWISE, among=FLOATING)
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
