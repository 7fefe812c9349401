"""The functions with parameters at the ends of their supports, and of the range of a double."""

import itertools
import math
from functools import cache

import mpmath as mp
import pytest
import scipy.special
import torch

from specs.families import SPEC_BY_NAME
from specs.partials import by_autograd, central_difference, orders_of
from tests.support import ext, inf, nan


def partial(name, point, orders, device):
    tensors = list(torch.tensor([point], dtype=torch.float64, device=device).T)
    return by_autograd(SPEC_BY_NAME[name], tensors, orders).item()


PARAMETERS = [-inf, -2, -1.5, -1, 0, 0.5, 1, 3, inf]
FRACTIONS = [-1, 0, 0.3, 0.5, 1, 2]
POINTS = [-inf, -1, 0, 1, inf]


def is_pole(x):
    return x == -inf or (x < 0 and x == int(x))


# Each function's last argument, and where the manual says that a number of SciPy's is not ours.
EDGES = {
    "beta": (PARAMETERS, lambda a, b, theirs: math.isinf(theirs) and (is_pole(a) or is_pole(b))),
    "betaln": (PARAMETERS, lambda a, b, theirs: -inf in (a, b)),
    "betainc": (FRACTIONS, None),
    "betaincinv": (FRACTIONS, None),
    "stdtr": (POINTS, None),
    "stdtrit": (FRACTIONS, lambda df, p, theirs: p == 0),
    "gammaincinv": (FRACTIONS, None),
    "gammainccinv": (FRACTIONS, None),
    "iv": (POINTS, lambda v, x, theirs: v == -inf or (v, x) == (-1.5, 0)),
    "ive": (POINTS, None),
    "kv": (POINTS, None),
    "kve": (POINTS, None),
}


@pytest.mark.parametrize("name", EDGES)
def test_edge_values_are_scipys(name, device):
    """Where SciPy gives NaN, the result may be a limit, which other tests check."""
    last, differs = EDGES[name]
    points = list(itertools.product(*[PARAMETERS] * (SPEC_BY_NAME[name].tensor_count - 1), last))
    tensors = torch.tensor(points, dtype=torch.float64).T
    ours = getattr(ext, name)(*tensors.to(device)).tolist()
    scipys = getattr(scipy.special, name)(*tensors.numpy()).tolist()
    for point, actual, theirs in zip(points, ours, scipys, strict=True):
        if not math.isnan(theirs) and not (differs and differs(*point, theirs)):
            assert actual == pytest.approx(theirs, rel=1e-12, abs=0), point


TRIGAMMA_3 = math.pi**2 / 6 - 1.25
AT_THE_ENDS = [
    # The density x^(a - 1) has the slope x^(a - 1) log(x) in a.
    *[("betainc", (a, b, 0), (1, 0, 1), -inf) for a in (1e-40, 0.5, 1) for b in (1e-40, 1, 1e40)],
    ("betainc", (1.5, 1, 0), (1, 0, 1), 0),
    ("betainc", (1, 3, 0), (0, 1, 1), 1),
    ("betainc", (3, 1, 1), (0, 1, 1), -inf),
    ("betainc", (3, 1, 1), (1, 0, 1), 1),
    ("betainc", (0, 1, 0), (0, 1, 0), 0),
    ("betainc", (0, 1, 0), (0, 0, 1), nan),
    *[("igamma", (a, 0), (1, 1), -inf) for a in (1e-40, 0.5, 1)],
    ("igammac", (1, 0), (1, 1), inf),
    ("igamma", (1, inf), (1, 1), 0),
    # The quantile is p^(1 / a) times a constant.
    ("betaincinv", (0.5, 1, 0), (1, 0, 1), 0),
    ("betaincinv", (1, 1e40, 0), (1, 0, 1), inf),
    ("betaincinv", (3, 1, 1), (0, 1, 1), inf),
    ("betaincinv", (3, 1, 1), (1, 0, 1), -1 / 9),
    ("gammaincinv", (1, 0), (1, 1), inf),
    ("gammainccinv", (1, 1), (1, 1), -inf),
    # x = (a - 1) log(x) - log(q) - lgamma(a)
    ("gammaincinv", (3, 1), (1, 0), inf),
    ("gammaincinv", (3, 1), (1, 1), inf),
    ("gammaincinv", (3, 1), (2, 0), -TRIGAMMA_3),
    ("gammainccinv", (3, 0), (0, 1), -inf),
    ("gammainccinv", (3, 0), (0, 2), inf),
    ("gammainccinv", (3, 0), (1, 1), -inf),
    # |t| is the tail's mass to the power -1 / df, times a constant.
    *[("stdtrit", (3, p), (1, 1), -inf) for p in (0, 1)],
    ("stdtrit", (3, 0), (1, 0), inf),
    ("stdtrit", (3, 1), (1, 0), -inf),
    ("stdtrit", (3, 1), (2, 0), inf),
    ("stdtrit", (inf, 1), (1, 0), 0),
    # I is (x / 2)^v / gamma(1 + v) and K is (2 / x)^v gamma(v) / 2 at zero.
    ("log_iv", (2, 0), (2, 0), -TRIGAMMA_3),
    ("log_iv", (1e-40, 0), (2, 0), -(math.pi**2) / 6),
    ("log_kv", (-3, 0), (2, 0), TRIGAMMA_3),
    ("log_kv", (1e-40, 0), (2, 0), 1e80),
    ("log_kv", (0, 0), (2, 0), inf),
    ("kv", (0, 0), (1, 0), 0),
    *[("iv", (2, x), (1, 0), -inf) for x in (1e300, inf)],
    # At a zero of B the slope of 1 / gamma is 1. As b tends to 0, B = 1 / b - digamma(a) + const.
    ("beta", (0.5, -0.5), (1, 0), -2 * math.pi),
    ("beta", (0.5, -0.5), (2, 0), 8 * math.pi * math.log(2)),
    ("beta", (0.5, -0.5), (1, 1), 8 * math.pi * math.log(2) - 4 * math.pi),
    ("beta", (3, 0), (1, 0), -TRIGAMMA_3),
    ("beta", (0, 0), (1, 0), -inf),
    ("beta", (-2, 0), (1, 0), nan),
    ("beta", (inf, -1.5), (1, 0), inf),
    ("beta", (inf, -1.5), (2, 0), 0),
    ("beta", (1e300, 1e-300), (1, 0), -1e-300),
    ("log_poch", (-0.3, 1e-20), (1, 0), 1e-20 * float(mp.psi(1, -0.3))),
    ("iv_ratio", (1e200, 1e200), (0, 1), 1e-200 * (1 - math.sqrt(0.5))),
    # For a huge b, I_x(1, b) = 1 - e^(-b x).
    ("betainc", (1, 1e200, 5e-200), (0, 1, 0), 5e-200 * math.exp(-5)),
]


@pytest.mark.parametrize(("name", "point", "orders", "expected"), AT_THE_ENDS, ids=str)
def test_derivatives_at_the_ends(name, point, orders, expected, device):
    actual = partial(name, point, orders, device)
    assert actual == pytest.approx(expected, rel=1e-13, abs=0, nan_ok=True)


def test_an_underflow_keeps_its_sign(device):
    a = torch.tensor([-3000.5, -3001.5], dtype=torch.float64, device=device)
    assert ext.beta(a, a.new_tensor(1501)).signbit().tolist() == [True, True]
    assert ext.beta(a, a.new_tensor(1500)).signbit().tolist() == [False, False]


def large_gamma_quantile(a, z):
    """Cornish and Fisher's series. From a = 1e10, the rest changes no derivative by 1e-12."""
    t = 1 / mp.sqrt(a)
    terms = [
        z,
        (z * z - 1) / 3,
        (z**3 - 7 * z) / 36,
        -(3 * z**4 + 7 * z**2 - 16) / 810,
        (9 * z**5 + 256 * z**3 - 433 * z) / 38880,
        (12 * z**6 - 243 * z**4 - 923 * z**2 + 1472) / 204120,
    ]
    return a + mp.polyval(terms[::-1], t) / t


def large_beta_quantile(a, b, z):
    """The same to the second order, from the cumulants."""
    n = a + b
    skewness = 2 * (b - a) * mp.sqrt((n + 1) / (a * b)) / (n + 2)
    kurtosis = 6 * ((a - b) ** 2 * (n + 1) - a * b * (n + 2)) / (a * b * (n + 2) * (n + 3))
    u = z + skewness * (z * z - 1) / 6 + kurtosis * (z**3 - 3 * z) / 24
    return (a + (u - skewness**2 * (2 * z**3 - 5 * z) / 36) * mp.sqrt(a * b / (n + 1))) / n


def large_student_quantile(df, z):
    return z + (z**3 + z) / (4 * df) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * df**2)


LARGE = {
    "gammaincinv": (large_gamma_quantile, [(2e10,), (1e15,), (1e40,), (1e99,)]),
    "gammainccinv": (lambda a, z: large_gamma_quantile(a, -z), [(2e10,), (1e40,)]),
    "betaincinv": (large_beta_quantile, [(2e16, 3e16), (1e40, 1e20), (1e60, 1e90)]),
    "stdtrit": (large_student_quantile, [(2e10,), (1e40,), (1e90,)]),
}


@pytest.mark.parametrize("name", LARGE)
def test_quantiles_of_large_shapes(name, device):
    """The rounding of such a quantile may exceed the width of its distribution."""
    quantile, shapes = LARGE[name]

    normal_quantile = cache(lambda p: mp.sqrt(2) * mp.erfinv(2 * p - 1))

    def exact(*point):
        return quantile(*point[:-1], normal_quantile(point[-1]))

    for shape, p in itertools.product(shapes, [1e-20, 0.3, 0.5, 0.999]):
        for orders in orders_of(SPEC_BY_NAME[name]):
            with mp.workprec(1700):  # a quantile of 1e99 has a second derivative of 1e-299
                steps = [mp.ldexp(x, -60) for x in (*shape, p)]
                expected = central_difference(exact, (*shape, p), steps, orders)
            actual = partial(name, (*shape, p), orders, device)
            assert actual == pytest.approx(float(expected), rel=1e-12, abs=1e-310), (
                shape,
                p,
                orders,
            )


def test_slope_of_the_density_at_large_shapes(device):
    a = 2.0**60  # a - 1 is rounded
    expected = -1 / (a * math.sqrt(2 * math.pi * a))
    assert partial("igamma", (a, a), (0, 2), device) == pytest.approx(expected, rel=1e-13, abs=0)
    point = (1e16, 3e16, 0.25)  # (a - 1) / x - (b - 1) / (1 - x) = -8/3
    density, slope = (partial("betainc", point, (0, 0, n), device) for n in (1, 2))
    assert slope == pytest.approx(-8 / 3 * density, rel=1e-13)


@pytest.mark.parametrize(
    ("name", "point", "orders", "exact"),
    [
        ("log_kv", (1e170, 5), (2, 0), 1e-170),
        ("log_iv", (1e170, 5), (2, 0), -1e-170),
        ("log_iv", (1e170, 1e170), (1, 1), 1e-170 * math.sqrt(0.5)),
        ("log_kv", (1, 1e150), (0, 2), 0.5e-300),
        ("iv_ratio", (2, 1e140), (2, 0), 1e-280),
        ("log_poch", (1e170, 1e150), (2, 0), -1e-190),
        ("betaln", (1e170, 1e150), (2, 0), 1e-190),
        ("beta", (1e200, -1.5), (2, 0), 1e-100 * math.sqrt(math.pi)),
        ("gammaincinv", (1e180, 0.5 * math.erfc(math.sqrt(0.5))), (2, 0), 0.25e-270),
        ("betaincinv", (1, 1e-200, 1e-203), (0, 0, 2), -inf),
    ],
    ids=str,
)
def test_far_second_derivatives_are_right_or_nan(name, point, orders, exact, device):
    actual = partial(name, point, orders, device)
    assert math.isnan(actual) or actual == pytest.approx(exact, rel=1e-10, abs=0)
