"""The gamma family where its parameters are extreme, and on the seams between its methods."""

import itertools
import math
from dataclasses import replace

import pytest
import torch

from specs.families import SPEC_BY_NAME
from specs.families.gamma import polygamma_spec
from specs.inputs import hard_inputs
from specs.spec import FLOATING
from tests.bounds import assert_within_bound
from tests.derivatives import assert_derivative
from tests.support import ext, inf, nan

WIDE = pytest.mark.parametrize("dtype", FLOATING[:2])
ORDERS = [1e-30, 1e-8, 1e-3, 0.24, 0.26, 0.5, 1, 2, 3.5, 9.9, 10, 20, 49.9, 50, 300, 1e4, 1e6]


def columns(pairs, dtype):
    return list(torch.tensor(pairs, dtype=torch.float64).to(dtype).T)


def gamma_points():
    for a in ORDERS:
        ratios = [0.01, 0.49, 0.51, 0.59, 0.61, 0.9, 1, 1.1, 1.49, 1.51, 1.99, 2.01, 5]
        shifts = [-3 * a**0.5, 1, 1.99, 2.01, 3 * a**0.5, 30, 500]
        points = [a * r for r in ratios] + [a + s for s in shifts] + [1e-20, 0.06]
        yield from ((a, x) for x in points if x > 0)


@WIDE
@pytest.mark.parametrize("name", ["igamma", "igammac"])
def test_incomplete_gamma(name, dtype, device, share):
    tensors = columns(share.among(gamma_points()), dtype)
    result = getattr(ext, name)(*(t.to(device) for t in tensors))
    assert_within_bound(SPEC_BY_NAME[name], tensors, result)


def test_incomplete_gamma_in_its_order(device):
    """At an integer order the continued fraction ends, while its derivative goes on."""
    spec = SPEC_BY_NAME["igamma"]
    tensors = columns([(a, x) for a, x in gamma_points() if 1e-8 <= a <= 1e4], torch.float64)
    a, x = (t.to(device).requires_grad_() for t in tensors)
    (slope,) = torch.autograd.grad(ext.igamma(a, x).sum(), a)
    # Of P and -Q, which have the same slope, the smaller one holds it with all its digits.
    smaller = lambda a, x: spec.exact(a, x) if x < a else -spec.exact(a, x, upper=True)  # noqa: E731
    for part in (tensors[1] < tensors[0] * 0.99, tensors[1] > tensors[0] * 1.01):
        assert_derivative(spec, smaller, [t[part] for t in tensors], 0, slope.cpu()[part])


def test_incomplete_gamma_on_the_edges_of_its_domain(device):
    cases = {
        (0, 0): nan,
        (0, 1): 1,
        (1, 0): 0,
        (inf, 1): 0,
        (inf, inf): nan,
        (1, inf): 1,
        (-1, 1): nan,
        (1e300, 1): 0,
        (1e300, 1e300): 0.5,
        (1, 1e308): 1,
    }
    a, x = (t.to(device) for t in columns(list(cases), torch.float64))
    expected = a.new_tensor(list(cases.values()))
    torch.testing.assert_close(ext.igamma(a, x), expected, equal_nan=True)
    torch.testing.assert_close(ext.igammac(a, x), 1 - expected, equal_nan=True)


@WIDE
def test_zeta(dtype, device):
    orders = [0.5, 1, 1 + 1e-6, 1.5, 2, 3, 10.3, 40, 300, 1e4]
    points = [-1000.3, -2, -1.5, -0.2, 0, 1e-30, 1e-3, 0.97, 1, 1.01, 7, 40, 1e3, 1e12, 1e37]
    tensors = columns(list(itertools.product(orders, points)), dtype)
    # Below zero, the terms on either side of the nearest pole may cancel.
    spec = replace(
        SPEC_BY_NAME["zeta"], cancelling=lambda s, x: ((x - x.round()).abs() ** -s).where(x < 0, 0)
    )
    assert_within_bound(spec, tensors, ext.zeta(*(t.to(device) for t in tensors)))
    assert ext.zeta(inf, torch.tensor([0.5, 1, 2], device=device)).tolist() == [inf, 1, 0]


@WIDE
@pytest.mark.parametrize("n", [3, 4, 11, 30, 200, 1000])
def test_polygamma(n, dtype, device, share):
    def nearest_pole(n, x):
        size = (math.lgamma(n + 1) - (n + 1) * (x - x.round()).abs().log()).exp()
        return size.where(x < 0, 0)

    spec = replace(polygamma_spec(n), cancelling=nearest_pole)
    (x,) = hard_inputs(spec, dtype)
    (x,) = share.of([torch.cat([x[::20], torch.empty(40, dtype=dtype).uniform_(n / 8, n)])])
    assert_within_bound(spec, [x], ext.polygamma(n, x.to(device)))


def test_orders_past_the_limits_are_refused():
    x = torch.ones(2)
    for call in (lambda: ext.polygamma(1001, x), lambda: ext.mvlgamma(x, 2**40)):
        with pytest.raises(RuntimeError, match="must be at most"):
            call()
    with pytest.raises(NotImplementedError, match="order 3 in self"):
        ext.zeta_backward(x, x, x, 3, 0)
