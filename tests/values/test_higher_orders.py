"""Masked, sparse and subclass gradients, and derivatives past the first."""

import itertools
import math

import mpmath as mp
import pytest
import torch
from torch.autograd import grad
from torch.masked import masked_tensor
from torch.testing._internal.two_tensor import TwoTensor

import torch_ext
from specs.families import SPEC_BY_NAME, SPECS_BY_FAMILY
from tests.sampling import slow
from tests.support import POINTWISE, Recorder, ext, inf, nan

FUNCTIONS = [spec for spec in POINTWISE if not spec.is_derivative]
OF_ONE_ARGUMENT = [s for s in FUNCTIONS if s.has_double_backward]
POLYNOMIALS = [s for s in SPECS_BY_FAMILY["polynomials"] if s.slope]


def derivatives(function, x, count):
    """The first `count` derivatives of a pointwise function."""
    x = x.detach().requires_grad_()
    results = [function(x)]
    for _ in range(count):
        results += grad(results[-1].sum(), x, create_graph=True)
    return [result.detach() for result in results[1:]]


@pytest.mark.parametrize("spec", FUNCTIONS)
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_a_zero_gradient_gives_zero_at_every_order(spec, dtype, device):
    hostile = [-inf, -1e30, -2, -1, 0, 1, 2, 1e30, inf, nan]
    columns = [hostile] * spec.tensor_count
    if spec.takes_degrees:
        columns[-1] = [0, 3, 400, nan]
    points = torch.tensor(list(itertools.product(*columns)), dtype=dtype, device=device)
    inputs = [t.requires_grad_() for t in points.T.clone().unbind()]
    zeros = torch.zeros_like(inputs[0])

    def function(*tensors):
        return spec.call(spec.ours, *tensors)

    assert torch.func.jvp(function, tuple(inputs), (zeros,) * len(inputs))[1].equal(zeros)
    results = [torch.where(zeros > 0, function(*inputs), 0)]
    for _ in range(4 if spec.has_double_backward else 2):
        total = sum(results).sum()
        if total.requires_grad:
            results = grad(total, inputs, create_graph=True, materialize_grads=True)
            assert all(result.equal(zeros) for result in results)


def test_a_zero_gradient_still_has_a_derivative():
    """torch.autograd.functional.jvp differentiates a gradient at a vector of zeros."""
    x = torch.tensor([0.5])
    _, tangent = torch.autograd.functional.jvp(ext.erf, x, torch.ones(1))
    assert tangent.item() == pytest.approx(2 / math.sqrt(math.pi) * math.exp(-0.25))


def test_masked_ranges():
    end = torch.tensor(400.0, dtype=torch.float64, requires_grad=True)
    first = ext.logspace(0, end, 2, dtype=torch.float64)[0]
    assert grad(first, end) == (0,)


@pytest.mark.parametrize("spec", [s for s in FUNCTIONS if s.slope])
def test_sparse_and_subclass_gradients(spec):
    *others, x = spec.tensors((4, 3), torch.float64)
    result = spec.call(spec.ours, *others, x.requires_grad_())
    vector = torch.rand_like(x) * torch.tensor([[1], [0], [1], [0]])
    (expected,) = grad(result, x, vector, retain_graph=True)
    (sparse,) = grad(result, x, vector.to_sparse(1), retain_graph=True)
    assert sparse.is_sparse
    torch.testing.assert_close(sparse.to_dense(), expected)
    with pytest.warns(UserWarning, match="prototype"):
        (masked,) = grad(result, x, masked_tensor(vector, vector > 0))
    torch.testing.assert_close(masked.to_tensor(0), expected)


def test_they_mask_a_pole_too():
    x = torch.tensor([-1.0, 1.0], requires_grad=True)
    vector = torch.tensor([0.0, 1.0])
    stored_zero = torch.sparse_coo_tensor([[0, 1]], vector, check_invariants=True)
    (sparse,) = grad(ext.digamma(x), x, stored_zero)
    (pair,) = grad(ext.digamma(x), x, TwoTensor(vector, vector.clone()))
    assert sparse.to_dense().tolist() == pair.a.tolist() == pytest.approx([0, math.pi**2 / 6])


@pytest.mark.parametrize("spec", OF_ONE_ARGUMENT)
def test_a_second_derivative_is_one_kernel(spec):
    (x,) = spec.tensors((5,), torch.float32)
    ones = torch.ones_like(x)
    (slope,) = grad(spec.call(spec.ours, x.requires_grad_()), x, ones, create_graph=True)
    with Recorder() as calls:
        grad(slope, x, ones)
    assert calls.names == [f"ext.{spec.operator}_double_backward.default"]


# Beside the seams of the curvatures' formulas, and out to 1e3.
SIZES = [1e-3, 0.049, 0.051, 0.16, 0.21, 0.51, 0.9, 1.7, 3.3, 9.9, 10.1, 49.9, 50.3, 60.3, 999.7]


@pytest.mark.parametrize("spec", OF_ONE_ARGUMENT + POLYNOMIALS)
@pytest.mark.parametrize(("dtype", "bound"), [(torch.float32, 1e-5), (torch.float64, 1e-9)])
def test_third_and_fourth_derivatives(spec, dtype, bound, device, share):
    x = torch.tensor(SIZES + [-size for size in SIZES], dtype=dtype, device=device)
    (x,) = share.of([x[spec.call(spec.ours, x).isfinite()]])
    *_, third, fourth = derivatives(lambda t: spec.call(spec.ours, t), x, 4)

    def slope(at):
        arguments = (mp.mpf(a) if isinstance(a, float) else a for a in spec.bind(at))
        return spec.slope(*arguments, **spec.keywords)

    info = torch.finfo(dtype)
    with mp.workprec(300):
        h = mp.ldexp(1, -40)
        for at, *actual in zip(x.tolist(), third.tolist(), fourth.tolist(), strict=True):
            a, b, c, d, e = (slope(mp.mpf(at) + k * h) for k in range(-2, 3))
            exact = [(d - 2 * c + b) / h**2, (e - 2 * d + 2 * b - a) / (2 * h**3)]
            for got, wanted in zip(actual, exact, strict=True):
                # The differences cannot resolve a tail that is added to a constant.
                floor = max(abs(c) * 1e-40, info.tiny)
                error = abs(got - wanted) / max(abs(wanted), floor)
                assert error <= bound or abs(got) == inf > abs(wanted) > info.max, (at, got, wanted)


@pytest.mark.parametrize(
    ("name", "exact", "order"),
    [
        ("i0", lambda x: mp.besseli(0, x), 14),
        ("i1", lambda x: mp.besseli(1, x), 12),
        ("i0e", lambda x: mp.besseli(0, x) * mp.exp(-x), 8),
        ("erf", mp.erf, 14),
        ("gelu", lambda x: x * mp.ncdf(x), 12),
        slow("lgamma", mp.loggamma, 40),
        ("gamma", mp.gamma, 8),
    ],
)
def test_far_orders(name, exact, order, device):
    x = torch.tensor([2.5], dtype=torch.float64, device=device)
    actual = derivatives(getattr(ext, name), x, order)[-1].item()
    with mp.workprec(100):
        assert actual == pytest.approx(float(mp.diff(exact, 2.5, order)), rel=1e-9)


@pytest.mark.parametrize("name", ["igamma", "igammac"])
@pytest.mark.parametrize("orders", [(0, 3), (0, 6), (1, 2), (2, 1), (3, 2)], ids=str)
def test_igamma_has_every_order_that_aten_has(name, orders, device):
    a, x = (torch.tensor(v, dtype=torch.float64, device=device) for v in (3.7, 1.9))
    result = getattr(ext, name)(a.requires_grad_(), x.requires_grad_())
    for argument in [x] * orders[1] + [a] * orders[0]:
        (result,) = grad(result, argument, create_graph=True)
    with mp.workprec(100):
        exact = mp.diff(
            lambda a, x: x ** (a - 1) * mp.exp(-x) / mp.gamma(a),
            (3.7, 1.9),
            (orders[0], orders[1] - 1),
        )
    assert result.item() == pytest.approx(float(exact) * (-1) ** (name == "igammac"), rel=1e-12)


def test_a_piecewise_linear_function_has_a_second_derivative():
    assert derivatives(torch_ext.hardtanh, torch.tensor([0.5, 2]), 2)[1].tolist() == [0, 0]


def test_log_ndtr_underflows_to_minus_zero():
    spec = SPEC_BY_NAME["log_ndtr"]
    assert all(spec.ours(torch.tensor([100, inf], dtype=d)).signbit().all() for d in spec.dtypes)
