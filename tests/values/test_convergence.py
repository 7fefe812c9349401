"""A series, fraction or search that reaches its cap gives NaN. None does inside the domain."""

import pytest
import torch

from specs import random_inputs
from specs.families import SPEC_BY_NAME
from specs.partials import orders_of
from tests.support import ext

COUNT = 30_000


def shapes():
    """The fractions are slowest just short of the seams where an expansion takes over."""
    return random_inputs.mixed(
        random_inputs.parameter(COUNT, (0.25, 1, 10, 50, 200, 2**16)),
        random_inputs.log_uniform(COUNT, 0.01, 300),
        random_inputs.log_uniform(COUNT, 1e-100, 1e100),
    )


def assert_no_nan(name, tensors, device):
    tensors = [t.to(device) for t in tensors]
    results = {"value": getattr(ext, name)(*tensors)}
    for orders in orders_of(SPEC_BY_NAME[name]):
        backward = getattr(ext, f"{name}_backward")
        results[orders] = backward(torch.ones_like(tensors[0]), *tensors, *orders)
    for what, result in results.items():
        assert not result.isnan().any(), (what, [t[result.isnan()][0].item() for t in tensors])


@pytest.mark.parametrize(
    ("inverse", "forward"),
    [
        ("betaincinv", "betainc"),
        ("gammaincinv", "igamma"),
        ("gammainccinv", "igammac"),
        ("stdtrit", "stdtr"),
    ],
)
def test_distributions(inverse, forward, device):
    parameters = [shapes() for _ in range(SPEC_BY_NAME[inverse].tensor_count - 1)]
    p = random_inputs.mixed(
        random_inputs.probability(COUNT),
        torch.special.ndtr(random_inputs.deviations(COUNT, (0, 4))),
    )
    assert_no_nan(inverse, [*parameters, p], device)
    assert_no_nan(forward, [*parameters, getattr(ext, inverse)(*parameters, p)], device)


@pytest.mark.parametrize("name", ["iv", "ive", "log_iv", "iv_ratio"])
def test_bessel_functions(name, device):
    """K has no loop that ends by itself. log(I) is NaN wherever I is negative."""
    v, x = random_inputs.mixed_points(SPEC_BY_NAME[name].sample_domain(COUNT), [shapes(), shapes()])
    assert_no_nan(name, [v.abs() if name == "log_iv" else v, x], device)
