"""The functions with shape parameters or orders, where those are extreme, whole, or on a seam."""

import itertools
import math
import sys

import mpmath as mp
import pytest
import torch

import torch_ext
from specs import random_inputs
from specs.families import SPEC_BY_NAME, SPECS, SPECS_BY_FAMILY
from specs.partials import by_autograd, differenceable, orders_of, partial_errors
from specs.spec import FLOATING
from tests.bounds import assert_within_bound
from tests.support import assert_same_bits, ext, inf, nan

every_spec = pytest.mark.parametrize("spec", [spec for spec in SPECS if spec.sample_domain])
BESSEL = [spec.name for spec in SPECS_BY_FAMILY["bessel_real_order"] if spec.exact]
# By the order of the derivative: twice the worst measured error. The bound is 1e-10.
PARTIAL_TOLERANCES = {1: 1e-12, 2: 3e-11}


def doubles(rows, device):
    return list(torch.tensor(rows, dtype=torch.float64, device=device).T)


@every_spec
@pytest.mark.parametrize("dtype", FLOATING[:2])
def test_values(spec, dtype, device, share):
    tensors = share.of([t.to(dtype) for t in spec.sample_domain(200)])
    assert_within_bound(spec, tensors, spec.ours(*(t.to(device) for t in tensors)))


def assert_partials(spec, tensors, **options):
    for orders, errors in partial_errors(spec, tensors, **options).items():
        worst = errors.argmax()
        tolerance = PARTIAL_TOLERANCES[sum(orders)]
        assert errors[worst] <= tolerance, (orders, [t[worst].item() for t in tensors])


@every_spec
def test_gradients_and_hessians(spec, device, share):
    tensors = differenceable(spec, [t.to(device) for t in spec.sample_domain(40)])
    assert_partials(spec, share.of(tensors))


@pytest.mark.parametrize("name", ["beta", "betaln", "log_poch"])
def test_among_the_poles_of_gamma(name, device, share):
    """A small argument would make the allowance for zero crossings huge, so there is none."""
    spec = SPEC_BY_NAME[name]
    tensors = share.of(random_inputs.pairs_among_poles(600), one_in=16)
    assert_within_bound(spec, tensors, spec.ours(*(t.to(device) for t in tensors)))
    tensors = differenceable(spec, [t.to(device) for t in tensors])
    assert_partials(spec, tensors, beside_zero_crossings=False, step_bits=250)


FAR_SMALLER_THAN_THEIR_TERMS = {
    "beta": [(1e-8, 1e-8), (3, 1e-12), (1e-5, -2e-9), (1e12, 1e-9), (-5 + 1e-13, 1e-14)],
    "log_kv": [(29, 1e-246), (8, 1e-99), (0.3, 1e-200)],
    "gammaincinv": [(1e6, 1e-300), (1e6, 0.3), (4e5, 1 - 1e-9), (3e3, 1e-200), (2**16, 1e-300)],
    "gammainccinv": [(1e6, 1e-300), (1e6, 0.3)],
    "betaincinv": [(1e6, 7e5, 1e-200), (2e4, 1e6, 0.2), (9e5, 3e2, 1 - 1e-9), (2**16, 7e4, 1e-300)],
    "iv_ratio": [
        *[(-70_000.3, x) for x in (0.5, 100, 46_000, 46_395, 47_000, 1e6)],
        *[(-2.999999984, x) for x in (1e-9, 0.327, 2)],
        *[(v, 1e-7) for v in (-20.3, -2.3, -0.3, 0, 0.3, 256)],
        (0, 0.01),
        *itertools.product(
            [0.5, 0.5 + 2**-53, 0.5 - 1e-9, 0.5039, 0.504], [2.1, 15, 25.9, 26.1, 300]
        ),
    ],
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FAR_SMALLER_THAN_THEIR_TERMS)
def test_derivatives_do_not_cancel(name, device):
    """None of these points is beside a zero crossing, so the errors are plainly relative."""
    tensors = doubles(FAR_SMALLER_THAN_THEIR_TERMS[name], device)
    assert_partials(SPEC_BY_NAME[name], tensors, beside_zero_crossings=False, step_bits=100)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["iv_ratio", "log_iv"])
def test_derivatives_at_and_beside_whole_orders_below_zero(name, device):
    """There K, which dwarfs I, is switched on: the differences need a far smaller step."""
    points = itertools.product([-1, -2, -7, -17, -4.000000001], [0.3, 1.5, 9, 35])
    assert_partials(SPEC_BY_NAME[name], doubles(list(points), device), step_bits=300)


@every_spec
def test_rare_cases_owe_nothing_to_their_neighbours(spec, device):
    """Each point gives the same bits among the others as in a whole vector of itself."""
    tensors = [t.to(device) for t in spec.sample_domain(300)]
    alone = [t.repeat_interleave(32) for t in tensors]
    assert_same_bits(spec.ours(*tensors), spec.ours(*alone)[::32])
    for orders in orders_of(spec):
        assert_same_bits(by_autograd(spec, tensors, orders), by_autograd(spec, alone, orders)[::32])


@every_spec
def test_a_third_derivative_raises(spec):
    tensors = spec.tensors((2,), torch.float64)
    with pytest.raises(NotImplementedError, match="derivative of order 3 in"):
        by_autograd(spec, tensors, (3, *[0] * (len(tensors) - 1)))


@every_spec
def test_nan_in_any_argument(spec, device):
    for position in range(spec.tensor_count):
        tensors = spec.tensors((1,), torch.float64, device)
        tensors[position].fill_(nan)
        assert spec.ours(*tensors).isnan()
        assert all(by_autograd(spec, tensors, orders).isnan() for orders in orders_of(spec))


@pytest.mark.parametrize(
    ("inverse", "forward", "count", "lowest", "highest"),
    [
        ("betaincinv", "betainc", 2, 0, 1),
        ("gammaincinv", "igamma", 1, 0, inf),
        ("gammainccinv", "igammac", 1, 0, inf),
        ("stdtrit", "stdtr", 1, -inf, inf),
    ],
)
@pytest.mark.parametrize("reach", [1e6, 1e150])
def test_every_search_finds_its_root(inverse, forward, count, lowest, highest, reach, device):
    shapes = [random_inputs.log_uniform(20_000, 1 / reach, reach).to(device) for _ in range(count)]
    p = random_inputs.probability(20_000).to(device)
    x = getattr(ext, inverse)(*shapes, p)
    # An infinite root must lie beyond the largest number, whose upper margin overflows.
    x = x.clamp(-sys.float_info.max, sys.float_info.max)
    margin = x.abs() * 1e-11 + 1e-320
    sides = [
        getattr(ext, forward)(*shapes, (x + d).clamp(lowest, highest)) for d in (-margin, margin)
    ]
    low, high = torch.stack(sides).aminmax(dim=0)
    slack = 1e-12 * p.minimum(1 - p) + p * 2**-52
    assert ((low <= p + slack) & (high >= p - slack)).all()


KNOWN = {
    "betaln": {
        (1, 1): 0,
        (inf, 2): -inf,
        (0, 2): inf,
        (-3, 2): -math.log(6),
        (-3, 1.5): inf,
        (631259598242.5481, -631259598242.5472): -33.05649249123786,
    },
    "beta": {
        (-3, 2): 1 / 6,
        (-0.5, 2): -4,
        (-0.5, 0.5): 0,
        (2, -0.0): -inf,
        (inf, 1): 0,
        (-3, 1.5): nan,
        (1, -1): -1,
        (12, -12): 1 / 12,
        (-0.5, inf): -inf,
    },
    "log_poch": {
        (1e6, 3): 41.44653467389032,
        (1e300, 1e-300): 690.7755278982137e-300,
        (-5, 2): math.log(20),
        (-1e6 - 0.5, 1): math.log(1e6 + 0.5),
        (3, 0): 0,
        (inf, -1): -inf,
        (-2, 3): -inf,
    },
    "betainc": {
        (2, 3, 0): 0,
        (1e-300, 3, 0): 0,
        (2, 3, 1): 1,
        (0, 3, 0.1): 1,
        (2, 0, 0.9): 0,
        (inf, 3, 0.9): 0,
        (2, inf, 1e-320): 1,
        (1e308, 1e308, 0.5): 0.5,
        (0, 0, 0.5): nan,
        (-1, 3, 0.5): nan,
        (2, 3, 1.5): nan,
    },
    "betaincinv": {
        (2, 3, 0): 0,
        (2, 3, 1): 1,
        (0, 3, 0.5): 0,
        (inf, 3, 0.5): 1,
        (2, 3, -1): nan,
        (2, 1, 2.0**-1070): 2.0**-535,
    },
    "stdtr": {
        (3, 0): 0.5,
        (3, inf): 1,
        (3, -inf): 0,
        (0, 1): nan,
        (inf, -9): 1.1285884059538406e-19,
        (1, -1e300): 1e-300 / math.pi,
    },
    "stdtrit": {
        (3, 0.5): 0,
        (3, 0): -inf,
        (3, 1): inf,
        (1, 0.75): 1,
        (inf, 0.975): 1.959963984540054,
        (1, 1e-300): -1e300 / math.pi,
    },
    "gammaincinv": {
        (2, 0): 0,
        (2, 1): inf,
        (0, 0.5): 0,
        (inf, 0.5): inf,
        (1e300, 0.1): 1e300,
        (-1, 0.5): nan,
    },
    "gammainccinv": {(2, 1): 0, (2, 0): inf, (1, 2.0**-1074): 1074 * math.log(2)},
    "iv": {
        (0, 0): 1,
        (1e-300, 0): 0,
        (-2, 0): 0,
        (-0.5, 0): inf,
        (-1.5, 0): -inf,
        (2, inf): inf,
        (inf, 2): 0,
        (0.5, -1): nan,
        (3, -2): -0.21273995923985264,
    },
    "ive": {(0, 0): 1, (2, inf): 0, (2, -2): 0.09323903330473338},
    "log_iv": {
        (255, 10): -751.2077957423228,
        (0, 0): 0,
        (0, 1e-100): 0.25e-200,
        (-1e-9, 1e-3): 2.5702367141881977e-07,
        (1, 0): -inf,
        (2, inf): inf,
        (-1.5, 0.1): nan,
        (1, -1): nan,
    },
    "kv": {(0, 0): inf, (-2, 0): inf, (2, inf): 0, (inf, 2): inf, (2, -1): nan, (inf, inf): nan},
    "kve": {(2, inf): 0, (0.5, 1e300): math.sqrt(math.pi / 2) * 1e-150},
    "log_kv": {(0, 0): inf, (2, inf): -inf, (1e300, 1): 1e300 * (math.log(2e300) - 1)},
    "iv_ratio": {
        (2, 0): 0,
        (0, 0): inf,
        (2, inf): 1,
        (inf, 2): 0,
        (0.5, 1): math.tanh(1),
        (256, 1e-300): 1e-300 / 512,
        (-0.5, 0): 0,
        (-1e300, 1): 2e300,
    },
}


@pytest.mark.parametrize("name", KNOWN)
def test_limits_and_known_values(name, device):
    actual = getattr(ext, name)(*doubles(list(KNOWN[name]), device))
    expected = actual.new_tensor(list(KNOWN[name].values()))
    torch.testing.assert_close(actual, expected, rtol=2e-13, atol=0, equal_nan=True)


@pytest.mark.parametrize(
    ("name", "point", "first", "second"),
    [
        ("iv", (0, 0), 0, 0.5),
        ("iv", (0, 1e-250), 0.5e-250, 0.5),
        ("iv", (1, 0), 0.5, 0),
        ("iv", (-1, 1e-250), 0.5, 0.375e-250),
        ("iv", (2, 0), 0, 0.25),
        ("iv", (0.5, 0), inf, -inf),
        ("ive", (1, 0), 0.5, -1),
        ("log_iv", (0, 0), 0, 0.5),
        ("log_iv", (1, 0), inf, -inf),
        ("kv", (0, 0), -inf, inf),
        ("kv", (0, 1e-150), -1e150, 1e300),
        ("iv_ratio", (4, 0), 0.125, 0),
        ("iv_ratio", (0, 0), -inf, inf),
        ("iv_ratio", (-2, 0), -inf, inf),
        ("iv_ratio", (-0.3, 0), -1 / 0.6, 0),
        ("iv_ratio", (-20.3, 0), -1 / 40.6, 0),
        ("betainc", (1, 3, 0), 3, -6),
        ("betainc", (2, 3, 0), 0, 12),
        ("betainc", (3, 1, 1), 3, 6),
        ("betainc", (3, 1, 1e-200), 0, 6e-200),
        ("betaincinv", (1, 2, 0), 0.5, 0.25),
        ("gammaincinv", (1, 0), 1, 1),
        ("stdtr", (1, 0), 1 / math.pi, 0),
        ("stdtrit", (1, 0.5), math.pi, 0),
    ],
    ids=str,
)
def test_derivatives_at_the_origin(name, point, first, second, device):
    zeros = (0,) * (len(point) - 1)
    actual = [
        by_autograd(SPEC_BY_NAME[name], doubles([point], device), (*zeros, n)) for n in (1, 2)
    ]
    assert torch.cat(actual).tolist() == pytest.approx([first, second], rel=1e-12, abs=0)


@pytest.mark.parametrize("name", BESSEL)
def test_whole_orders_below_zero(name, device):
    spec = SPEC_BY_NAME[name]
    tensors = doubles(list(itertools.product([-3, -2, 0, 1, 2, 41], [-35, -1.5, 1.5])), "cpu")
    v, x = (t.to(device).requires_grad_() for t in tensors)
    result = spec.ours(v, x)
    assert_within_bound(spec, tensors, result.detach())
    in_v, in_x = torch.autograd.grad(result.sum(), (v, x))
    assert in_v[x < 0].isnan().all()
    expected = [
        float(spec.slope(mp.mpf(a), mp.mpf(b)))
        for a, b in zip(*(t.tolist() for t in tensors), strict=True)
    ]
    assert in_x.tolist() == pytest.approx(expected, rel=1e-10, nan_ok=True)


@pytest.mark.parametrize(("dtype", "last"), [(torch.float32, 14), (torch.float64, 23)])
def test_gamma_is_exact_where_it_can_be(dtype, last, device):
    n = torch.arange(1, last + 1, dtype=dtype, device=device)
    assert ext.gamma(n).tolist() == [math.factorial(k) for k in range(last)]


def test_lambertw_has_two_branches():
    assert torch_ext.lambertw(-1 / math.e) == torch_ext.lambertw(-1 / math.e, -1) == -1
    with pytest.raises(RuntimeError, match="k must be 0 or -1"):
        torch_ext.lambertw(1.0, k=1)
