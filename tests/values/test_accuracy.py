"""Every pointwise operator against mpmath."""

import math
from dataclasses import replace
from functools import partial

import pytest
import torch

from specs.accuracy import quick_reference, screened_errors, ulp_error
from specs.bounds import OTHER_DERIVATIVES, Allowance
from specs.families import SPEC_BY_NAME
from specs.families.bessel import i0_derivative
from specs.inputs import hard_inputs
from specs.spec import FLOATING, NARROW
from tests.bounds import assert_within_bound, sample_size
from tests.derivatives import assert_derivative
from tests.support import POINTWISE, each_dtype, every_value, ext, inf, nan


@each_dtype([spec for spec in POINTWISE if spec.exact], among=FLOATING)
def test_error_bound(spec, dtype, device, share):
    tensors = share.of(hard_inputs(spec, dtype, sample_size(400)), one_in=16)
    result = spec.call(spec.ours, *(t.to(device) for t in tensors))
    assert_within_bound(spec, tensors, result, measured="value")


@each_dtype([spec for spec in POINTWISE if spec.tensor_count == 1 and spec.exact], among=NARROW)
def test_every_16_bit_input(spec, dtype, device, share):
    x = every_value(dtype)
    result = spec.call(spec.ours, x.to(device)).cpu()
    # Where the quick reference is itself wrong, as for huge angles, a sample of them is judged.
    errors = screened_errors(spec, x, result, quick_reference(spec, x), 0.5)
    suspects = (errors >= 0.5) & ((errors < 2) | (torch.rand(len(x)) < 1000 / (errors >= 2).sum()))
    suspects[::257] = True
    x, result = share.of([x[suspects], result[suspects]])
    assert_within_bound(spec, [x], result)


@each_dtype([spec for spec in POINTWISE if spec.slope], among=FLOATING)
def test_first_derivative(spec, dtype, device, share):
    tensors = share.of(hard_inputs(spec, dtype, sample_size(400)), one_in=16)
    inputs = [t.to(device).requires_grad_() for t in tensors]
    result = spec.call(spec.ours, *inputs)
    (gradient,) = torch.autograd.grad(result, inputs[-1], torch.ones_like(result))
    of_slope = replace(
        spec, exact=spec.slope, cancelling=spec.slope_cancelling, bound=spec.slope_bound
    )
    assert_within_bound(of_slope, tensors, gradient, measured="slope")


@each_dtype([spec for spec in POINTWISE if spec.slope], among=FLOATING[:3])
def test_other_derivatives(spec, dtype, device, share):
    """The second derivative in the last tensor, in the tails too, and the first in the others."""
    tensors = spec.tensors((sample_size(30),), dtype)
    tensors[-1] *= torch.tensor([1, 1, 1e-3, 10.0, 0.1]).repeat(sample_size(6)).to(dtype)
    defined = spec.call(spec.ours, *tensors).isfinite() & (tensors[-1] != 0)
    tensors = share.of([t[defined] for t in tensors])
    inputs = [t.to(device).requires_grad_() for t in tensors]
    *others, slope = torch.autograd.grad(
        spec.call(spec.ours, *inputs).sum(), inputs, create_graph=True, materialize_grads=True
    )
    (curvature,) = torch.autograd.grad(slope.sum(), inputs[-1], materialize_grads=True)
    tensors = [t.detach() for t in tensors]
    assert_derivative(spec, spec.slope, tensors, -1, curvature, measured="curvature")
    for position, gradient in enumerate(others):
        assert_derivative(spec, spec.exact, tensors, position, gradient, f"slope_in_{position}")


@pytest.mark.parametrize("dtype", FLOATING)
@pytest.mark.parametrize("order", [3, 4, 7, 10])
def test_higher_derivatives_of_i0(order, dtype, device, share):
    exact = partial(i0_derivative, order)
    spec = replace(SPEC_BY_NAME["i0"], exact=exact, bound=OTHER_DERIVATIVES)
    (x,) = share.of([t[::5] for t in hard_inputs(spec, dtype)])
    result = ext.i0_backward(torch.ones_like(x, device=device), x.to(device), order)
    assert_within_bound(spec, [x], result)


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


def test_no_allowance_is_taken_that_the_manual_does_not_state():
    for spec in POINTWISE:
        assert (spec.exponent is not None) == (spec.allowance is Allowance.EXPONENT), spec.name
        assert spec.allowance or not spec.cancelling, spec.name
