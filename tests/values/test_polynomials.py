import math
import random
from dataclasses import replace
from functools import cache
from itertools import pairwise

import mpmath as mp
import pytest
import torch
from mpmath import mpf

from specs.accuracy import ulp_error
from specs.families import SPEC_BY_NAME
from specs.families.polynomials import FAMILIES, bounded, group
from tests.bounds import assert_within_bound
from tests.support import ext, inf, nan

every_family = pytest.mark.parametrize("name", FAMILIES)

CLOSED_FORMS = {
    "t": lambda n, t: mp.cos(n * t),
    "u": lambda n, t: mp.sin((n + 1) * t) / mp.sin(t),
    "v": lambda n, t: mp.cos((n + 0.5) * t) / mp.cos(t / 2),
    "w": lambda n, t: mp.sin((n + 0.5) * t) / mp.sin(t / 2),
}
# The a, b, c and d of p[k+1] = ((a x + b) p[k] - c p[k-1]) / d.
RECURRENCES = {
    "hermite_polynomial_h": lambda k: (2, 0, 2 * k, 1),
    "hermite_polynomial_he": lambda k: (1, 0, k, 1),
    "laguerre_polynomial_l": lambda k: (-1, 2 * k + 1, k, k + 1),
    "legendre_polynomial_p": lambda k: (2 * k + 1, 0, k, k + 1),
}
# Both sides of each change of method.
DEGREES = {
    "chebyshev": [5, 6, 13, 63, 64, 1000, 99_999, 100_000],
    "hermite": [33, 150, 269, 270, 301, 302, 1000],
    "laguerre": [32, 33, 511, 512, 2047, 2048, 100_000],
    "legendre": [32, 33, 511, 512, 2047, 2048, 100_000],
}
# Twice the measured error in float64, in ULP of the envelope, of the value and two derivatives.
DOUBLE_ULP = {
    "chebyshev": (18, 14, 232),
    "hermite": (38, 22, 13),
    "laguerre": (39, 25_000, 23_000),
    "legendre": (116, 6500, 3400),
}
BITS = 500


def exact_value(name, n, x):
    if name not in RECURRENCES:
        return CLOSED_FORMS[name[-1]](n, mp.acos(2 * x - 1 if "shifted" in name else x)).real
    # In fixed point, since mpmath's own series do not converge at such degrees.
    numerator, before, current = int(mp.ldexp(x, BITS)), 0, 1 << BITS
    for a, b, c, d in map(RECURRENCES[name], range(n)):
        product = (a * numerator * current >> BITS) + b * current
        before, current = current, (product - c * before) // d
    return mp.ldexp(current, -BITS)


@cache
def exact_derivatives(name, n, x):
    """Of order 0 to 3, from points around x. None of those is a pole of a closed form."""
    with mp.workprec(BITS):
        step = mp.ldexp(max(abs(x), 1), -120)
        values = [exact_value(name, n, x + (i - mpf(1.5)) * step) for i in range(4)]
        derivatives = []
        while values:
            derivatives.append(mp.fsum(values) / len(values))
            values = [(b - a) / step for a, b in pairwise(values)]
        return derivatives


def radian(name, n, x):
    """The distance in which the phase advances by 1, so that times a slope it is an amplitude."""
    if group(name) == "hermite":
        return (x * x < 4 * n) / math.sqrt(2 * n)
    if group(name) == "laguerre":
        return (0 < x < 4 * n) * math.sqrt(max(x, 1 / n) / n)
    low, high = FAMILIES[name][1].low, FAMILIES[name][1].high
    return math.sqrt((x - low) * (high - x)) / n if low < x < high else 0


def hard_points(name, n):
    """Inside, on both sides of each end, and outside."""
    uniform = random.Random(n).uniform
    if group(name) == "hermite":
        return [uniform(-3, 3), uniform(-1, 1) * n**0.5, 1e-9, -math.sqrt(2 * n), -3.0 * n]
    if group(name) == "laguerre":
        overflowing = [3.0 * n] if n < 1e4 else []  # the reference grows slow
        return [uniform(0, 70), uniform(0, 9) / n, -uniform(0, 1e3) / n, *overflowing]
    if n > 1e4 and name in RECURRENCES:  # the reference is slow
        return [uniform(-1, 1), 1 - uniform(0, 9) / n**2, -1 - uniform(0, 1e3) / n**2]
    low, high = FAMILIES[name][1].low, FAMILIES[name][1].high
    # Chebyshev's derivatives change method between 0.2 / n^2 and 0.6 / n^2 from an end.
    gaps = [1e-15, 0.2 / n**2, 0.6 / n**2, uniform(1, 99) / n**2]
    ends = [end + side * gap for end in (low, high) for side in (-1, 1) for gap in gaps]
    inside = [uniform(low, high) for _ in range(4)]
    return [*inside, *ends, 0.9999999999941567, -math.cosh(min(600 / n, 9)), -1e3]


def derivative(name, order, x, n):
    if order == 0:
        return getattr(ext, name)(x, n)
    return getattr(ext, f"{name}_backward")(torch.ones_like(x), x, n, order)


@every_family
def test_degrees_as_in_aten(name, device):
    x = torch.tensor([-1, -0.3, 0, 0.5, 1, 2], dtype=torch.float64, device=device)
    n = x.new_tensor([-2, -1, -0.5, 0, 1, 2.7, 3, 9])[:, None]
    torch.testing.assert_close(getattr(ext, name)(x, n), getattr(torch.special, name)(x, n))
    assert getattr(ext, name)(x, nan).isnan().all()


@every_family
@pytest.mark.parametrize("degree", [40, 301])
def test_high_degrees(name, degree, device):
    """bfloat16 cannot hold 301, and Hermite's polynomials overflow with a sign."""
    spec = SPEC_BY_NAME[f"{name}.number_second"]
    spec = replace(spec, arguments=(spec.arguments[0], degree))
    for dtype in (torch.float32, torch.bfloat16):
        x = torch.cat(
            [*spec.tensors((12,), dtype), torch.tensor([-inf, -1e30, -9, 9, inf], dtype=dtype)]
        )
        assert_within_bound(spec, [x], getattr(ext, name)(x.to(device), degree))


@every_family
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_error_bound_at_every_degree(name, dtype, device, share):
    degrees = DEGREES[group(name)]
    if dtype == torch.float32 and name in RECURRENCES:
        degrees = degrees[:-1]  # slow to check, and computed as in float64
    pairs = share.among((x, n) for n in degrees for x in hard_points(name, n))
    x, n = torch.tensor(pairs, dtype=dtype, device=device).unbind(1)
    for order in range(3):
        bound = DOUBLE_ULP[group(name)][order] if dtype == torch.float64 else 1
        results = derivative(name, order, x, n).tolist()
        for actual, at, degree in zip(results, x.tolist(), n.int().tolist(), strict=True):
            exact, slope = exact_derivatives(name, degree, at)[order : order + 2]
            error = ulp_error(actual, exact, dtype, abs(slope) * radian(name, degree, at))
            assert error <= bound, f"{error:.1f} ULP in order {order} at {at}, {degree}"


@pytest.mark.parametrize("shifted", ["", "shifted_"])
def test_chebyshev_is_exact_at_the_ends_and_the_middle(shifted, device):
    n = torch.tensor([*range(70), *range(99_997, 100_001)], dtype=torch.float64, device=device)
    one, sign, turn = torch.ones_like(n), (-1) ** n, (-1) ** (n // 2)
    even = turn * (1 - n % 2)
    at_minus_one_zero_and_one = {
        "t": [sign, even, one],
        "u": [sign * (n + 1), even, n + 1],
        "v": [sign * (2 * n + 1), sign * turn, one],
        "w": [sign, turn, 2 * n + 1],
    }
    x = n.new_tensor([[0], [0.5], [1]] if shifted else [[-1], [0], [1]])
    for kind, values in at_minus_one_zero_and_one.items():
        result = getattr(ext, f"{shifted}chebyshev_polynomial_{kind}")(x, n)
        assert torch.equal(result, torch.stack(values))


def test_legendre_and_laguerre_are_exact_at_the_ends(device):
    n = torch.tensor([*range(70), 2047, 2048, 99_999, 100_000], dtype=torch.float64, device=device)
    assert (ext.legendre_polynomial_p(1.0, n) == 1).all()
    assert (ext.legendre_polynomial_p(-1.0, n) == (-1) ** n).all()
    assert (ext.laguerre_polynomial_l(0.0, n) == 1).all()


@pytest.mark.parametrize(
    "name", ["chebyshev_polynomial_t", "chebyshev_polynomial_u", "legendre_polynomial_p"]
)
@pytest.mark.parametrize("degree", [1, 3, 7, 9, 63, 65, 2051])
def test_odd_degrees_keep_their_digits_and_sign_at_zero(name, degree, device):
    x = torch.tensor([0.0, -0.0, 1e-200], dtype=torch.float64, device=device)
    result = getattr(ext, name)(x, degree)
    expected = x * float(exact_derivatives(name, degree, 0.0)[1])
    torch.testing.assert_close(result, expected, rtol=2e-15, atol=0)
    assert torch.equal(result.signbit(), expected.signbit())


@every_family
def test_huge_arguments(name, device):
    """A derivative may be finite where the value is not, and an overflow has its sign."""
    x = torch.tensor([1e19, 1e20, 1e60, 1e200, 1e308, inf], dtype=torch.float64, device=device)
    x = torch.cat([x, -x])
    for n in (0, 1, 2, 3, 6, 7, 17, 64, 601):
        # The leading coefficient, from a point where the other terms are negligible.
        with mp.workprec(BITS):
            leading = FAMILIES[name][0](n, mpf(2) ** 90) / mpf(2) ** (90 * n)
        for order in range(3):
            terms = (mp.ff(n, order) * bounded(mpf(at)) ** max(n - order, 0) for at in x.tolist())
            expected = x.new_tensor([float(leading * term) for term in terms])
            result = derivative(name, order, x, x.new_tensor(n))
            torch.testing.assert_close(result, expected, rtol=2e-15, atol=0)


@every_family
def test_bits_owe_nothing_to_the_neighbours(name, device):
    points = [nan, -inf, -1e30, -1.5, -1, -0.0, 1e-5, 0.3, 1 - 1e-7, 1.0001]
    degrees = [nan, -1, -0.5, 1, 5.9, 6, 7.5, 33, 63.9, 64, 64.5, 303, 600]
    pairs = [(x, n) for x in points for n in degrees]
    random.Random(0).shuffle(pairs)
    x, n = torch.tensor(pairs, dtype=torch.float64, device=device).unbind(1)
    for order in range(3):
        together = derivative(name, order, x, n)
        # 32 copies fill the widest vector. Truncating the degree must change nothing either.
        copies = (t.repeat_interleave(32) for t in (x, n.trunc()))
        alone = derivative(name, order, *copies)[::32]
        assert torch.equal(together.isnan(), x.isnan() | n.isnan())
        assert torch.equal(
            *(t.nan_to_num(7, inf, -inf).view(torch.int64) for t in (together, alone))
        )
        assert (together[(n <= -1) & ~x.isnan()] == 0).all()


def test_a_degree_past_the_limit_is_refused(device):
    x = torch.ones(2, device=device)
    for degree in (10**6, x.new_tensor([nan, inf])):
        with pytest.raises(RuntimeError, match="n must be at most 100000"):
            ext.legendre_polynomial_p(x, degree)
